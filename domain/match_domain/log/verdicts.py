"""The verdict on logs, receipts and results that were given together."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Protocol

from match_api.v1.audit_pb2 import AuditReport, Fault
from match_domain.log.accounts import Accounts, Objection, Source
from match_domain.log.audit import blame
from match_domain.log.caveats import (
    CONTINUATION_ABSENT,
    SUPERSEDED_LOG_ABSENT,
    UNKNOWN_KEY,
    add_caveat,
    remove_caveat,
)
from match_domain.log.evidence import Evidence
from match_domain.log.findings import FAULTY, UNREADABLE, Finding, Remark, check_named, leave_open, some_of
from match_domain.log.history import History
from match_domain.log.published import Published, PublishedCheck
from match_domain.log.seat_receipts import Kept, SeatReceipts

NOT_USED = "The receipts were not used"


class Findings(Protocol):
    """A list, or something like one that keeps them out of memory."""

    def append(self, finding: Finding, /) -> None: ...

    def __getitem__(self, index: int, /) -> Finding: ...

    def __len__(self) -> int: ...


class SetVerdict:
    """Judges what no single log shows. Of each log it keeps only the ids, and reads the rest again from `findings`."""

    def __init__(
        self, evidence: Evidence, published: Published | None = None, findings: Findings | None = None
    ) -> None:
        # These two are whole once `judged` has been read to its end.
        self.tally: Counter[str] = Counter()
        self.remarks: list[Remark] = []
        self._evidence = evidence
        self._published = published
        self._findings = [] if findings is None else findings
        # The logs that speak of each match.
        self._logs_of: dict[str, list[int]] = defaultdict(list)
        # The id of each log, or "" for one that could not be read.
        self._given: set[str] = set()
        # The matches that a log which is no what-if stands for.
        self._in_line: set[str] = set()
        # The first matches that count with the same players and labels, by the hash of those.
        self._paired: dict[int, list[str]] = defaultdict(list)
        self._accounts: dict[str, Accounts] = {}
        # Those that contradict a log.
        self._objectors: set[Source] = set()

    def add(self, finding: Finding) -> None:
        match_id, history = finding.report.match_id if finding.report else "", finding.history
        self._given.add(match_id)
        if history is None or not history.what_if:
            self._in_line.update([match_id, *(history.replaces if history else ())])
        for named in history.keys if history else ():
            self._logs_of[named].append(len(self._findings))
        if (pairing := _counted_pairing(finding)) is not None:
            ids = self._paired[pairing]
            if match_id not in ids and len(ids) < 2:
                ids.append(match_id)
        self._findings.append(finding)

    def judged(self) -> Iterator[Finding]:
        """Once all are added: each finding in its order, with what the rest of the set says of it."""
        seats = SeatReceipts(self._evidence.receipts, self._in_line)
        results = self._published and PublishedCheck(self._published, self._given, self._in_line)
        for match_id in self._logs_of:
            self._gather(match_id, seats)
        for index in range(len(self._findings)):
            finding = self._findings[index]
            if finding.report is not None and finding.history is not None:
                finding = self._hold_against_receipts(finding, seats)
                self._hold_against_others(finding)
                self._note_same_pairing(finding)
            if results:
                results.check(finding)
            self.tally[finding.verdict] += 1
            yield finding
        if FAULTY not in self.tally and (logs := sorted(one.name for one in self._objectors if one.is_log)):
            self.remarks.append(Remark(logs[0], f"These cannot all be true: {some_of(logs)}.", FAULTY))
        self.remarks += results.remarks() if results else ()
        self.remarks += self._unused(seats, results.used if results else set())

    def _gather(self, match_id: str, seats: SeatReceipts) -> None:
        logs, receipts = self._logs_of[match_id], seats.of(match_id)
        if len(logs) == 1 and match_id in self._given:
            # A log has been held against its own receipts already.
            own = self._findings[logs[0]].report if receipts else None
            receipts = [kept for kept in receipts if own and {kept.receipts.match_id, match_id} != {own.match_id}]
        if len(logs) + len(receipts) < 2:
            return
        accounts = self._accounts[match_id] = Accounts(match_id)
        for finding in map(self._findings.__getitem__, logs):
            assert finding.report is not None
            assert finding.history is not None
            accounts.add(Source(finding.file or f"the log of {finding.report.match_id}"), finding.history)
        for kept in receipts:
            if not kept.unsigned_entry:
                accounts.add(Source(kept.receipts.source, is_log=False), kept.history)
        accounts.close()

    def _hold_against_receipts(self, finding: Finding, seats: SeatReceipts) -> Finding:
        """Those that were kept under another id. `_hold_against_others` finds any that disagree."""
        report, history, known = finding.report, finding.history, self._evidence.known_keys
        assert report is not None
        assert history is not None
        if report.HasField("fault"):
            return finding
        related = [kept for kept in seats.sharing(history) if kept.receipts.match_id != report.match_id]
        if related := [kept for kept in related if not kept.unsigned_entry]:
            told = f"those from {some_of([kept.receipts.source for kept in related])} agree with it up to the fork"
            check = check_named(report, "receipts", "")
            check.detail = "; ".join(filter(None, [check.detail, told]))
        for kept in related:
            kept.used = True
            if history.own.key == kept.history.own.key and not kept.receipts.published:
                remove_caveat(report, UNKNOWN_KEY)
                finding = replace(finding, key_known_from=finding.key_known_from or "receipts")
        own_key = history.own.key
        for kept in seats.lookalikes(history, lambda key: key in known or own_key not in known):
            kept.used = True
            other = f"the same players and labels in match {kept.history.own.match_id}"
            leave_open(report, "receipts", f"{kept.receipts.source} shows {other}, and its holder has none for this.")
        return finding

    def _hold_against_others(self, finding: Finding) -> None:
        report, history = finding.report, finding.history
        assert report is not None
        assert history is not None
        shared = [match_id for match_id in history.keys if match_id in self._accounts]
        if any(len(self._logs_of[match_id]) > 1 for match_id in shared) and not report.HasField("fault"):
            check_named(report, "history", "agrees with the other logs of this match, its rewinds and its forks")
        for match_id in shared:
            for objection in self._accounts[match_id].objections(history, self._evidence.known_keys):
                self._uphold(report, objection)
        if history.own.match_id in self._accounts:
            source, entries = self._accounts[history.own.match_id].longest(history.own.key)
            if entries > report.entries:
                add_caveat(report, "earlier_copy", f"The match goes on to entry {entries} in {source.name}.")
        self._settle_rewinds(report, history)

    def _note_same_pairing(self, finding: Finding) -> None:
        """Name another match that may be this one issued again. It is no fault, as players may meet twice."""
        report, pairing = finding.report, _counted_pairing(finding)
        if report is None or pairing is None:
            return
        if other := next((one for one in self._paired[pairing] if one != report.match_id), ""):
            text = f"Match {other} has the same players and labels, and nothing shows that both were meant to count."
            add_caveat(report, "same_pairing", text)

    def _uphold(self, report: AuditReport, objection: Objection) -> None:
        name = "history" if objection.against.is_log else "receipts"
        if objection.proven:
            blame(report, Fault(entry=objection.entry, check=name, problem=objection.problem))
        else:
            leave_open(report, name, objection.problem)
        self._objectors.add(objection.against)

    def _settle_rewinds(self, report: AuditReport, history: History) -> None:
        line = [*history.replaces, history.own.match_id]
        absent = [
            match_id
            for match_id, successor in pairwise(line)
            if match_id not in self._accounts or successor not in self._accounts[match_id].logged_successors
        ]
        if not absent:
            remove_caveat(report, SUPERSEDED_LOG_ABSENT)
        if history.superseded_by and history.superseded_by in self._given:
            remove_caveat(report, CONTINUATION_ABSENT)
        elif history.superseded_by:
            absent.append(history.superseded_by)
        if absent and self._published and self._published.whole and not history.what_if:
            leave_open(report, "history", f"The folder lacks the whole log of match {some_of(absent)}.")

    def _unused(self, seats: SeatReceipts, used_rows: set[str]) -> Iterator[Remark]:
        """Receipts that prove nothing, or bear on no log. If that is all of them, the call was wrong."""
        tables = {table.source for table in self._published.results} if self._published else set()
        by_file: dict[str, Kept] = {kept.receipts.source: kept for kept in seats.all}
        unused: dict[str, list[str]] = defaultdict(list)
        any_used = "" in self._given
        for one in self._evidence.receipts:
            kept = by_file.get(one.source)
            spoken_of = any(match_id in self._logs_of for match_id in (kept.history.keys if kept else [one.match_id]))
            used = (kept.used or Source(one.source, is_log=False) in self._objectors) if kept else spoken_of
            if used or one.match_id in self._given or one.match_id in used_rows:
                any_used = True
            elif kept and spoken_of and kept.unsigned_entry:
                any_used = True
                why = f"its update for entry {kept.unsigned_entry} is not as the server signed it"
                yield Remark(one.source, f"{one.source} proves nothing: {why}.", UNREADABLE)
            elif one.source not in tables:
                unused[one.source].append(one.match_id)
        for source, ids in unused.items():
            yield Remark(source, f"{source} has receipts that bear on none of these logs: match {some_of(ids)}.")
        if not any_used and (given := [one for one in self._evidence.receipts if not one.published]):
            text = f"{NOT_USED}: they are of another match, such as {given[0].match_id}."
            yield Remark(given[0].source, text, UNREADABLE)


def _counted_pairing(finding: Finding) -> int | None:
    """The hash of a log's players and labels, if it has labels and counts in results."""
    report, history = finding.report, finding.history
    if report is None or history is None or report.HasField("fault") or not history.counts or not history.pairing:
        return None
    return None if len(report.result.voided) == len(report.players) else hash(history.pairing)
