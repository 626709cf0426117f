"""A player's deck as a plain list."""

import re
from collections.abc import Callable, Mapping
from difflib import get_close_matches
from itertools import count, takewhile
from pathlib import Path
from typing import Any, NamedTuple

from match_api.cards.v1.deck_pb2 import Copies, Deck
from match_domain.engine.decks import MAX_DECK, deck_problems
from match_domain.engine.errors import bad_request, did_you_mean, quoted
from match_domain.engine.spec import GameSpec
from match_domain.engine.text import clean
from match_domain.scenes.parts import counted
from matchctl.files.card_names import CardNames
from matchctl.files.deck_exports import Part, is_about_the_deck, numbered_lines, part_headed, without_printing
from matchctl.files.problems import WHOLE_FILE, Cell, Problems, Upload
from matchctl.files.tables import keyword, read_table_text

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
_GROUP_WITH_FIGURE = re.compile(r"[^\W\d_][^\d(:]*(?:\(\d+\)|: ?\d+|- \d+)")
# The most that MTGO and Arena put after an empty line.
_USUAL_SIDEBOARD = 15
_COLUMN_WORDS = {"count", "copies", "qty", "quantity", "amount", "card", "name"}


class _Line(NamedTuple):
    number: int
    card: str
    # None where the line gives only a name.
    copies: int | None
    part: Part

    @property
    def sideboard(self) -> bool:
        return self.part == Part.SIDEBOARD


def read_deck(
    path: Path | Upload,
    spec: GameSpec,
    card_set: Any,
    encoding: str = "",
    note: Callable[[str], None] = lambda _: None,
    options: Mapping[str, str] | None = None,
) -> Deck:
    """Read a deck list, and check it.

    `note` is told of anything that the player may have meant otherwise. `options` are the match's, if any.
    """
    if spec.decks is None:
        raise bad_request(f"Players bring no deck to {spec.title}. Leave out --deck.")
    problems = Problems(path, f"a deck for {spec.title}", spec.decks.rule)
    path, names = problems.path, CardNames(card_set)
    saved = read_table_text(problems, MAX_DECK_BYTES, encoding, "plain text")
    written = [(number, _tidied(line)) for number, line in numbered_lines(saved, problems)]
    listed = _lines(written, names, problems)
    lines = [line for line in listed if line.part != Part.MAYBE]
    if not lines:
        raise problems.fatal("It lists no cards. Write one on each line, such as: 3 Name")
    if len(lines) > MAX_DECK:
        raise problems.fatal(f"A deck with its sideboard has at most {MAX_DECK} cards, not {len(lines):,} lines.")
    known = []
    for line in _without_title(_without_groups(lines, dict(written), names), names):
        if line.card not in names.order:
            hint = did_you_mean(line.card, [*names.order, "Sideboard"]) or " If this is a remark, put # before it."
            problems.add(f"The card set has no card {quoted(line.card)}.{hint}", Cell("", line.number))
        elif line.copies is not None and not 1 <= line.copies <= MAX_DECK:
            problems.add(f"A line has 1 to {MAX_DECK} copies, not {line.copies:,}.", Cell("", line.number))
        else:
            known.append(line)
    # Sizes are judged only once every line is understood, since they would be wrong until then.
    problems.refuse()
    # Every name is the set's, so the encoding has done no harm.
    problems.doubt = ""
    if unused := [line for line in listed if line.part == Part.MAYBE]:
        note(f"{path}: left out {_cards(unused)} from line {unused[0].number} on, as no part of the deck or sideboard.")
    deck, faults = _checked(known, spec, card_set, options)
    if block := _last_block(known, dict(written)):
        after = f"the {_cards(block)} after the empty line {block[0].number - 1}"
        aside = [line._replace(part=Part.SIDEBOARD) if line in block else line for line in known]
        split, split_faults = _checked(aside, spec, card_set, options)
        if faults and not split_faults:
            note(f"{path}: took {after} as the sideboard, since the deck is legal only so.")
            return split
        note(
            f"{path}: the deck includes {after}, where some programs put the sideboard."
            " If it is one, write Sideboard on that line, or Maybeboard to leave those cards out."
        )
    for message, at in faults:
        problems.add(message, at)
    problems.refuse()
    return deck


def _checked(
    lines: list[_Line], spec: GameSpec, card_set: Any, options: Mapping[str, str] | None
) -> tuple[Deck, list[tuple[str, Cell]]]:
    """The deck, and what the game has against it."""
    names = CardNames(card_set)
    cards, sideboard = (
        names.in_order(Copies(card=line.card, count=line.copies or 1) for line in lines if line.sideboard == side)
        for side in (False, True)
    )
    deck = Deck(cards=cards, sideboard=sideboard)
    first = {(line.card, line.sideboard): Cell("", line.number) for line in reversed(lines)}
    places = [first[line.card, False] for line in cards] + [first[line.card, True] for line in sideboard]
    found = deck_problems(spec, card_set, deck, options)
    return deck, [(problem.message, WHOLE_FILE if problem.row is None else places[problem.row]) for problem in found]


def _copies(lines: list[_Line]) -> int:
    return sum(line.copies or 1 for line in lines)


def _cards(lines: list[_Line]) -> str:
    return counted(_copies(lines), "card")


def _tidied(line: str) -> str:
    """Without the empty cells and the quotes that a spreadsheet saves around it."""
    text = clean(line)[:_MAX_LINE].strip(",; ")
    in_one_cell = re.fullmatch(r'"((?:[^"]|"")+)"', text)
    return in_one_cell[1].replace('""', '"').strip() if in_one_cell and text[1].isdigit() else text


def _last_block(lines: list[_Line], written: dict[int, str]) -> list[_Line]:
    """The lines that may be a sideboard as MTGO writes it: after the list's only gap, and with no heading."""
    between = range(lines[0].number, lines[-1].number)
    empty = [number for number in between if not written.get(number, "-").strip('" ,;')]
    if not empty or empty[-1] - empty[0] >= len(empty) or any(line.sideboard for line in lines):
        return []
    block = [line for line in lines if line.number > empty[-1]]
    return block if block[0].number == empty[-1] + 1 and _copies(block) <= _USUAL_SIDEBOARD else []


def _lines(numbered: list[tuple[int, str]], names: CardNames, problems: Problems) -> list[_Line]:
    lines: list[_Line] = []
    part, doubt, bare, above = Part.MAIN, 0, "", ""
    for number, written in numbered:
        above = bare or above
        whole, marked = _SIDE_MARK.subn("", _BULLET.sub("", written))
        bare = _COMMENT.split(whole)[0].strip(",; ")
        # A name may hold what looks like a comment or a printing, so the whole line is tried first.
        forms = [(whole, None), (bare, None), *without_printing(whole), *without_printing(bare)]
        readings, own = next(((found, own) for text, own in forms if (found := _readings(text, names))), ([], None))
        if readings:
            if len(readings) > 1:
                choices = " or ".join(quoted(f"{copies or 1}x {card}") for card, copies in readings)
                problems.add(f"This line can be read in two ways. Write {choices}.", Cell("", number))
            lines.append(_Line(number, *readings[0], Part.SIDEBOARD if marked else own or part))
        elif heading := part_headed(bare or whole or "sb" * marked, comment=not bare):
            part = heading
        elif not bare and "sideboard" in keyword(whole).replace("_", "") and part != Part.SIDEBOARD:
            doubt = doubt or number
        elif keyword(bare) and not _is_caption(bare) and not is_about_the_deck(bare, above):
            text, own = forms[-1] if len(forms) > 2 else (bare, None)
            split = next(filter(None, (form.fullmatch(text) for form in _FORMS)), None)
            card, copies = (split["name"], int(split["count"])) if split else (text, None)
            lines.append(_Line(number, card, copies, Part.SIDEBOARD if marked else own or part))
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


def _without_groups(lines: list[_Line], written: dict[int, str], names: CardNames) -> list[_Line]:
    """A line such as "Action (28)" is a heading, and no mistyped card, if it counts the cards or lines below it."""

    def is_heading(line: _Line) -> bool:
        text = written[line.number].strip('"')
        if line.card in names.order or not _GROUP_WITH_FIGURE.fullmatch(text):
            return False
        numbers = takewhile(lambda number: written.get(number, "").lstrip('"')[:1].isdigit(), count(line.number + 1))
        block = set(numbers)
        below = [one for one in lines if one.number in block]
        fits = bool(below) and line.copies in (len(below), _copies(below))
        return fits and not get_close_matches(line.card.title(), [*names.order, "Sideboard", "Maybeboard"], cutoff=0.8)

    return [line for line in lines if not is_heading(line)]


def _without_title(lines: list[_Line], names: CardNames) -> list[_Line]:
    """A first line is a title only if it cannot be a mistyped card: it has no count, and all the others have."""
    first, *rest = lines
    if first.copies is None and rest and all(line.copies is not None or line.card not in names.order for line in rest):
        return lines if did_you_mean(first.card, names.order) else rest
    return lines
