"""The verdict on a tournament's log, its matches' logs and all receipts, taken together."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from match_api.v1.audit_pb2 import CheckStatus
from match_api.v1.log_pb2 import Entry
from match_api.v1.tournament_log_pb2 import TournamentEntry
from match_domain.log.caveats import UNKNOWN_KEY, has_caveat
from match_domain.log.evidence import Evidence
from match_domain.log.findings import CLEAN, INCOMPLETE, UNREADABLE, Finding, Remark
from match_domain.log.verdicts import NOT_USED, Findings, SetVerdict
from match_domain.match.clocks import milliseconds
from match_domain.scenes.parts import counted
from match_domain.tournament.audit.games import GameCheck, Log
from match_domain.tournament.audit.own_log import OwnLog
from match_domain.tournament.audit.receipts import Kept, ReceiptsCheck, uncalled_matches
from match_domain.tournament.audit.report import Fault, TournamentReport
from match_domain.tournament.tournament import Tournament

# A match's caveats that the tournament's own cover, entry by entry.
_COVERED = (UNKNOWN_KEY, "result_by_ruling", "removed_by_ruling", "what_if", "same_pairing", "earlier_copy")


def audit_tournament(
    entries: Sequence[TournamentEntry],
    logs: Iterable[Sequence[Entry]],
    evidence: Evidence | None = None,
    kept: Sequence[Kept] = (),
) -> tuple[TournamentReport, list[Finding]]:
    """A tournament's report, and a finding for each log, in one thread and in memory."""
    audit = TournamentAudit(entries, evidence or Evidence(), kept)
    for log in logs:
        audit.add(audit.evidence.finding(audit.evidence.audit(log), log))
    findings = list(audit.judged())
    return audit.report, findings


class TournamentAudit:
    """Checks the tournament's own log at once. Then add the finding for each match, made with this one's `evidence`.

    `report` is whole once `judged` has been read to its end. Of each match only the id stays in memory, if `findings`
    keeps the rest elsewhere. Raises MatchError if the log needs a newer matchctl.
    """

    def __init__(
        self,
        entries: Sequence[TournamentEntry],
        evidence: Evidence,
        kept: Sequence[Kept] = (),
        findings: Findings | None = None,
    ) -> None:
        opened = entries[0].event.opened
        self.report = report = TournamentReport(
            opened.tournament_id[:64], opened.name[:200], opened.setup.game[:64], opened.server_key[:64], len(entries)
        )
        report.key_known_from = "flag" if evidence.server_keys else "own" * (report.server_key in evidence.own_keys)
        self._claims = OwnLog(report, entries, evidence.server_keys).claims
        closes = (milliseconds(entry.time) for entry in entries if entry.event.HasField("closed"))
        self._closed_at = next(closes, None)
        own = [one for one in evidence.receipts if one.seals and one.match_id == report.id]
        self._receipts = ReceiptsCheck(report, entries)
        if report.state is not None:
            self._receipts.run(kept, own)
        self._given_receipts = [one.source for one in kept if not one.published]
        of_matches = [one for one in evidence.receipts if not one.seals or one.match_id != report.id]
        self.evidence = replace(evidence, receipts=of_matches, with_outlines=True)
        self._findings = [] if findings is None else findings
        self._set = SetVerdict(self.evidence, None, self._findings)
        # For each match: the entries in its longest log, and the place of that among the findings.
        self._longest: dict[str, tuple[int, int]] = {}
        # The files of a seat's receipts that agree with one of the tournament's matches.
        self._agreeing: list[str] = []
        self._of_seats: dict[str, list[str]] = {}
        for one in of_matches:
            if one.updates and not one.published:
                self._of_seats.setdefault(one.match_id, []).append(one.source)

    @property
    def called_for(self) -> list[str]:
        """The id of each game's own match. A rewind's is in the log that it supersedes."""
        return list(self._claims)

    def add(self, finding: Finding, kept_as: str = "") -> None:
        """`kept_as` is the id that the log was filed under, if any."""
        if (found := finding.report) is not None:
            place = (found.entries, len(self._findings))
            self._longest[found.match_id] = max(place, self._longest.get(found.match_id, place))
            if kept_as in self._claims and kept_as != found.match_id:
                entry, problem = self._claims[kept_as].called_for.number, f"Match {kept_as} has another match's log."
                self.report.blame(Fault(entry, "matches", problem, kept_as, found.match_id[:64], kept_as))
        self._set.add(finding)

    def judged(self) -> Iterator[Finding]:
        """Once all are added: each match's finding in its order, with what the other matches say of it."""
        report, state = self.report, self.report.state
        # The entry that calls for each match, rewinds included.
        members: dict[str, int] = {}
        if state is not None:
            for claims in self._claims.values():
                ids = GameCheck(report, state, claims).run(self._find, self._closed_at)
                members |= dict.fromkeys(ids, claims.called_for.number)
        for finding in self._set.judged():
            self._take_verdict(finding, members)
            yield finding
        report.tally = self._set.tally
        if state is not None:
            self._conclude(state)

    def _find(self, match_id: str) -> Log | None:
        if match_id not in self._longest:
            return None
        finding = self._findings[self._longest[match_id][1]]
        if finding.report is None or finding.history is None or finding.outline is None:
            return None
        return None if finding.report.HasField("fault") else Log(finding.report, finding.history, finding.outline)

    def _take_verdict(self, finding: Finding, members: dict[str, int]) -> None:
        report, found = self.report, finding.report
        if found is None:
            report.leave_open("matches", "A log could not be read.")
            return
        match_id = found.match_id[:64]
        if found.HasField("fault"):
            fault = found.fault
            problem = f"Match {match_id} has a fault at its entry {fault.entry}, in {fault.check}: {fault.problem}"
            entry = members.get(match_id, 0)
            report.blame(Fault(entry, "matches", problem, fault.expected, fault.found, match_id, fault.entry))
            return
        if finding.verdict == INCOMPLETE:
            report.leave_open("matches", f"The audit of match {match_id} is incomplete.")
        if match_id not in members:
            labels = finding.history.pairing[1] if finding.history and finding.history.pairing else ()
            report.note("stray_match" if ("tournament-id", report.id) in labels else "other_match", match=(match_id, 0))
            return
        if any(one.name == "receipts" and one.status == CheckStatus.CHECK_STATUS_PASSED for one in found.checks):
            self._agreeing += self._of_seats.pop(match_id, [])
        if finding.key_known_from == "receipts" and not has_caveat(found, UNKNOWN_KEY):
            report.key_known_from = report.key_known_from or "receipts"
        for kind, text in {one.kind: one.text for one in found.caveats if one.kind not in _COVERED}.items():
            report.note(kind, match=(match_id, 0), text=text)

    def _conclude(self, state: Tournament) -> None:
        report, games = self.report, [claims.game for claims in self._claims.values()]
        logs = counted(report.tally[CLEAN], "log")
        report.passed("matches", f"{logs}, each clean; every game has its own, opened as the tournament says")
        results = counted(sum(len(game.results) for game in games), "game result")
        reported = f"; not checked: {counted(report.reported, 'reported table')}" * bool(report.reported)
        report.passed("results", f"{results}, each as its match gives it{reported}")
        if any(claims.table.decks for claims in self._claims.values()):
            report.passed("decks", "where a deck was registered, play began with it")
            if not state.closed:
                report.leave_open("decks", "A deck's digest can be checked only with the seed.")
        if self._claims.keys() - self._longest.keys():
            report.leave_open("results", "A result cannot be checked without its match's log.")
        self._receipts.credit(self._agreeing)
        for why in uncalled_matches(report, self.evidence.receipts, self._claims):
            report.leave_open("receipts", why)
        if not report.key_known_from:
            report.note(UNKNOWN_KEY)
        report.remarks += list(self._remarks_on_receipts())

    def _remarks_on_receipts(self) -> Iterator[Remark]:
        """A player's folder has receipts of other events too. The call was wrong only if none is of this one."""
        remarks = self._set.remarks
        if self._receipts.used:
            yield from (one for one in remarks if not one.text.startswith(NOT_USED))
            return
        yield from remarks
        if (
            self._given_receipts
            and not self.evidence.receipts
            and all(one.verdict == CLEAN for one in self.report.remarks)
        ):
            yield Remark(self._given_receipts[0], f"{NOT_USED}: they are of another tournament.", UNREADABLE)
