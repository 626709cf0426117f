"""What each column of a roster holds, and which cells are too private to publish."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from matchctl.files.pairing_words import describes_a_player, in_english, plain_words
from matchctl.files.problems import Problems
from matchctl.files.tables import Row, Table, find_table

# A header further down is a player with an odd name.
_HEADER_WITHIN = 30
EMAIL = re.compile(r"[^@\s]@[^@\s]{1,255}\.[^\W\d_]{2}")
# Digits alone are as likely a member's number, so these are the spellings that only a phone number has.
_PHONE = re.compile(
    r"\+ ?\d(?:[ ()./-]{0,2}\d){6}|\(\d{2,5}\) ?\d{3}|\b\d{3}[-. ]\d{3}[-. ]\d{4}\b"
    r"|(?<![\w-])0[1-9]\d{0,3}[ ./-]\d(?:[ .-]?\d){5}"
)
_TIMESTAMP = re.compile(r"\b\d\d?:\d\d\b|\b\d{4}([-/.])\d\d?\1\d\d?(?!\d)|\b\d\d?([-/.])\d\d?\2(?:\d\d){1,2}\b")


class Holds(Enum):
    NAME = auto()
    FIRST_NAME = auto()
    LAST_NAME = auto()
    NICKNAME = auto()
    MEMBER_ID = auto()
    DECK = auto()
    EMAIL = auto()
    PHONE = auto()
    OTHER = auto()


# What a form's question has around the word that matters.
_FILLERS = frozenset(plain_words("what whats is s your the please enter type full complete of and dein ihr votre tu"))
_PERSON = "(?:player|participant|attendee|entrant|competitor|member|student|customer)s?"
_NUMBER = "(?:id|no|nr|num|number)"
_FIRST = "first|given|forename|vorname|prenom|voornaam|fornamn|fornavn|etunimi|imie"
_LAST = (
    "last|family|surname|nachname|familienname|nom de famille|apellidos?|cognome|apelido|sobrenome|achternaam"
    "|efternamn|etternavn|efternavn|sukunimi|prijmeni"
)
_FORMS = {
    holds: re.compile(form)
    for holds, form in {
        Holds.EMAIL: r".*\b(?:e?mail|courriel|correo)\b.*",
        Holds.PHONE: r".*\b(?:(?:tele)?phone|tel|telefon|mobile|cell|whatsapp)\b.*",
        Holds.FIRST_NAME: f"(?:{_PERSON} )?(?:{_FIRST})(?: ?names?)?",
        Holds.LAST_NAME: f"(?:{_PERSON} )?(?:{_LAST})(?: ?names?)?",
        Holds.NAME: rf"(?:{_PERSON} ?)?(?:full|real |display )?name[s\d]?(?: {_PERSON})?|{_PERSON}"
        rf"|(?:{_FIRST}|{_LAST}|name|nom|nombre|nome)(?: name)? (?:[a-z]{{1,3}} )?(?:{_FIRST}|{_LAST}|nom|nazwisko)"
        r"(?: name)?",
        Holds.NICKNAME: r"(?:nick|user|screen) ?name|nick|handle|alias|gamer ?tag",
        # An order or a response has an id too, which is not the player's.
        Holds.MEMBER_ID: r"(?!.*\b(?:order|ticket|response|submission|payment|transaction|event|team|deck|discord)\b)"
        rf"(?:(?:\w+ ){{0,2}}id(?: {_NUMBER})?|(?:\w+ )?(?:membership|dci|licen[cs]e)(?: {_NUMBER})?"
        rf"|member ?{_NUMBER}|(?:player|fide)id|mitgliedsnummer)",
        Holds.DECK: r"deck(?: ?list)?(?: ?file(?: ?name)?)?",
        Holds.OTHER: r"timestamp|(?:start|completion) time|date|paid|notes?|no|nr",
    }.items()
}


@dataclass(frozen=True)
class Columns:
    # The parts of a name, in the order in which they are joined.
    name: tuple[int, ...]
    # Each is 0 where there is none.
    member_id: int
    deck: int
    email: int
    phone: int


def private_kind(text: str) -> str:
    """What the text holds that must not be published, as in "an email address". Empty if nothing."""
    kinds = {"an email address": EMAIL, "a date or time": _TIMESTAMP, "a phone number": _PHONE}
    return next((kind for kind, form in kinds.items() if form.search(text)), "")


def is_heading(text: str) -> bool:
    return _holds(text) is not None


def find_roster(rows: Sequence[Row]) -> Table | None:
    """The table under the header with the most headings, since a title such as "Players" could be one too."""
    headers = [row for row in rows[:_HEADER_WITHIN] if _is_header(row)]
    if not headers:
        return None
    if headers[:2] == list(rows[:2]) and len(headers) > 1 and len(headers[0].filled) == 1:
        del headers[0]
    header = max(headers, key=lambda row: sum(is_heading(cell.text) for cell in row.cells))
    return find_table(rows, lambda row: row is header)


def _is_header(row: Row) -> bool:
    held = {_holds(cell.text) for cell in row.cells}
    named = not held.isdisjoint((Holds.NAME, Holds.FIRST_NAME, Holds.LAST_NAME))
    # Alone on a line, "Nick" is a player.
    return named or (Holds.NICKNAME in held and (len(held - {None}) > 1 or row.cells[0].text.lower().endswith("name")))


def named_columns(table: Table, problems: Problems) -> Columns:
    found: dict[Holds | None, list[int]] = {holds: [] for holds in (*Holds, None)}
    for cell in table.header.cells:
        # Forms have columns of their own for a name and an address, which stay empty if nobody signs in.
        if any(row[cell.column].text not in ("", "anonymous") for row in table.body):
            found[_holds(cell.text)].append(cell.column)
    if any(cell.text.lower() == "completion time" for cell in table.header.cells):
        # Microsoft Forms numbers its responses under ID.
        found[Holds.MEMBER_ID] = [one for one in found[Holds.MEMBER_ID] if table.header[one].text.lower() != "id"]
    others = (next(iter(found[holds]), 0) for holds in (Holds.MEMBER_ID, Holds.DECK, Holds.EMAIL, Holds.PHONE))
    return Columns(_name_columns(found, table, problems), *others)


def _name_columns(found: dict[Holds | None, list[int]], table: Table, problems: Problems) -> tuple[int, ...]:
    whole, first, last = found[Holds.NAME], found[Holds.FIRST_NAME], found[Holds.LAST_NAME]
    if len(whole) > 1:
        # Beside a column that says "name", "Member" may hold yes or no, and "Player" a number.
        whole = [one for one in whole if "name" in in_english(table.header[one].text).lower()] or whole
    if len(first) == len(last) == 1:
        return first[0], last[0]
    if len(whole) == len(first + last) == 1:
        # Beside Vorname, Name is the last name. Beside Apellido, Nombre is the first.
        part, rest = (first + last)[0], whole[0]
        repeats = all(row[part].text in row[rest].text for row in table.body)
        return (rest,) if repeats else (part, rest) if first else (rest, part)
    columns = whole or first + last or found[Holds.NICKNAME][:1]
    if len(columns) > 1:
        found_twice = f"Columns {columns[0]} and {columns[1]} could both hold the players' names."
        raise problems.fatal(f"{found_twice} Keep one, or give the other another heading.", table.header[columns[1]])
    if not columns:
        raise problems.fatal("It names no players. Put one in each row below the header.")
    return (columns[0],)


def _holds(heading: str) -> Holds | None:
    if len(heading) > 200 or EMAIL.search(heading):
        return None
    # A remark in brackets is left out, unless it says which part of the name is meant.
    heading = re.sub(r"(?i)\((?!(?:first|last)\)).*", "", heading).replace("#", " number")
    heading = re.sub(r"(?i)^name \((first|last)\)", r"\1", heading)
    for form in (heading, in_english(heading)):
        words = " ".join(word for word in plain_words(form) if word not in _FILLERS)
        if holds := next((holds for holds, pattern in _FORMS.items() if pattern.fullmatch(words)), None):
            return holds
    return Holds.OTHER if describes_a_player(heading) else None
