"""Who plays whom, from an organiser's spreadsheet."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from match_domain.engine.errors import quoted
from match_domain.engine.text import folded
from match_domain.match.opening import MAX_LABELS
from matchctl.files.byes import bye_points, is_bye, result_points
from matchctl.files.cell_checks import check_letters, check_name_cell
from matchctl.files.pairing_columns import (
    ADD_HEADER,
    ROUND_LABELS,
    Columns,
    find_pairings,
    guessed_columns,
    is_heading,
    named_columns,
    table_number,
)
from matchctl.files.pairing_words import in_english
from matchctl.files.problems import Cell, Problems, Upload
from matchctl.files.tables import Row, filled_rows, read_table_text, whole_number

MAX_PAIRINGS = 2_000
_ROUND = re.compile(r"\bround (\d{1,4})\b", re.IGNORECASE)
_VERSUS = re.compile(r" (?:vs\.?|v|versus) ", re.IGNORECASE)
# What pairing programs put after a name, and change from round to round. *) marks a player with a fixed board.
_SCORE = re.compile(r" ?\([\d.,½]{1,5} ?(?:points?|pts?|punkte?|pkt|puntos?|punti|pontos?)\.?\)$| \*\)$", re.I)
# The same without a word: wins and losses, or a rating and a score.
_RECORD = re.compile(
    r" \((?:\d\d?[-/]\d\d?(?:[-/]\d\d?)?(?: \(\d+\))?(?: - [A-Z]{2})?"
    r"|(?:\d{3,4}|unr\.?),? +\d\d?\.[05]|\d\d?\.[05], ?(?:\d{3,4}|unr\.?))\)$"
)


@dataclass(frozen=True)
class Pairing:
    """One row of the sheet. A bye has one player."""

    players: tuple[str, ...]
    labels: dict[str, str]
    bye: bool
    line: int
    # The share of a win that a bye scores. None for a player who is not paired, and scores nothing.
    points: float | None = 1
    # The players' cells in full, with any score after a name.
    written: tuple[str, ...] = field(default=(), compare=False)


@dataclass(frozen=True)
class Sheet:
    pairings: list[Pairing]
    # The headings of the columns that became neither players nor labels.
    left_out: list[str]
    not_paired: list[str]


def read_pairings(path: Path | Upload, label_columns: Sequence[str] = (), encoding: str = "") -> Sheet:
    problems = Problems(path, "pairings")
    rows = filled_rows(
        read_table_text(problems, encoding=encoding, is_heading=is_heading), problems, is_heading, MAX_PAIRINGS
    )
    if table := find_pairings(rows):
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
    for cell in (cell for _, cells in seated for cell in cells):
        check_letters(cell, problems, encoding)
    problems.refuse()
    pairings = [pairing for pairing, _ in seated if pairing.points is not None]
    return Sheet(pairings, columns.left_out, [pairing.players[0] for pairing, _ in seated if pairing.points is None])


def _spread(row: Row) -> Row:
    """A typed "Ada vs Bo" as two cells."""
    *before, last = row.cells
    names = _VERSUS.split(last.text)
    cells = [*before, *(Cell(name, last.line, column) for column, name in enumerate(names, last.column))]
    return Row(row.line, {cell.column: cell for cell in cells}, row.width)


def _without_title(rows: list[Row], problems: Problems) -> tuple[list[Row], list[Row]]:
    """The rows below any title.

    With no header to mark the start, a lone cell at the top is either a title or a player with a bye.
    """
    start = next((index for index, row in enumerate(rows) if len(row.filled) > 1), None)
    if start is None:
        raise problems.fatal(f"No row has two players. {ADD_HEADER}")
    title, first = rows[:start], rows[start]
    if title and table_number(first.cells[0].text) is None and title[-1].line + 1 == first.line:
        (cell,) = title[-1].cells
        if not re.search(r"(?i)\b(round|pairings?)\b|^#", cell.text) and not _round_heading(title[-1]):
            problems.add(f"{quoted(cell.text)} could be a title or a player with a bye. {ADD_HEADER}", cell)
    return title, rows[start:]


def _round_heading(row: Row) -> str:
    if len(row.filled) > 1:
        return ""
    text = row.cells[0].text
    found = _ROUND.search(text) or re.fullmatch(r"round (\d{1,4})|(\d{1,4}) round", in_english(text))
    return str(int(found[found.lastindex or 1])) if found else ""


def _seated(
    title: Sequence[Row], body: Sequence[Row], columns: Columns, problems: Problems
) -> Iterator[tuple[Pairing, list[Cell]]]:
    """Each pairing, with its players' cells."""
    above: dict[str, str] = {}
    # A title is only a title, unless the sheet goes on under headings such as "Round 2".
    rows = [*filter(_round_heading, title), *body] if any(map(_round_heading, body)) else body
    last = max((row.line for row in body if len(row.filled) > 1), default=0)
    names = [row[column] for row in body for column in columns.players if len(row.filled) > 1]
    # After only some names, such figures are there to tell namesakes apart.
    score = _RECORD if all(_RECORD.search(cell.text) or is_bye(cell.text) for cell in names) else _SCORE
    results = _result_columns(body, columns)
    for row in rows:
        if number := _round_heading(row):
            above["round"] = number
            continue
        if len(row.filled) == 1 and "chess-results" in row.cells[0].text.lower():
            continue
        seats = [row[column] for column in columns.players]
        written = [cell for cell in seats if not is_bye(cell.text, columns.translated)]
        players = [cell._replace(text=score.sub("", cell.text)) for cell in written]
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
            check_name_cell("A player's name", cell, problems)
        for name, column in columns.labels.items():
            if row[column].text:
                check_name_cell(f"The label {quoted(name)}", row[column], problems)
        if len(players) == 1 and (";" in players[0].text or _VERSUS.search(players[0].text)):
            problems.add(f"{quoted(players[0].text)} looks like two players. Give each a cell.", players[0])
        result = next((row[column] for column in results if column in row.filled), row.start)
        points: float | None = 1
        if len(players) == 1:
            points = bye_points([cell for cell in seats if cell not in written], result, problems)
        elif result_points(result.text) is not None and _lacks_details(players[-1], row, body[0]):
            advice = "If it is no player, write BYE or: not paired. If it is one, start it with a capital."
            problems.add(
                f"{quoted(players[-1].text)} could be a player, or say that there is none. {advice}", seats[-1]
            )
        texts, in_full = (tuple(cell.text for cell in cells) for cells in (players, written))
        yield Pairing(texts, labels, len(players) == 1, row.line, points, in_full), players


def _result_columns(body: Sequence[Row], columns: Columns) -> list[int]:
    """Without any that has 0 in every row, as a sheet may before play."""
    return [column for column in columns.results if any(row[column].text != "0" for row in body if len(row.filled) > 1)]


def _lacks_details(player: Cell, row: Row, first: Row) -> bool:
    """How "not paired" looks in any language: in small letters, and without the rating that follows a name."""
    return (
        player.text.islower()
        and player.column == max(row.filled) < max(first.filled)
        and (not first[player.column].text.islower() and whole_number(first.cells[-1].text) is not None)
    )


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


def _part(pairing: Pairing) -> tuple[str, ...]:
    return tuple(pairing.labels.get(name, "").casefold() for name in ROUND_LABELS)


def _without_mirrors(seated: list[tuple[Pairing, list[Cell]]]) -> list[tuple[Pairing, list[Cell]]]:
    """The pairings, each once. If every match is listed from both sides, the first listing stands."""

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
