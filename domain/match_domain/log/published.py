"""Holds published results and standings against the logs. A row is not signed, so a wrong one is no log's fault."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from match_api.v1.audit_pb2 import AuditReport
from match_api.v1.receipts_pb2 import Seal
from match_api.v1.service_pb2 import MatchSummary
from match_domain.engine.errors import quoted
from match_domain.engine.text import folded
from match_domain.log.caveats import add_caveat
from match_domain.log.cells import Agreement, agreement
from match_domain.log.chain import signed_bytes
from match_domain.log.findings import CLEAN, FAULTY, INCOMPLETE, Finding, Remark, leave_open, some_of
from match_domain.log.history import History, Pairing, pairing_of
from match_domain.log.keys import is_signed
from match_domain.scenes.inert import inert
from match_domain.scenes.parts import counted

Cells = Mapping[str, object]
# Empty for a match that has no use for them.
_SHARED_COLUMN = re.compile(r"(player|result)_\d+|overruled")


class Row(NamedTuple):
    line: int
    # One for each heading.
    cells: Sequence[str]
    # Those of its seal, if it has one.
    match_id: str = ""
    seal: Seal | None = None


@dataclass(frozen=True, eq=False)
class Table:
    source: str
    headings: Sequence[str]
    rows: Sequence[Row]

    def cell(self, row: Row, heading: str) -> str:
        return row.cells[self.headings.index(heading)] if heading in self.headings else ""

    @property
    def labels(self) -> Sequence[str]:
        """In results, the headings before `match`."""
        return self.headings[: self.headings.index("match")] if "match" in self.headings else ()

    def pairing(self, row: Row) -> Pairing | None:
        filled = [(heading, text) for heading, text in zip(self.headings, row.cells, strict=True) if text]
        players = (text for heading, text in filled if re.fullmatch(r"player_\d+", heading))
        labels = [(heading.removeprefix("label_"), text) for heading, text in filled if heading in self.labels]
        return pairing_of(players, labels)


@dataclass(frozen=True)
class Published:
    """Tables in matchctl's own layout, and how that layout sets out a match and the standings of several."""

    results: Sequence[Table]
    standings: Sequence[Table]
    row_of: Callable[[MatchSummary], Cells]
    standings_of: Callable[[Sequence[MatchSummary]], Sequence[Cells]]
    # From a folder, which should then lack nothing.
    whole: bool = False


class PublishedCheck:
    """Holds published tables against the logs.

    `given` has the id of every log, and `in_line` those of the matches that a log which is no what-if stands for.
    """

    def __init__(self, published: Published, given: Collection[str], in_line: Collection[str]) -> None:
        self._published = published
        self._given = given
        self._rows: dict[str, list[tuple[Table, Row]]] = defaultdict(list)
        self._unmatched: dict[Pairing | None, list[tuple[Table, Row]]] = defaultdict(list)
        self._faults: dict[Table, list[str]] = defaultdict(list)
        self._unchecked: dict[Table, dict[str, None]] = defaultdict(dict)
        self._sealed: dict[Table, dict[str, MatchSummary]] = defaultdict(dict)
        self._counting: dict[str, MatchSummary] = {}
        # The matches whose rows have cast doubt on a log.
        self.used: set[str] = set()
        for table in published.results:
            for row in table.rows:
                self._rows[_id_of(table, row)].append((table, row))
                if row.match_id not in in_line:
                    self._unmatched[table.pairing(row)].append((table, row))

    def check(self, finding: Finding) -> None:
        report, history = finding.report, finding.history
        if report is None or history is None or not finding.summaries or report.HasField("fault"):
            return
        latest = finding.summaries[len(history.hashes)]
        rows = self._rows.get(report.match_id, [])
        current = [self._check_row(table, row, finding, latest) for table, row in rows]
        if not history.counts:
            return
        self._counting[latest.id] = latest
        self._doubt(report, history)
        if not self._published.results or any(current) or len(latest.result.voided) == len(latest.players):
            return
        if earlier := rows or [found for match_id in history.replaces for found in self._rows.get(match_id, ())]:
            kind, text = "results_out_of_date", f"{earlier[0][0].source} is from before this log came to its result."
        else:
            kind, text = "not_in_results", "The published results have no row for it."
        if self._published.whole:
            leave_open(report, "history", text)
        add_caveat(report, kind, text)

    def _check_row(self, table: Table, row: Row, finding: Finding, latest: MatchSummary) -> bool:
        """Check a row against the log as it stood at the seal.

        Returns False if the log has come to another result since.
        """
        assert finding.report is not None
        summary = finding.summaries.get(row.seal.entry) if row.seal else None
        if summary is None or summary.id != latest.id:
            problems = ["it has no seal of that match"]
        elif summary.what_if or summary.superseded_by:
            problems = ["that match counts in no results"]
        else:
            self._sealed[table][summary.id] = summary
            problems = list(self._differences(table, row, self._published.row_of(summary)))
        if problems:
            self._faults[table].append(f"Line {row.line}, match {latest.id}: {'; '.join(problems)}.")
            add_caveat(finding.report, "results_differ", f"Its row in {table.source} is wrong.")
        return bool(problems) or (summary is not None and summary.result == latest.result)

    def _differences(self, table: Table, row: Row, cells: Cells) -> Iterator[str]:
        right = {folded(form): str(value) for heading, value in cells.items() for form in (heading, inert(heading))}
        for heading, text in zip(table.headings, row.cells, strict=True):
            if heading in right or heading in table.labels or _SHARED_COLUMN.fullmatch(heading):
                found = agreement(right.get(heading, ""), text)
                if found is Agreement.DIFFERENT:
                    yield f"{heading} is {quoted(text)}, and the log gives {quoted(right.get(heading, ''))}"
                elif found is Agreement.GARBLED:
                    self._unchecked[table][f"{quoted(text)}, which the log gives as {quoted(right[heading])}"] = None
            elif text:
                self._unchecked[table][f"the column {quoted(heading)}"] = None

    def _doubt(self, report: AuditReport, history: History) -> None:
        """Where the server sealed a result for these players, and the log is not the one that it sealed."""
        for match_id in history.replaces:
            for table, row in self._rows.get(match_id, ()):
                if folded(table.cell(row, "status")) == "finished" and _is_sealed(row, history.own.key):
                    leave_open(
                        report, "history", f"{table.source} has a result for match {match_id}, which this rewinds."
                    )
        listing = {
            table for match_id in (report.match_id, *history.replaces) for table, _ in self._rows.get(match_id, ())
        }
        for table, row in self._unmatched.get(history.pairing, ()) if history.pairing else ():
            if table not in listing and _is_sealed(row, history.own.key):
                self.used.add(row.match_id)
                text = f"{table.source} has the same players and labels in match {row.match_id}, and no row for this."
                leave_open(report, "history", text)
                return

    def remarks(self) -> Iterator[Remark]:
        """What is wrong with the tables themselves, once every log has been checked."""
        for table in self._published.results:
            ids = Counter(_id_of(table, row) for row in table.rows)
            doubled = [
                f"Match {match_id} has more than one row." for match_id, rows in ids.items() if match_id and rows > 1
            ]
            if faults := doubled + self._faults[table]:
                yield _fault(table, faults)
            if absent := [
                row.match_id or f"line {row.line}" for row in table.rows if _id_of(table, row) not in self._given
            ]:
                text = f"{table.source} has {counted(len(absent), 'row')} with no log: {some_of(absent)}."
                yield Remark(table.source, text, INCOMPLETE if self._published.whole else CLEAN)
        for table in self._published.standings:
            yield from self._check_standings(table)
        for table, unchecked in self._unchecked.items():
            yield Remark(table.source, f"Not checked in {table.source}: {some_of(list(unchecked))}.")

    def _check_standings(self, table: Table) -> Iterator[Remark]:
        """Check published standings. They may be those of any one table of results, or of all the logs."""
        results = self._published.results
        choices = [*(self._sealed[one] for one in results), self._counting]
        faults = min((list(self._standings_faults(table, list(choice.values()))) for choice in choices), key=len)
        all_here = results and all(len(self._sealed[one]) == len(one.rows) for one in results)
        if faults and all_here:
            fault = _fault(table, faults)
            yield fault._replace(text=f"{fault.text}\nIf it is only older than the results, publish both again.")
        elif faults:
            text = f"{table.source} does not follow from the logs that could be checked. {faults[0]}"
            yield Remark(table.source, text, INCOMPLETE)

    def _standings_faults(self, table: Table, matches: Sequence[MatchSummary]) -> Iterator[str]:
        left = {folded(str(cells["player"])): cells for cells in self._published.standings_of(matches)}
        for row in table.rows:
            name = table.cell(row, "player")
            alike = (key for key, one in left.items() if agreement(str(one["player"]), name) is not Agreement.DIFFERENT)
            if cells := left.pop(folded(name) if folded(name) in left else next(alike, ""), None):
                yield from (f"Line {row.line}: {problem}." for problem in self._differences(table, row, cells))
            elif any(table.cell(row, heading).strip("0.,") for heading in ("points", "wins", "draws", "losses")):
                yield f"Line {row.line}: the results have no such player as {quoted(name)}, or not twice."
        yield from (f"It has no row for {quoted(str(cells['player']))}." for cells in left.values())


def _id_of(table: Table, row: Row) -> str:
    return row.match_id or table.cell(row, "match").lower()[:64]


def _is_sealed(row: Row, key: bytes) -> bool:
    seal = row.seal
    return seal is not None and is_signed(key, signed_bytes(row.match_id, seal.entry, seal.hash), seal.signature)


def _fault(table: Table, faults: Iterable[str]) -> Remark:
    lines = list(dict.fromkeys(faults))
    more = [f"There are {len(lines) - 20:,} more."] * (len(lines) > 20)
    return Remark(
        table.source, "\n".join([f"{table.source} does not agree with the logs.", *lines[:20], *more]), FAULTY
    )
