"""The names in a roster that has no header: a list as someone typed or pasted it."""

import re
from collections.abc import Sequence

from match_domain.engine.errors import quoted
from match_domain.engine.text import clean
from matchctl.files.pairing_columns import find_pairings
from matchctl.files.pairing_words import plain_words
from matchctl.files.problems import Cell, Problems
from matchctl.files.roster_columns import EMAIL, private_kind
from matchctl.files.tables import Row

ADD_HEADER = "Put a header above the players, with a column Name, or First name and Last name."
_TITLE_WORDS = frozenset(
    plain_words(
        "players entries entrants participants attendees roster signups registrations tournament championship league"
        " cup teilnehmer teilnehmerliste joueurs jugadores"
    )
)
_BULLET = re.compile(r"\d{1,4}[.)] ?(?=\D)|[-*•\u2013] ")
# As a mail program writes a recipient.
_WITH_ADDRESS = re.compile(r"(.{1,200}?) ?[<(]([^\s<>()]{1,300})[>)]")
_TICK = re.compile(r"yes|no|true|false|x|(?:un)?paid", re.IGNORECASE)


def says_something(cell: Cell) -> bool:
    """False of a number or a tick, which a sheet may have in rows that nobody has filled in."""
    return any(letter.isalpha() for letter in cell.text) and not _TICK.fullmatch(cell.text)


def listed_names(
    rows: Sequence[Row], lines: Sequence[str], problems: Problems, notices: list[str]
) -> list[tuple[Cell, str]]:
    """Each name, with the email address beside it if there is one. `lines` are the file's."""
    if (pairings := find_pairings(rows)) and len(pairings.header.filled) > 1:
        raise problems.fatal(f"This header is that of a round's pairings. {ADD_HEADER}", pairings.header.start)
    rows = _without_title(rows, notices)
    listed = []
    for row in rows:
        email = next((cell.text for cell in row.cells if EMAIL.search(cell.text)), "")
        cells = [cell for cell in row.cells if says_something(cell) and not private_kind(cell.text)] or row.cells[:1]
        name = cells[0] if len(cells) == 1 else with_comma(cells, lines, notices)
        if name is None:
            raise problems.fatal(
                f"There is no header, and it is not clear which cell is the name. {ADD_HEADER}", row.start
            )
        if (both := _WITH_ADDRESS.fullmatch(name.text)) and EMAIL.search(both[2]):
            name, email = name._replace(text=both[1].strip('"')), both[2]
        listed.append((name, email))
    if 2 * sum(bool(_BULLET.match(name.text)) for name, _ in listed) > len(listed):
        return [(name._replace(text=_unbulleted(name.text)), email) for name, email in listed]
    return listed


def with_comma(cells: Sequence[Cell], lines: Sequence[str], notices: list[str]) -> Cell | None:
    """A typed "King, Ada" as one cell again. A spreadsheet puts no space after the commas between its cells."""
    text = ", ".join(cell.text for cell in cells)
    if len(cells) != 2 or text not in clean(lines[cells[0].line - 1]):
        return None
    notice = "A line with a comma is read as one name. If it holds more than a name, add a header."
    notices += [notice] * (notice not in notices)
    return cells[0]._replace(text=text)


def _unbulleted(text: str) -> str:
    return text[bullet.end() :] if (bullet := _BULLET.match(text)) else text


def _without_title(rows: Sequence[Row], notices: list[str]) -> Sequence[Row]:
    """A first line is a player unless its words say otherwise, since a player who is left out is the worse mistake."""
    first, *others = rows
    if not others or len(first.filled) > 1:
        return rows
    text = first.cells[0].text
    if text.startswith("# ") or text.endswith(":") or not _TITLE_WORDS.isdisjoint(plain_words(text)):
        notices.append(f"Line {first.line}: {quoted(text)} is taken for a title, and left out.")
        return others
    if others[0].line > first.line + 1 and others[-1].line - others[0].line < len(others) > 1:
        notices.append(f"Line {first.line}: {quoted(text)} stands apart as a title does, and is taken for a player.")
    return rows
