"""Holds a tournament's log against what others kept of it. Only that exposes a log which was rewritten whole."""

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass

from match_api.v1.receipts_pb2 import Seal
from match_api.v1.tournament_log_pb2 import TournamentEntry
from match_domain.log.chain import BrokenChainError, Chain
from match_domain.log.findings import UNREADABLE, Remark, some_of
from match_domain.log.keys import is_signed
from match_domain.log.quoting import quote
from match_domain.log.receipts import Receipts
from match_domain.tournament.audit.report import Fault, TournamentReport
from match_domain.tournament.chain import check_receipt, seal_of, signed_bytes


@dataclass(frozen=True)
class Kept:
    """From one file: a link holder's receipts or an earlier copy of the log, either beginning with the opening."""

    source: str
    entries: Sequence[TournamentEntry]
    # Whoever can make a log can make a copy of it, so only a player's own receipts vouch for a key.
    by_a_player: bool = False
    # Found beside the log.
    published: bool = False


class ReceiptsCheck:
    def __init__(self, report: TournamentReport, entries: Sequence[TournamentEntry]) -> None:
        self._report, self._entries = report, entries
        self._key_is_known = bool(report.key_known_from)
        # The files that bear on this tournament.
        self.used: list[str] = []
        self._witnessed = 0

    def run(self, kept: Sequence[Kept], seals: Iterable[Receipts]) -> None:
        report = self._report
        others = []
        for one in kept:
            if not one.entries or not one.entries[0].event.HasField("opened"):
                self._worthless(one.source, "it does not begin with a tournament's opening")
            elif one.entries[0].event.opened.tournament_id == report.id:
                self._check_entries(one)
            else:
                others.append(one)
        for sealed in seals:
            self._check_seal(sealed, sealed.seals[0])
        self._name_others(others)
        if self._witnessed < report.entries:
            report.note("not_witnessed")

    def credit(self, of_matches: Sequence[str]) -> None:
        """Says which files were compared. `of_matches` are those that agree with the logs of its matches."""
        told = [
            f"what was kept in {some_of(list(dict.fromkeys(sources)))} agrees with {logs}"
            for sources, logs in ((self.used, "the log"), (of_matches, "the logs of its matches"))
            if sources
        ]
        if told:
            self._report.passed("receipts", "; ".join(told))

    def _check_entries(self, kept: Kept) -> None:
        report, opened = self._report, kept.entries[0].event.opened
        try:
            for entry in kept.entries:
                if not self._is_logged(entry):
                    check_receipt(entry, opened)
        except BrokenChainError as error:
            self._worthless(kept.source, f"its entry {error.entry} is not as the server signed it")
            return
        if opened.server_key != report.server_key and self._key_is_known:
            self._worthless(kept.source, "it is signed by another key than the known one")
            return
        self.used.append(kept.source)
        if opened.server_key != report.server_key:
            problem = f"The log and {kept.source} have different keys, so one of them is not from the real server."
            report.blame(Fault(1, "receipts", problem, opened.server_key.hex(), report.server_key.hex()))
            return
        if kept.by_a_player and not kept.published:
            report.key_known_from = report.key_known_from or "receipts"
        for entry in sorted(kept.entries, key=lambda one: one.number):
            if not self._agrees(kept.source, seal_of(entry), kept.published, entry):
                return

    def _is_logged(self, entry: TournamentEntry) -> bool:
        """Whether the log has this very entry, in the part whose signatures have been checked."""
        checked = self._report.state.number if self._report.state else 0
        return 1 <= entry.number <= checked and self._entries[entry.number - 1] == entry

    def _check_seal(self, kept: Receipts, seal: Seal) -> None:
        if is_signed(self._report.server_key, signed_bytes(self._report.id, seal.entry, seal.hash), seal.signature):
            self.used.append(kept.source)
            self._agrees(kept.source, seal, kept.published)
        else:
            self._worthless(kept.source, f"its seal of entry {seal.entry} is not signed by this log's key")

    def _agrees(self, source: str, seal: Seal, published: bool, kept: TournamentEntry | None = None) -> bool:
        report, last = self._report, len(self._entries)
        if seal.entry > last:
            told = f"{source} has the server's signature of entry {seal.entry}"
            if report.state is not None and report.state.closed:
                problem = f"The log is cut short, or was corrected since this copy: {told}."
                report.blame(Fault(last + 1, "receipts", problem, quote(kept.event) if kept else ""))
            else:
                report.leave_open("receipts", f"The tournament goes on beyond this copy: {told}.")
            return False
        logged = self._entries[max(seal.entry, 1) - 1]
        if logged.hash == seal.hash:
            self._witnessed = max(self._witnessed, 0 if published else seal.entry)
            return True
        expected, found = f"hash {seal.hash.hex()}", f"hash {logged.hash[:64].hex()}"
        if kept is not None and kept.event != logged.event:
            expected, found = quote(kept.event), quote(logged.event)
        problem = f"The server signed two logs: {source} has another version of this entry or one before it."
        report.blame(Fault(max(seal.entry, 1), "receipts", problem, expected, found))
        return False

    def _name_others(self, others: Sequence[Kept]) -> None:
        report = self._report
        for kept in others:
            opened = kept.entries[0].event.opened
            report.remarks.append(Remark(kept.source, f"{kept.source} is of another tournament, and was not checked."))
            if (opened.name, opened.server_key) == (report.name, report.server_key) and not self._witnessed:
                told = f"{kept.source} shows a tournament of this name under another id, {opened.tournament_id[:16]}"
                report.leave_open("receipts", f"{told}, and no receipt is for this one.")

    def _worthless(self, source: str, why: str) -> None:
        self._report.remarks.append(Remark(source, f"{source} proves nothing: {why}.", UNREADABLE))


def uncalled_matches(report: TournamentReport, receipts: Iterable[Receipts], called: Container[str]) -> Iterator[str]:
    """Words for each match that a player was seated in under this tournament's label, and that its log lacks.

    That is no proof of a rewritten pairing, as an organiser can give any match the label.
    """
    for kept in receipts:
        opening = kept.updates[0].sight.cause.opening if kept.updates else None
        if opening is None or opening.match_id in called or opening.server_key != report.server_key:
            continue
        if not any((label.name, label.value) == ("tournament-id", report.id) for label in opening.labels):
            continue
        try:
            Chain().accept_update(kept.updates[0], kept.seat)
        except BrokenChainError:
            continue
        yield f"{kept.source} shows match {opening.match_id} in this tournament, and the log does not call for it."
