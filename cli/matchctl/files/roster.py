"""Who enters a tournament, from a list of names, a spreadsheet or a form's responses."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from match_domain.engine.errors import quoted
from match_domain.engine.text import MAX_NAME, folded
from match_domain.tournament.plan import MAX_PLAYERS
from matchctl.files.cell_checks import check_letters, check_name_cell
from matchctl.files.problems import Cell, Problems, Upload
from matchctl.files.roster_columns import EMAIL, Columns, find_roster, is_heading, named_columns, private_kind
from matchctl.files.roster_names import listed_names, says_something, with_comma
from matchctl.files.tables import Row, Table, filled_rows, keyword, read_table_text, whole_number

_NO_ID = ("", "0", "n_a", "na", "none", "no", "yes", "new", "unknown", "tbd", "tba", "x", "true", "false")
_FILE_NAME = re.compile(r"(?!https?:|www\.)[^@]{1,250}\.[a-z]{2,4}", re.IGNORECASE)
_TOTAL = re.compile(r"(?:grand )?total(?: players| entries)?:?(?: \d+(?: players)?)?|\d+ (?:players|entries)", re.I)
# A number this long in a name may be a phone's, however it is spelt.
_LONG_NUMBER = re.compile(r"(?<!\w)\d(?:[ ./-]?\d){6}")


@dataclass(frozen=True)
class RosterRow:
    name: str
    member_id: str
    # The name of a deck's file as it is written, or "".
    deck: str
    place: str


@dataclass(frozen=True)
class Roster:
    players: list[RosterRow]
    notices: list[str]


@dataclass(frozen=True)
class _Entry:
    name: Cell
    # Only to know a person again. It does not leave this module.
    email: str = ""
    member_id: str = ""
    deck: str = ""


def read_roster(path: Path | Upload, encoding: str = "") -> Roster:
    problems = Problems(path, "a roster")
    text = read_table_text(problems, encoding=encoding, is_heading=is_heading)
    rows, lines = filled_rows(text, problems, is_heading, MAX_PLAYERS), text.split("\n")
    notices: list[str] = []
    if table := find_roster(rows):
        entries = list(_entries(table, lines, problems, notices))
    else:
        entries = [_Entry(name, email) for name, email in listed_names(rows, lines, problems, notices)]
    if entries and _TOTAL.fullmatch((last := entries[-1].name).text):
        notices.append(f"Line {last.line}: {quoted(last.text)} is taken for a total, and left out.")
        entries.pop()
    for entry in entries:
        _check_name(entry.name, problems, encoding)
    problems.refuse()
    people = _each_once(entries, problems, notices)
    if len(people) > MAX_PLAYERS:
        raise problems.fatal(f"It has {len(people):,} players, and a tournament has at most {MAX_PLAYERS:,}.")
    if not people:
        raise problems.fatal("It names no players. Put one in each row.")
    problems.refuse()
    return Roster(
        [RosterRow(one.name.text, one.member_id, one.deck, f"line {one.name.line}") for one in people], notices
    )


def _entries(table: Table, lines: Sequence[str], problems: Problems, notices: list[str]) -> Iterator[_Entry]:
    columns, header = named_columns(table, problems), table.header
    if above := [row for row in table.title if row.filled.keys() == header.filled.keys()]:
        notices.append(f"Line {header.line} is taken for the header. Left out above it: {_lines(above)}.")
    no_file = []
    for row in table.body:
        parts = [row[column] for column in columns.name if column in row.filled]
        if not parts:
            _without_name(row, problems, notices)
            continue
        name = parts[0]._replace(text=" ".join(part.text for part in parts))
        if max(row.filled) > header.width:
            # Only a comma in the last column leaves the other cells where they belong.
            in_last = columns.name == (header.width,)
            whole = with_comma(row.cells[row.cells.index(parts[0]) :], lines, notices) if in_last else None
            if whole is None:
                problems.add('This row has more cells than the header. Put a name with a comma in "quotes".', row.start)
            name = whole or name
        deck = row[columns.deck].text
        if deck and not _FILE_NAME.fullmatch(deck):
            no_file.append(row)
            deck = ""
        email = next((cell.text for cell in (row[columns.email], *row.cells) if EMAIL.search(cell.text)), "")
        yield _Entry(name, email, _member_id(row, columns, notices), deck)
    if no_file:
        notices.append(f"No deck is taken from {_lines(no_file)}: the cell is not a file's name, such as ada.txt.")


def _without_name(row: Row, problems: Problems, notices: list[str]) -> None:
    said = [cell for cell in row.cells if says_something(cell)]
    if any(EMAIL.search(cell.text) for cell in said):
        problems.add("This entry has no name. Type the player's name, or remove the row.", row.start)
    elif said:
        notices.append(f"Line {row.line} has no name, and is left out.")


def _member_id(row: Row, columns: Columns, notices: list[str]) -> str:
    text = row[columns.member_id].text.removeprefix("'")
    kind = "a phone number" if text and text == row[columns.phone].text else private_kind(text)
    if len(text) > MAX_NAME:
        kind = f"over {MAX_NAME} characters"
    elif shortened := re.fullmatch(r"\d[.,]?(\d*)E\+(\d\d?)", text, re.IGNORECASE):
        kind = "a number that a spreadsheet cut short" if len(shortened[1]) < int(shortened[2]) else ""
    if kind:
        notices.append(f"Line {row.line}: the id is left out, since it holds {kind}.")
        return ""
    # A spreadsheet may write 1041 as 1041.0. Zeros in front are part of an id.
    if not text.isdigit() and (number := whole_number(text)) is not None:
        text = str(number)
    return "" if keyword(text) in _NO_ID else text


def _check_name(name: Cell, problems: Problems, encoding: str) -> None:
    if kind := private_kind(name.text) or ("what may be a phone number" if _LONG_NUMBER.search(name.text) else ""):
        problems.add(f"Names are public, and this one holds {kind}. Put only the player's name here.", name)
    elif whole_number(name.text) is not None:
        problems.add(f"{quoted(name.text)} would be taken for a player's number. Put the player's name here.", name)
    else:
        check_name_cell("A player's name", name, problems)
        check_letters(name, problems, encoding)


def _each_once(entries: Iterable[_Entry], problems: Problems, notices: list[str]) -> list[_Entry]:
    """A person who sent a form twice keeps the first place in the list, and the later id and deck."""
    people: list[_Entry] = []
    known: dict[tuple[str, str, str], int] = {}
    for entry in entries:
        name, marks = entry.name, {"email address": folded(entry.email), "id": folded(entry.member_id)}
        keys = [(folded(name.text), kind, mark) for kind, mark in marks.items() if mark]
        if same := next((key for key in keys if key in known), None):
            first = people[index := known[same]]
            people[index] = replace(first, member_id=entry.member_id or first.member_id, deck=entry.deck or first.deck)
            found = f"{quoted(name.text)} is also on line {first.name.line}, with the same {same[1]}"
            notices.append(f"Line {name.line}: {found}, and is entered once.")
        else:
            index = len(people)
            people.append(entry)
        known |= dict.fromkeys(keys, index)
    _check_repeats(people, problems, notices)
    return people


def _check_repeats(people: Sequence[_Entry], problems: Problems, notices: list[str]) -> None:
    names: dict[str, Cell] = {}
    ids: dict[str, Cell] = {}
    for one in people:
        name = one.name
        if (first := names.setdefault(folded(name.text), name)) is not name:
            notices.append(f"Line {name.line}: {quoted(name.text)} is also on line {first.line}. They are two players.")
        if one.member_id and (first := ids.setdefault(folded(one.member_id), name)) is not name:
            found = f"The id {quoted(one.member_id)} is also that of {quoted(first.text)}, on line {first.line}."
            problems.add(f"{found} Correct one of the two.", Cell("", name.line))


def _lines(rows: Sequence[Row]) -> str:
    more = f" and {len(rows) - 10:,} more" if len(rows) > 10 else ""
    return f"line{'s' * (len(rows) > 1)} {', '.join(str(row.line) for row in rows[:10])}{more}"
