"""Holds a log against what the auditor has beside it: known keys and receipts."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

from match_api.v1.audit_pb2 import AuditReport, Fault
from match_api.v1.log_pb2 import Entry, Update
from match_domain.log.audit import add_receipts, audit, blame
from match_domain.log.receipts import Link, Receipts, links_of
from match_domain.log.replay import own_entries
from match_domain.log.verdicts import Finding


@dataclass(frozen=True)
class Evidence:
    # One of these must have signed. A server that has rotated its key has published several.
    server_keys: Sequence[bytes] = ()
    # The keys of the auditor's own server, which are known but not insisted on.
    own_keys: Sequence[bytes] = ()
    receipts: Sequence[Receipts] = ()

    def about(self, prefix: str) -> Self:
        """With only the receipts of the matches whose ids start so."""
        return replace(self, receipts=[one for one in self.receipts if one.match_id.startswith(prefix.strip().lower())])

    def audit(self, entries: Sequence[Entry]) -> AuditReport:
        """The log against itself and the known keys. `finding` completes it."""
        signer = own_entries(entries)[0].cause.opening.server_key if entries else b""
        return audit(entries, server_key=self._key_for(signer))

    def finding(self, report: AuditReport, entries: Sequence[Entry]) -> Finding:
        """Add what the receipts say to a log's report."""
        return self._with_receipts(report, links_of(entries), entries)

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
        if report.HasField("fault") or not self.receipts:
            return Finding(report, by_server=True, key_known_from=self._key_known_from(report))
        return replace(self._with_receipts(report, links_of(public_updates()), ()), by_server=True)

    def _key_for(self, signer: bytes) -> bytes:
        """The key to insist on, if any is known."""
        return signer if signer in self.server_keys else next(iter(self.server_keys), b"")

    def _key_known_from(self, report: AuditReport) -> str:
        return "flag" if self.server_keys else "own" if report.server_key in self.own_keys else ""

    def _with_receipts(self, report: AuditReport, links: Sequence[Link], entries: Sequence[Entry]) -> Finding:
        known_from = self._key_known_from(report)
        if kept := [one for one in self.receipts if one.match_id == report.match_id]:
            add_receipts(report, kept, links, entries, key_is_known=bool(known_from))
            known_from = known_from or "receipts"
        return Finding(report, key_known_from=known_from)
