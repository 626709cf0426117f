"""Holds a published standings.csv or tables.csv against the tournament's log, after whatever a spreadsheet did to it.

A sheet is not signed, so a wrong one is no fault of the log.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path

from match_domain.engine.errors import MatchError, quoted
from match_domain.engine.text import folded
from match_domain.log.cells import Agreement, agreement
from match_domain.log.findings import FAULTY, INCOMPLETE, UNREADABLE, Remark, some_of
from match_domain.log.limits import MAX_LOG_BYTES
from match_domain.scenes.parts import counted
from match_domain.tournament.standings import Standings
from match_domain.tournament.state import TournamentState
from match_domain.tournament.views import round_view, standings_view
from matchctl.files.problems import Problems
from matchctl.files.tables import Row, split_rows
from matchctl.files.text import read_text
from matchctl.files.tournament_sheets import STANDINGS_NAME, Sheet, Value, standings_sheet, tables_sheet

# The columns that tell one row from all others.
_STANDINGS_KEY, _TABLES_KEY = ("number",), ("round", "number_1")
# A header may have a title above it, of up to this many rows.
_TITLE_ROWS = 10
_MOST_TOLD = 10
_WHOLE = re.compile(r"0*(\d+)(?:[.,]0*)?")
_ROUNDED = re.compile(r"\d{0,9}[.,](\d{2,15})")


def check_sheet(path: Path, state: TournamentState) -> list[Remark]:
    """Nothing, if every cell is as the log gives it."""
    key: Sequence[str]
    if path.name.lower() == STANDINGS_NAME:
        key, right = _STANDINGS_KEY, standings_sheet(standings_view(state, Standings(state)))
    else:
        key, right = _TABLES_KEY, tables_sheet(round_view(state, paired) for paired in state.rounds)
    try:
        return list(_SheetCheck(path, right, key).remarks())
    except (MatchError, OSError) as error:
        return [Remark(str(path), f"{path} was not checked. {error}", UNREADABLE)]


class _SheetCheck:
    def __init__(self, path: Path, right: Sheet, key: Sequence[str]) -> None:
        self._path, self._key = path, key
        self._headings = list(map(str, right[0]))
        rows = (dict(zip(self._headings, row, strict=True)) for row in right[1:])
        self._right = {tuple(str(row[name]) for name in key): row for row in rows}
        self._wrong: list[str] = []
        self._garbled: list[str] = []
        self._unchecked: dict[str, None] = {}

    def remarks(self) -> Iterator[Remark]:
        path, source = self._path, str(self._path)
        text = read_text(path, "a table", MAX_LOG_BYTES)
        split = split_rows(text, Problems(path, "a table"), lambda cell: folded(cell) in self._headings)
        rows = (row for row in split if row.filled)
        columns = self._find_header(rows)
        if columns is None:
            yield Remark(source, f"{path} was not checked, as no row has the heading {self._key[-1]}.", INCOMPLETE)
            return
        self._check_rows(rows, columns)
        if wrong := self._wrong:
            more = [f"And {len(wrong) - _MOST_TOLD:,} more."] * (len(wrong) > _MOST_TOLD)
            lines = [f"{path} is not what the tournament's log gives.", *wrong[:_MOST_TOLD], *more]
            yield Remark(source, "\n".join(lines), FAULTY)
        if lacking := [name for name in self._headings if name not in columns.values()]:
            yield Remark(source, f"{path} lacks {counted(len(lacking), 'column')}: {some_of(lacking)}.", INCOMPLETE)
        if self._unchecked:
            yield Remark(source, f"{path} has more that was not checked: {some_of(list(self._unchecked))}.")
        if self._garbled:
            yield Remark(source, f"{path} has cells that a spreadsheet may have rewritten: {some_of(self._garbled)}.")

    def _find_header(self, rows: Iterator[Row]) -> dict[int, str] | None:
        for row in islice(rows, _TITLE_ROWS + 1):
            columns = {column: folded(cell.text) for column, cell in row.filled.items()}
            if set(self._key).issubset(columns.values()):
                return columns
            self._unchecked[f"line {row.line}"] = None
        return None

    def _check_rows(self, rows: Iterator[Row], columns: Mapping[int, str]) -> None:
        key_columns = [next(column for column, name in columns.items() if name == part) for part in self._key]
        known = {column: name for column, name in columns.items() if name in self._headings}
        unseen = dict(self._right)
        for row in rows:
            key = tuple(_plain(row[column].text) for column in key_columns)
            if (right := unseen.pop(key, None)) is None:
                self._wrong.append(f"Line {row.line} is {'there twice' if key in self._right else 'not in the log'}.")
                continue
            for column, name in known.items():
                self._check_cell(row.line, name, right[name], row[column].text)
            for column in row.filled.keys() - known.keys():
                self._unchecked[f"column {quoted(columns[column]) if column in columns else column}"] = None
        for key in unseen:
            place = ", ".join(f"{name} {value}" for name, value in zip(self._key, key, strict=True))
            self._wrong.append(f"The row with {place} is missing.")

    def _check_cell(self, line: int, name: str, right: Value, found: str) -> None:
        if found == str(right):
            return
        if name == "matches":
            # Some spreadsheets drop the apostrophe that guards an id.
            right, found = str(right).removeprefix("'"), found.removeprefix("'")
        agreed = agreement(str(right), found)
        if agreed == Agreement.SAME:
            return
        # A figure is never read as a date, so another figure in its place is a change.
        if _is_rounded(right, found) if not isinstance(right, str) else agreed == Agreement.GARBLED:
            self._garbled.append(f"{name} on line {line}")
        else:
            self._wrong.append(f"Line {line} has {quoted(found)} for {name}, and the log gives {quoted(str(right))}.")


def _plain(text: str) -> str:
    return whole[1] if (whole := _WHOLE.fullmatch(text)) else text


def _is_rounded(right: float, found: str) -> bool:
    """A spreadsheet saves a figure as it shows it, which may be with fewer decimals."""
    shown = _ROUNDED.fullmatch(found)
    return bool(shown and abs(right - float(found.replace(",", "."))) <= 0.5001 * 10 ** -len(shown[1]))
