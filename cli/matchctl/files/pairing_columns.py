"""What each column of a pairings sheet holds, told from its heading or, failing that, its cells."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches

from match_domain.engine.errors import quoted
from matchctl.files.byes import is_bye
from matchctl.files.pairing_words import describes_a_player, in_english
from matchctl.files.problems import Cell, Problems
from matchctl.files.tables import Row, Table, find_table, keyword, whole_number

_MOST_AT_A_TABLE = 4
# Labels that part a sheet into rounds of their own. As with merged cells, an empty one means the same as above.
ROUND_LABELS = ("event", "stage", "day", "round", "division", "section", "group", "pool")
ADD_HEADER = "Put a header such as Table, Player 1, Player 2 above the pairings."

_NOT_PAIRINGS = (
    "This header does not name two columns of players. If this is a list of players, one to a row, pair them first."
    f" {ADD_HEADER}"
)

_SEAT_WORDS = {
    word: seat
    for seat, words in enumerate(("a one first 1st", "b two second 2nd", "c three third 3rd", "d four fourth 4th"), 1)
    for word in words.split()
}
_SIDES = {"white": 1, "black": 2, "home": 1, "away": 2, "visitor": 2, "guest": 2, "opponent": 2}
_PLAYER = "(?:player|seat|p|team|name|side|competitor|participant)"
_NUMBERED = "(?:_?(?:no|nr|num|number))?"
_LABELS = {
    "table": re.compile(f"(?:table|tbl|board|bo|bd|pod){_NUMBERED}"),
    "round": re.compile(f"(?:round|rnd|rd){_NUMBERED}"),
    "event": re.compile("(?:event|tournament)(?:_name)?"),
}
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+\.[^@\s]+")
# These number the tables only where no column says so outright.
_COUNTER = re.compile(f"(?:match|pairing)?{_NUMBERED}")
# Nobody expects these to become labels, so leaving them out needs no remark.
_AFTER_PLAY = "results?|res|scores?|winner|outcome|points|pts|signature|notes?|comments?|remarks?"
_IGNORED = re.compile(rf"v|vs|versus|(?:.*_)?(?:{_AFTER_PLAY})(?:_\w)?")
_VERSUS_OR_RESULT = re.compile(r"(?:v|vs|versus)\.?|[\d½.,+]+ ?[-:\u2013] ?[\d½.,]+(?:-\d+)?|[-:\u2013\u2014]", re.I)
# Chess programs put these before the names, in a column with no heading.
_CHESS_TITLE = re.compile("[WA]?[GIFCN]M|W?[gmfc]f?|M[IFNK]|GMF?|I{1,3}\\+{0,2}|IV|V|k\\+{0,2}")


@dataclass
class Columns:
    # In seat order.
    players: list[int] = field(default_factory=list)
    labels: dict[str, int] = field(default_factory=dict)
    # A list by player and opponent may have each match twice, once from either side.
    by_opponent: bool = False
    left_out: list[str] = field(default_factory=list)
    # These say what a bye scores.
    results: list[int] = field(default_factory=list)
    # Whether any heading is in another language than English.
    translated: bool = False


def is_heading(text: str) -> bool:
    return any(_seat(form) is not None or _label(form) in _LABELS for form in (text, in_english(text)))


def find_pairings(rows: Sequence[Row]) -> Table | None:
    """The table under a header in English, or failing that in another language."""
    table = find_table(rows, _is_header)
    if table is None and (table := find_table(rows, lambda row: _is_header(_translated(row)))):
        # Below a row of the same shape, Weiss and Schwarz are two more players.
        return None if any(row.filled.keys() == table.header.filled.keys() for row in table.title) else table
    return table


def _is_header(row: Row) -> bool:
    players = sum(_seat(cell.text) is not None for cell in row.cells)
    return players > 1 and all(whole_number(cell.text) is None for cell in row.cells)


def _translated(row: Row) -> Row:
    return Row(row.line, {cell.column: cell._replace(text=in_english(cell.text)) for cell in row.cells}, row.width)


def named_columns(table: Table, problems: Problems, label_columns: Sequence[str]) -> Columns:
    """What each column holds, by its heading.

    Labels are public for good, so a column that may hold anything becomes one only if it is asked for.
    """
    written, english = table.header, _translated(table.header)
    # Beside players' headings in English, only English ones give labels. A match is known again by its labels, so a
    # sheet must give the same ones in every version.
    header = written if _is_header(written) else english
    players = _player_headings(header.cells, written, problems)
    columns = Columns([cell.column for cell in players], translated=english != written)
    columns.by_opponent = [keyword(cell.text) for cell in players][1:] == ["opponent"]
    columns.results = [cell.column for cell in english.cells if keyword(cell.text) in ("result", "results", "res")]
    others = [cell for cell in header.cells if cell not in players]
    names = [_label(cell.text) for cell in others]
    asked = {_only_column(heading, [written[cell.column] for cell in others], problems) for heading in label_columns}
    for cell in others:
        name, key, heading = _label(cell.text), keyword(cell.text), written[cell.column]
        numbered = re.fullmatch(r"([a-z]+)_?([1-4a-d])", key)
        if numbered and get_close_matches(numbered[1], ["player"], cutoff=0.8):
            problems.add(f"There is no column {quoted(cell.text)}. Did you mean 'Player {numbered[2].upper()}'?", cell)
        elif name in _LABELS and name in columns.labels:
            problems.add(f"Column {columns.labels[name]} already gives the {name}. Remove one of the two.", cell)
        elif _COUNTER.fullmatch(key) and "table" not in (*names, *columns.labels) and names.count(name) == 1:
            columns.labels["table"] = cell.column
        elif name in _LABELS or (name in ROUND_LABELS and names.count(name) == 1):
            columns.labels[name] = cell.column
        elif heading in asked:
            columns.labels[heading.text.lower()] = cell.column
        elif not _IGNORED.fullmatch(keyword(english[cell.column].text)) and heading.text not in columns.left_out:
            columns.left_out.append(heading.text)
    for cell in table.strays():
        if not any(_only(form, table.body, cell.column) for form in (_CHESS_TITLE, _VERSUS_OR_RESULT)):
            problems.add(f"{quoted(cell.text)} is in a column with no heading. Give it one, or clear it.", cell)
    return columns


def _only_column(heading: str, others: Sequence[Cell], problems: Problems) -> Cell:
    found = [cell for cell in others if keyword(cell.text) == keyword(heading)]
    if len(found) != 1:
        there = ", ".join(quoted(cell.text) for cell in others) or "none"
        raise problems.fatal(
            f"--label-column needs one column headed {quoted(heading)}, and there are {len(found)}."
            f" Columns beside the players: {there}."
        )
    return found[0]


def guessed_columns(rows: Sequence[Row], problems: Problems) -> Columns:
    """For a sheet with no header: names side by side, perhaps after the table's number."""
    _refuse_header(rows, problems)
    used = sorted({column for row in rows for column in row.filled})
    results = [column for column in used if _only(_VERSUS_OR_RESULT, rows, column)]
    used = [column for column in used if column not in results]
    numbers = [column for column in used if any(table_number(row[column].text) is not None for row in rows)]
    names = [column for column in used if column not in numbers]
    if numbers not in ([], used[:1]) or not 2 <= len(names) <= _MOST_AT_A_TABLE:
        raise problems.fatal(f"There is no header, and it is not clear which columns hold players. {ADD_HEADER}")
    for cell in (row[column] for column in numbers for row in rows if len(row.filled) > 1):
        if table_number(cell.text) is None and not is_bye(cell.text):
            raise problems.fatal(f"{quoted(cell.text)} is not a table's number or a known heading. {ADD_HEADER}", cell)
    for cell in (row[column] for column in names for row in rows):
        if _EMAIL.search(cell.text):
            raise problems.fatal(f"This email address would be published as a player's name. {ADD_HEADER}", cell)
    return Columns(names, {"table": numbers[0]} if numbers else {}, results=results)


def _refuse_header(rows: Sequence[Row], problems: Problems) -> None:
    """Refuse a header that cannot be read. A first row that may be a header must not become a match."""
    first, *others = rows
    texts = [cell.text for cell in first.cells]
    if any(whole_number(text) is not None for text in texts):
        return
    stems = {re.sub(r"_?(\d|_[a-d])$", "#", keyword(text)) for text in texts}
    numbered = len(stems) == 1 and stems.pop().endswith("#")
    words = [cell.text for cell in first.cells if not _is_named_bo(cell, others)]
    # One word of another language may be a surname, such as Weiss.
    known = sum(2 if _seat(text) is not None or _label(text) in _LABELS else is_heading(text) for text in words)
    if numbered or known > 1 or any(map(describes_a_player, texts)):
        raise problems.fatal(_NOT_PAIRINGS, first.start)
    below = [cell.text for row in others for cell in row.cells if not is_bye(cell.text)]
    if len(others) > 1 and not any(" " in text for text in texts) and all(" " in text for text in below):
        found = f"{' and '.join(map(quoted, texts))} could be players, or headings that are not known."
        raise problems.fatal(f"{found} {ADD_HEADER}", first.start)


def _is_named_bo(cell: Cell, below: Sequence[Row]) -> bool:
    """Bo is short for Board only above a board's number."""
    return cell.text.lower() == "bo" and all(table_number(row[cell.column].text) is None for row in below)


def table_number(text: str) -> int | None:
    return whole_number(re.sub(r"(?i)^(?:table|board|#) ?", "", text))


def _only(form: re.Pattern[str], rows: Sequence[Row], column: int) -> bool:
    return all(form.fullmatch(row[column].text) for row in rows if column in row.filled)


def _label(heading: str) -> str:
    return next((name for name, form in _LABELS.items() if form.fullmatch(keyword(heading))), heading.lower())


def _seat(heading: str) -> int | None:
    """The seat that a heading names, 0 for a player's column that names none, or None for any other column."""
    key = re.sub("(_s)?_name$", "", keyword(heading))
    if re.fullmatch(_PLAYER, key) and key not in ("p", "seat", "side"):
        return 0
    if found := re.fullmatch(rf"({_PLAYER}|opponent){_NUMBERED}(?:_?(\d)|_([a-z]+))|(\w+)_(?:player|seat|team)", key):
        word = found[3] or found[4]
        seat = int(found[2]) if found[2] else _SEAT_WORDS.get(word) or _SIDES.get(word)
        return seat and seat + (found[1] == "opponent")
    return _SIDES.get(key)


def _player_headings(headings: Sequence[Cell], written: Row, problems: Problems) -> list[Cell]:
    seats = {cell: seat for cell in headings if (seat := _seat(cell.text)) is not None}
    seated = sorted((cell for cell in seats if seats[cell]), key=seats.__getitem__)
    unseated = [cell for cell in seats if not seats[cell]]
    # Of Player, Team, Player, Team, the players are meant.
    unseated = [cell for cell in unseated if keyword(cell.text).startswith("player")] or unseated
    if not seated:
        # Beside a name, a team is the player's own.
        players = [cell for cell in unseated if not keyword(cell.text).startswith("team")] or unseated
        if len(players) == 1:
            raise problems.fatal(_NOT_PAIRINGS, written.start)
    else:
        players = seated if seats[seated[0]] == 1 else unseated[:1] + seated
        for seat, cell in enumerate(players, 1):
            if seats[cell] not in (0, seat):
                fault = "repeats a seat" if seats[cell] < seat else f"leaves out seat {seat}"
                found = f"{quoted(written[cell.column].text)} {fault}."
                problems.add(f"{found} Head the columns Player 1, Player 2 and so on.", cell)
                break
    if not 2 <= len(players) <= _MOST_AT_A_TABLE:
        problems.add(f"A pairing has 2 to {_MOST_AT_A_TABLE} columns of players, not {len(players)}.", players[-1])
    return players
