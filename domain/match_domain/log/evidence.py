"""Holds a log against what the auditor has beside it: known keys and receipts."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from match_api.v1.audit_pb2 import AuditReport, Fault
from match_api.v1.log_pb2 import Entry, Update
from match_api.v1.receipts_pb2 import Seal
from match_api.v1.service_pb2 import MatchSummary
from match_domain.log.audit import add_receipts, audit, blame
from match_domain.log.caveats import UNKNOWN_KEY, add_own_caveats, remove_caveat
from match_domain.log.findings import Finding
from match_domain.log.history import History, history_of
from match_domain.log.outline import outline_of
from match_domain.log.receipts import Receipts, links_of, receipts_fault
from match_domain.log.replay import applying, own_entries
from match_domain.match.match import Match

# A log, or while it is secret its public updates.
_Chain = Sequence[Entry] | Sequence[Update]


@dataclass(frozen=True)
class Evidence:
    # One of these must have signed. A server that has rotated its key has published several.
    server_keys: Sequence[bytes] = ()
    # The keys of the auditor's own server, which are known but not insisted on.
    own_keys: Sequence[bytes] = ()
    receipts: Sequence[Receipts] = ()
    # There are results or standings to check, so a finding needs its summaries.
    with_results: bool = False
    # The logs are a tournament's, so a finding needs its outline.
    with_outlines: bool = False

    @property
    def known_keys(self) -> Sequence[bytes]:
        return self.server_keys or self.own_keys

    @cached_property
    def _by_match(self) -> dict[str, list[Receipts]]:
        found = defaultdict(list)
        for one in self.receipts:
            found[one.match_id].append(one)
        return found

    def audit(self, entries: Sequence[Entry]) -> AuditReport:
        """The log against itself and the known keys. `finding` completes it."""
        signer = own_entries(entries)[0].cause.opening.server_key if entries else b""
        return audit(entries, server_key=self._key_for(signer))

    def finding(self, report: AuditReport, entries: Sequence[Entry]) -> Finding:
        """Add what the receipts say to a log's report."""
        return self._with_receipts(report, entries, entries)

    def finding_for_stored(self, prefix: str, entries: Sequence[Entry]) -> Finding:
        """For a log that was asked for by its id, and so must be that match's."""
        report = self.audit(entries)
        if not report.HasField("fault") and not report.match_id.startswith(prefix.strip().lower()):
            blame(report, Fault(entry=1, check="chain", problem=f"The log kept as {prefix} is that of another match."))
        return self.finding(report, entries)

    def finding_for_secret(self, report: AuditReport, public_updates: Callable[[], Iterable[Update]]) -> Finding:
        """The server's report vouches for the secret parts. Key and receipts are checked on the public chain."""
        if (known := self._key_for(report.server_key)) and report.server_key != known:
            problem = "The log is signed by another key than the known one."
            expected, found = known.hex(), report.server_key.hex()
            blame(report, Fault(entry=1, check="signatures", problem=problem, expected=expected, found=found))
        # An older server gives none.
        add_own_caveats(report)
        needed = (self.receipts or self.with_results or self.with_outlines) and not report.HasField("fault")
        return replace(self._with_receipts(report, list(public_updates()) if needed else [], ()), by_server=True)

    def _key_for(self, signer: bytes) -> bytes:
        """The key to insist on, if any is known."""
        return signer if signer in self.server_keys else next(iter(self.server_keys), b"")

    def _key_known_from(self, report: AuditReport) -> str:
        return "flag" if self.server_keys else "own" if report.server_key in self.own_keys else ""

    def _with_receipts(self, report: AuditReport, chain: _Chain, entries: Sequence[Entry]) -> Finding:
        known_from, links = self._key_known_from(report), links_of(chain)
        kept = self._by_match.get(report.match_id, []) if chain else []
        # Whoever can make a log can make results that seal it, so only a player's own receipts vouch for a key.
        if known_from or any(one.updates and not one.published for one in kept):
            remove_caveat(report, UNKNOWN_KEY)
        if kept:
            add_receipts(report, kept, links, entries, key_is_known=bool(known_from))
        if report.branches and (history := history_of(chain[: report.holds_to])):
            for seal in self._inherited_seals(history):
                if fault := receipts_fault(seal, links[: seal.seals[0].entry], key_is_known=bool(known_from)):
                    blame(report, fault)
        if any(not one.published for one in kept):
            known_from = known_from or "receipts"
        sound = chain[: report.holds_to]
        sealed = {seal.entry for one in kept for seal in one.seals}
        summaries = _summaries(sound, {*sealed, len(sound)}) if self.with_results and sound else {}
        outline = outline_of(sound) if self.with_outlines and sound and not report.HasField("fault") else None
        return Finding(
            report, key_known_from=known_from, history=history_of(sound), summaries=summaries, outline=outline
        )

    def _inherited_seals(self, history: History) -> Iterator[Receipts]:
        """Those of entries that a log has from the matches that it was forked from."""
        for part in history.parts[:-1]:
            kept = self._by_match.get(part.match_id, ())
            yield from (one for one in kept if one.seals and part.first <= one.seals[0].entry <= part.last)


def _summaries(chain: _Chain, numbers: Collection[int]) -> dict[int, MatchSummary]:
    logged = [item if isinstance(item, Entry) else item.sight for item in chain]
    match, summaries = Match(logged[0].cause.opening), {}
    for number, one in enumerate(logged, 1):
        with applying(number):
            match.apply(one)
        if number in numbers:
            item = chain[number - 1]
            summaries[number] = match.summary()
            summaries[number].seal.CopyFrom(Seal(entry=number, hash=item.hash, signature=item.signature))
    return summaries
