"""Who plays whom, from an organiser's spreadsheet."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from match_domain.engine.errors import MatchError, quoted
from match_domain.engine.text import check_name, folded
from match_domain.match.opening import MAX_LABELS
from matchctl.files.pairing_columns import (
    ADD_HEADER,
    ROUND_LABELS,
    Columns,
    guessed_columns,
    is_bye,
    is_header,
    is_heading,
    named_columns,
    table_number,
)
from matchctl.files.problems import Cell, Problems
from matchctl.files.tables import Row, check_text, filled_rows, find_table, read_table_text, whole_number

MAX_PAIRINGS = 2_000
_ROUND = re.compile(r"\bround (\d{1,4})\b", re.IGNORECASE)
_VERSUS = re.compile(r" (?:vs\.?|v|versus) ", re.IGNORECASE)


@dataclass(frozen=True)
class Pairing:
    """One row of the sheet. A bye has one player."""

    players: tuple[str, ...]
    labels: dict[str, str]
    bye: bool
    line: int


@dataclass(frozen=True)
class Sheet:
    pairings: list[Pairing]
    # The headings of the columns that became neither players nor labels.
    left_out: list[str]


def read_pairings(path: Path, label_columns: Sequence[str] = ()) -> Sheet:
    problems = Problems(path, "pairings")
    rows = filled_rows(read_table_text(problems), problems, is_heading, MAX_PAIRINGS)
    if table := find_table(rows, is_header):
        title, body, columns = table.title, table.body, named_columns(table, problems, label_columns)
    elif label_columns:
        raise problems.fatal(f"--label-column names a heading, and there is no header. {ADD_HEADER}")
    else:
        title, body = _without_title([_spread(row) for row in rows], problems)
        columns = guessed_columns([row for row in body if len(row.filled) > 1], problems)
    if len(columns.labels) > MAX_LABELS:
        raise problems.fatal(f"A match has at most {MAX_LABELS} labels. Give fewer --label-column flags.")
    seated = list(_seated(title, body, columns, problems))
    if len(seated) > MAX_PAIRINGS:
        raise problems.fatal(f"The table is over the limit of {MAX_PAIRINGS:,} rows.")
    if all(pairing.bye for pairing, _ in seated) and not problems:
        raise problems.fatal("It pairs no players. Put the players of each match side by side, below the header.")
    if any("round" in pairing.labels for pairing, _ in seated) and "round" not in (first := seated[0][0]).labels:
        problems.add("This pairing has no round, and later ones do. Say which it is in.", Cell("", first.line))
    if columns.by_opponent:
        seated = _without_mirrors(seated)
    _check_repeats(seated, columns, problems)
    problems.refuse()
    return Sheet([pairing for pairing, _ in seated], columns.left_out)


def _spread(row: Row) -> Row:
    """A typed "Ada vs Bo" as two cells."""
    *before, last = row.cells
    names = _VERSUS.split(last.text)
    cells = [*before, *(Cell(name, last.line, column) for column, name in enumerate(names, last.column))]
    return Row(row.line, {cell.column: cell for cell in cells}, row.width)


def _without_title(rows: list[Row], problems: Problems) -> tuple[list[Row], list[Row]]:
    """With no header to mark the start, a lone cell at the top is either a title or a player with a bye."""
    start = next((index for index, row in enumerate(rows) if len(row.filled) > 1), None)
    if start is None:
        raise problems.fatal(f"No row has two players. {ADD_HEADER}")
    title, first = rows[:start], rows[start]
    if title and table_number(first.cells[0].text) is None and title[-1].line + 1 == first.line:
        (cell,) = title[-1].cells
        if not re.search(r"(?i)\b(round|pairings?)\b|^#", cell.text):
            problems.add(f"{quoted(cell.text)} could be a title or a player with a bye. {ADD_HEADER}", cell)
    return title, rows[start:]


def _round_heading(row: Row) -> str:
    found = _ROUND.search(row.cells[0].text) if len(row.filled) == 1 else None
    return str(int(found[1])) if found else ""


def _seated(
    title: Sequence[Row], body: Sequence[Row], columns: Columns, problems: Problems
) -> Iterator[tuple[Pairing, list[Cell]]]:
    """Each pairing, with its players' cells."""
    above: dict[str, str] = {}
    # A title is only a title, unless the sheet goes on under headings such as "Round 2".
    rows = [*filter(_round_heading, title), *body] if any(map(_round_heading, body)) else body
    last = max((row.line for row in body if len(row.filled) > 1), default=0)
    for row in rows:
        if number := _round_heading(row):
            above["round"] = number
            continue
        players = [row[column] for column in columns.players if not is_bye(row[column].text)]
        labels = above | _labels(row, columns)
        above = {name: value for name, value in labels.items() if name in ROUND_LABELS}
        if not players:
            # A spare table, or a footnote set apart from the pairings.
            if table_number(labels.get("table", "0")) is None and row.line <= last + 1:
                problems.add("This row has no player. Put each in a cell of their own, or remove the row.", row.start)
            continue
        if len(row.filled) == 1 and row.cells[0].text.startswith("# "):
            continue
        for cell in players:
            _check("A player's name", cell, problems)
        for name, column in columns.labels.items():
            if row[column].text:
                _check(f"The label {quoted(name)}", row[column], problems)
        if len(players) == 1 and (";" in players[0].text or _VERSUS.search(players[0].text)):
            problems.add(f"{quoted(players[0].text)} looks like two players. Give each a cell.", players[0])
        yield Pairing(tuple(cell.text for cell in players), labels, len(players) == 1, row.line), players


def _labels(row: Row, columns: Columns) -> dict[str, str]:
    labels = {}
    for name, column in columns.labels.items():
        text = row[column].text
        if name == "table":
            number, text = table_number(text), "" if is_bye(text) else text
        else:
            number = whole_number(re.sub(r"(?i)^(round|r) ?", "", text)) if name == "round" else None
        if text:
            labels[name] = text if number is None else str(number)
    return labels


def _check(what: str, cell: Cell, problems: Problems) -> None:
    check_text(cell, problems)
    try:
        check_name(what, cell.text)
    except MatchError as error:
        problems.add(error.message, cell)


def _part(pairing: Pairing) -> tuple[str, ...]:
    return tuple(pairing.labels.get(name, "").casefold() for name in ROUND_LABELS)


def _without_mirrors(seated: list[tuple[Pairing, list[Cell]]]) -> list[tuple[Pairing, list[Cell]]]:
    """If every match is listed from both sides, the first listing stands."""

    def key(pairing: Pairing, step: int) -> tuple[str, ...]:
        return (*_part(pairing), pairing.labels.get("table", ""), *map(folded, pairing.players[::step]))

    lines = {key(pairing, 1): pairing.line for pairing, _ in seated}
    if len(lines) < len(seated) or any(key(pairing, -1) not in lines for pairing, _ in seated):
        return seated
    return [(pairing, cells) for pairing, cells in seated if pairing.line <= lines[key(pairing, -1)]]


def _check_repeats(seated: Sequence[tuple[Pairing, list[Cell]]], columns: Columns, problems: Problems) -> None:
    players: dict[tuple[str, ...], Cell] = {}
    tables: dict[tuple[str, ...], int] = {}
    for pairing, cells in seated:
        part, labels = _part(pairing), pairing.labels
        when = f" in round {labels['round']}" if "round" in labels else ""
        for cell in cells:
            first = players.setdefault((*part, folded(cell.text)), cell)
            if first is not cell:
                way_out = "tell namesakes apart" + ("" if when else ", or add a Round column")
                found = f"{quoted(cell.text)} is already paired{when}, on line {first.line}."
                problems.add(f"{found} Correct one of the two, or {way_out}.", cell)
        if "table" in labels and not pairing.bye:
            line = tables.setdefault((*part, labels["table"].casefold()), pairing.line)
            if line != pairing.line:
                found = f"Table {quoted(labels['table'])} is already taken{when}, on line {line}."
                problems.add(f"{found} Give each match its own.", Cell("", pairing.line, columns.labels["table"]))
