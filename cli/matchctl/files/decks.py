"""A player's deck as a plain list."""

import re
from pathlib import Path
from typing import Any, NamedTuple

from match_api.cards.v1.deck_pb2 import Copies, Deck
from match_domain.engine.decks import MAX_DECK, deck_problems
from match_domain.engine.errors import bad_request, did_you_mean, quoted
from match_domain.engine.spec import GameSpec
from match_domain.engine.text import clean
from matchctl.files.card_names import CardNames
from matchctl.files.problems import WHOLE_FILE, Cell, Problems
from matchctl.files.tables import keyword
from matchctl.files.text import read_text

MAX_DECK_BYTES = 100_000
_MAX_LINE = 200
_COUNT, _TIMES = r"(?P<count>\d{1,9})(?:[.,]00?)?", "[x\N{MULTIPLICATION SIGN}*]"
# The plainest first. Commas and semicolons come from a list that was kept in a spreadsheet.
_FORMS = [
    re.compile(form, re.IGNORECASE)
    for form in (
        rf"{_COUNT} ?{_TIMES} (?P<name>.+)",
        rf"{_COUNT}(?: ?[,;:] ?| - | )(?P<name>.+)",
        rf"(?P<name>.+?) \(?{_TIMES} ?{_COUNT}\)?",
        rf"(?P<name>.+?) ?\({_COUNT}\)",
        rf"(?P<name>.+?)(?: ?[,;:] ?| - | ){_COUNT}{_TIMES}?",
        rf"{_COUNT}{_TIMES}(?P<name>.+)",
    )
]
_COMMENT = re.compile(r"(?:^| )(?:#|//)")
_BULLET = re.compile(r"^[-*\N{BULLET}\N{EN DASH}] ")
_SIDE_MARK = re.compile(r"^SB: ?", re.IGNORECASE)
_HEADING = re.compile(
    r"(?:(side_?board|side(?:_deck)?|sb)|main(?:_?deck|_?board)?|deck(?:_?list)?)(?:_\d+(?:_cards)?)?"
)
_COLUMN_WORDS = {"count", "copies", "qty", "quantity", "amount", "card", "name"}


class _Line(NamedTuple):
    number: int
    card: str
    # None where the line gives only a name.
    copies: int | None
    sideboard: bool


def read_deck(path: Path, spec: GameSpec, card_set: Any) -> Deck:
    if spec.decks is None:
        raise bad_request(f"Players bring no deck to {spec.title}. Leave out --deck.")
    problems = Problems(path, f"a deck for {spec.title}", spec.decks.rule)
    names = CardNames(card_set)
    lines = _lines(read_text(path, "a deck list", MAX_DECK_BYTES, save_as="plain text"), names, problems)
    if not lines:
        raise problems.fatal("It lists no cards. Write one on each line, such as: 3 Name")
    if len(lines) > MAX_DECK:
        raise problems.fatal(f"A deck with its sideboard has at most {MAX_DECK} cards, not {len(lines):,} lines.")
    known = []
    for line in _without_title(lines, names):
        if line.card not in names.order:
            hint = did_you_mean(line.card, [*names.order, "Sideboard"]) or " If this is a remark, put # before it."
            problems.add(f"The card set has no card {quoted(line.card)}.{hint}", Cell("", line.number))
        elif line.copies is not None and not 1 <= line.copies <= MAX_DECK:
            problems.add(f"A line has 1 to {MAX_DECK} copies, not {line.copies:,}.", Cell("", line.number))
        else:
            known.append(line)
    # Sizes are judged only once every line is understood, since they would be wrong until then.
    problems.refuse()
    cards, sideboard = (
        names.in_order(Copies(card=line.card, count=line.copies or 1) for line in known if line.sideboard == side)
        for side in (False, True)
    )
    deck = Deck(cards=cards, sideboard=sideboard)
    first = {(line.card, line.sideboard): Cell("", line.number) for line in reversed(known)}
    places = [first[line.card, False] for line in cards] + [first[line.card, True] for line in sideboard]
    for problem in deck_problems(spec, card_set, deck):
        problems.add(problem.message, WHOLE_FILE if problem.row is None else places[problem.row])
    problems.refuse()
    return deck


def _lines(text: str, names: CardNames, problems: Problems) -> list[_Line]:
    lines: list[_Line] = []
    sideboard, doubt = False, 0
    for number, written in enumerate(text.split("\n"), 1):
        whole, marked = _SIDE_MARK.subn("", _BULLET.sub("", clean(written)[:_MAX_LINE].strip(",; ")))
        bare = _COMMENT.split(whole)[0].strip(",; ")
        # A name may hold what looks like a comment, so the whole line is tried first.
        if readings := _readings(whole, names) or _readings(bare, names):
            if len(readings) > 1:
                choices = " or ".join(quoted(f"{copies or 1}x {card}") for card, copies in readings)
                problems.add(f"This line can be read in two ways. Write {choices}.", Cell("", number))
            lines.append(_Line(number, *readings[0], sideboard or bool(marked)))
        elif heading := _HEADING.fullmatch(keyword(bare or whole) or "sb" * marked):
            sideboard = bool(heading[1])
        elif not bare and "sideboard" in keyword(whole).replace("_", "") and not sideboard:
            doubt = doubt or number
        elif keyword(bare) and not _is_caption(bare):
            found = next(filter(None, (form.fullmatch(bare) for form in _FORMS)), None)
            card, copies = (found["name"], int(found["count"])) if found else (bare, None)
            lines.append(_Line(number, card, copies, sideboard))
    if doubt and not any(line.sideboard for line in lines) and lines and lines[0].number < doubt < lines[-1].number:
        advice = "If the sideboard starts here, write only: Sideboard. If not, take the word out of the comment."
        problems.add(f"This comment may be a heading. {advice}", Cell("", doubt))
    return lines


def _readings(text: str, names: CardNames) -> list[tuple[str, int | None]]:
    """Each card and count that the text can mean. "3 Wishes" is one card if the set has one of that name."""
    splits: list[tuple[str, int | None]] = [(text, None)]
    for spelling in dict.fromkeys((text, re.sub(r'"(\d+)"', r"\1", text))):
        splits += [(found["name"], int(found["count"])) for form in _FORMS if (found := form.fullmatch(spelling))]
    cards = ((names.find(name) or names.find(name.strip('"').replace('""', '"')), copies) for name, copies in splits)
    return list(dict.fromkeys((card, copies) for card, copies in cards if card))


def _is_caption(text: str) -> bool:
    """A player's own grouping, such as "Attacks:", or a spreadsheet's header. A misspelt sideboard is neither."""
    if set(keyword(text).split("_")) <= _COLUMN_WORDS:
        return True
    return text.endswith(":") and not text[0].isdigit() and not did_you_mean(text, ["sideboard", "side"])


def _without_title(lines: list[_Line], names: CardNames) -> list[_Line]:
    """A first line is a title only if it cannot be a mistyped card: it has no count, and all the others have."""
    first, *rest = lines
    if first.copies is None and rest and all(line.copies is not None or line.card not in names.order for line in rest):
        return lines if did_you_mean(first.card, names.order) else rest
    return lines
