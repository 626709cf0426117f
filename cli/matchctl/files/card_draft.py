"""A card set as written, in either format: still text, with the place of every value."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches

from match_domain.engine.errors import quoted
from matchctl.files.card_fields import CardField
from matchctl.files.problems import WHOLE_FILE, Cell, Problems
from matchctl.files.tables import keyword

# Room for an author's own remarks, and for the text that an export adds.
REMARKS = ("card_text", "note", "notes", "comment", "comments", "remark", "remarks")


@dataclass
class CardDraft:
    start: Cell
    # By column. An empty cell is there too, as the place for a problem about what is missing.
    values: dict[str, Cell] = field(default_factory=dict)


@dataclass
class DeckDraft:
    name: Cell
    # For "cards" and "sideboard": each card's name and count.
    lines: dict[str, list[tuple[Cell, Cell]]] = field(default_factory=lambda: {"cards": [], "sideboard": []})


@dataclass
class SetDraft:
    name: Cell = WHOLE_FILE
    cards: list[CardDraft] = field(default_factory=list)
    decks: list[DeckDraft] = field(default_factory=list)


def column_named(heading: Cell, fields: Mapping[str, CardField], problems: Problems, way_out: str) -> str | None:
    """The column that a heading means.

    A misspelt heading is reported and then read as meant, so that one slip does not fault every card.
    """
    by_letters = {column.replace("_", ""): column for column in fields}
    letters = keyword(heading.text).replace("_", "")
    if letters in by_letters:
        return by_letters[letters]
    meant = [by_letters[close] for close in get_close_matches(letters[:100], by_letters, n=1, cutoff=0.75)]
    hint = f"Did you mean {meant[0]!r}?" if meant else f"{way_out} A card has: {', '.join(fields)}."
    problems.add(f"A card has no {quoted(heading.text)}. {hint}", heading)
    return meant[0] if meant else None
