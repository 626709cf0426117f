"""What deck-building programs write around the counts and names of a deck list."""

import re
from collections.abc import Iterator
from enum import Enum
from xml.parsers import expat

from matchctl.files.problems import Cell, Problems
from matchctl.files.tables import Row, find_table, keyword, split_rows


class Part(Enum):
    MAIN = "Deck"
    SIDEBOARD = "Sideboard"
    # Cards that the player only thinks of playing.
    MAYBE = "Maybeboard"


_PARTS = {
    Part.MAIN: r"main(?:_?deck|_?board)?|deck(?:_?list)?",
    Part.SIDEBOARD: r"side_?board|side(?:_deck)?|sb",
    Part.MAYBE: r"maybe_?board",
}
# As a comment, one of these may well mean something else. Arena lists a companion again in the sideboard.
_PARTS_UNLESS_COMMENT = {
    Part.MAIN: "commanders?|hauptdeck|mazo|mazzo|baralho|talia",
    Part.SIDEBOARD: "r[ée]serve|reserva|banquillo",
    Part.MAYBE: "maybe|considering|wish_?list|acquire_?board|companion",
}
_FIGURE = r"(?:_\d+(?:_cards)?)?"
_GROUP = re.compile(
    "(?:pok[ée]mon|trainer|energy|creature|land|instant|sorcer(?:y|ie)|spell|artifact|enchantment|planeswalker|event"
    f"|hardware|resource|program|icebreaker|agenda|asset|upgrade|operation|barrier|code_gate|sentry|other)s?{_FIGURE}"
)
_REMARK = re.compile(
    r"total(?: cards)?\W*\d+(?: cards)?|\d+ cards(?: total| \(.*\))?|\d+ (?:influence spent|agenda points)\b.*"
    r"|cards up to .+|(?:deck(?:list)? (?:built|published) on|shared via) .+|https?://\S+",
    re.IGNORECASE,
)
_ABOUT, _FACT = ("about", "metadata"), re.compile("(?:Name|Format)[ =].+")
_PRINTING_BEFORE = re.compile(r"^(\d+x? )\[[^\]]{1,20}\] ", re.IGNORECASE)
_PRINTING_AFTER = re.compile(
    r"(?: \([A-Z\d][^()]*\)(?: [\w★-]*\d[\w★-]*)?"  # (CNF) 8
    r"| \([a-z\d]{3,5}\)(?<!\(x\d\d\))(?: [\w★-]*\d[\w★-]*)?"  # (cnf) 8
    r"| [A-Z][A-Z\d-]{1,7} [A-Z]{0,4}\d{1,4}[a-z]?(?: PH)?"  # CNF 8
    r"| \*[A-Z]{1,4}\*| \[[^\[\]]*\]| <[^<>]*>| \^[^^]*\^| ?[●○•★☆]+)$"  # A finish, a category, a tag, influence
)
_COUNT_HEADINGS = {"count", "copies", "qty", "quantity", "amount"}
_NAME_HEADINGS = {"name", "card", "card_name"}
_PART_HEADINGS = {"board", "section", "category", "categories", "sideboard"}


def part_headed(text: str, *, comment: bool = False) -> Part | None:
    """The part of a deck that a heading such as "Sideboard (15)" starts."""
    for forms in (_PARTS,) if comment else (_PARTS, _PARTS_UNLESS_COMMENT):
        for part, form in forms.items():
            if re.fullmatch(f"(?:{form}){_FIGURE}", keyword(text)):
                return part
    return None


def is_about_the_deck(text: str, above: str) -> bool:
    """A line that lists no card, such as "Trainer: 30" or "Total Cards: 60". `above` is the line before it."""
    if _FACT.fullmatch(text):
        return keyword(above) in _ABOUT or bool(_FACT.match(above))
    return keyword(text) in _ABOUT or bool(_GROUP.fullmatch(keyword(text)) or _REMARK.fullmatch(text))


def without_printing(text: str) -> Iterator[tuple[str, Part | None]]:
    """Ever shorter forms of a line such as "2 Name (SET) 8 *F*", each with the part that its marks name, if any."""
    if not re.match(r"\d+[xX]? ", text):
        return
    part = None
    if (shorter := _PRINTING_BEFORE.sub(r"\1", text)) != text:
        yield (text := shorter), part
    while found := _PRINTING_AFTER.search(text):
        text = text[: found.start()]
        marks = (part_headed(word) for word in re.findall(r"[A-Za-z]+", found[0]))
        part = part or next((mark for mark in marks if mark in (Part.SIDEBOARD, Part.MAYBE)), None)
        yield text, part


def numbered_lines(text: str, problems: Problems) -> list[tuple[int, str]]:
    """The file as the lines of a plain list, each with the number of the line that it comes from."""
    if re.match(r"\s*<(?:\?xml|Deck\b|cockatrice_deck\b)", text):
        return _from_xml(text, problems)
    return _from_table(text, problems) or list(enumerate(text.split("\n"), 1))


def _from_xml(text: str, problems: Problems) -> list[tuple[int, str]]:
    """MTGO's .dek and Cockatrice's .cod. The parser is used directly, as only it knows an element's line."""
    parser = expat.ParserCreate()
    lines: list[tuple[int, str]] = []

    def element(tag: str, values: dict[str, str]) -> None:
        found = []
        if tag == "Cards":
            part = Part.SIDEBOARD if values.get("Sideboard", "").lower() == "true" else Part.MAIN
            found = [part.value, f"{values.get('Quantity', '')}x {values.get('Name', '')}"]
        elif tag == "zone":
            found = [(part_headed(values.get("name", "")) or Part.MAYBE).value]
        elif tag == "card":
            found = [f"{values.get('number', '')}x {values.get('name', '')}"]
        lines.extend((parser.CurrentLineNumber, line) for line in found)

    def doctype(*_: object) -> None:
        # It could define entities that grow without a bound.
        raise problems.fatal("A deck in XML has no DOCTYPE. Export the deck again, as text.")

    parser.StartElementHandler, parser.StartDoctypeDeclHandler = element, doctype
    try:
        parser.Parse(text.lstrip(" "), True)
    except expat.ExpatError as error:
        found = f"The file is XML, and is damaged: {expat.ErrorString(error.code)}."
        raise problems.fatal(f"{found} Export the deck again, as text.", Cell("", error.lineno)) from None
    if not lines:
        raise problems.fatal("The file is XML, and not a deck from MTGO or Cockatrice. Export the deck as text.")
    return lines


def _from_table(text: str, problems: Problems) -> list[tuple[int, str]]:
    """A table with more columns than a count and a name. With only those, each row reads as a line does."""

    def column(row: Row, headings: set[str]) -> int:
        return next((cell.column for cell in row.cells if keyword(cell.text) in headings), 0)

    def is_header(row: Row) -> bool:
        return len(row.filled) > 2 and bool(column(row, _COUNT_HEADINGS) and column(row, _NAME_HEADINGS))

    if not any(set(keyword(line).split("_")) & _COUNT_HEADINGS for line in text.split("\n")[:10]):
        return []
    headings = _COUNT_HEADINGS | _NAME_HEADINGS
    # A stray quote is no fault in a plain list, and in a table it shows as an unknown card.
    rows = split_rows(text, Problems(problems.path, problems.what), lambda text: keyword(text) in headings)
    table = find_table([row for row in rows if row.filled], is_header)
    if table is None:
        return []
    count, name, board = (column(table.header, words) for words in (_COUNT_HEADINGS, _NAME_HEADINGS, _PART_HEADINGS))
    yes_or_no = keyword(table.header[board].text) == "sideboard"
    lines = []
    for row in table.body:
        if board:
            aside = yes_or_no and keyword(row[board].text) in ("yes", "true", "x")
            if yes_or_no and not aside and keyword(row[board].text) not in ("no", "false", "", "0"):
                problems.add("This column takes yes or no. Give the sideboard's copies a row of their own.", row[board])
            lines.append((row.line, (Part.SIDEBOARD if aside else part_headed(row[board].text) or Part.MAIN).value))
        copies, card = row[count].text, row[name].text
        lines.append((row.line, f"{copies}x {card}" if copies and card else copies or card))
    return lines
