"""What holds for a board or card set in any game."""

from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import Any, TypeVar

from google.protobuf import text_format
from google.protobuf.message import Message

from match_domain.engine.decks import deck_problems
from match_domain.engine.errors import quoted
from match_domain.engine.game_files import game_text
from match_domain.engine.spec import GameSpec, Problem
from match_domain.engine.text import has_control_characters

MessageT = TypeVar("MessageT", bound=Message)
IndexT = TypeVar("IndexT")

MAX_CARDS = 500
MAX_READY_DECKS = 20
MAX_CARD_NAME = 40
MAX_CARD_TEXT = 300


def house_cards(package: str, kind: type[MessageT], version: int = 1) -> MessageT:
    """A game's own card set, from the house_cards.txtpb in its package, or a later version's."""
    return kind.FromString(_house_bytes(package, kind, version))  # type: ignore[arg-type]


@cache
def _house_bytes(package: str, kind: type[Message], version: int) -> bytes:
    text = game_text(package, "house_cards", version, "txtpb")
    return text_format.Parse(text, kind()).SerializeToString()


def cached_by_card_set(index: Callable[[MessageT], IndexT]) -> Callable[[MessageT], IndexT]:
    """Caches a function that indexes a card set. Matches with equal sets share the index, so do not change it."""

    @lru_cache(maxsize=64)
    def cached(kind: type[MessageT], encoded: bytes) -> IndexT:
        return index(kind.FromString(encoded))

    return lambda card_set: cached(type(card_set), card_set.SerializeToString())  # type: ignore[arg-type]


def materials_problems(spec: GameSpec, materials: Message) -> tuple[Problem, ...]:
    # Many setups share a set, which is checked once.
    return _problems(spec, type(materials), materials.SerializeToString())  # type: ignore[arg-type]


@lru_cache(maxsize=64)
def _problems(spec: GameSpec, kind: type[Message], encoded: bytes) -> tuple[Problem, ...]:
    assert spec.materials is not None
    materials: Any = kind.FromString(encoded)
    if spec.materials.card_text is None:
        return tuple(spec.materials.check(materials))
    if len(materials.cards) > MAX_CARDS:
        return (Problem(f"A card set has at most {MAX_CARDS} cards, not {len(materials.cards)}."),)
    problems = (*_card_problems(materials), *spec.materials.check(materials))
    return problems or tuple(_ready_deck_problems(spec, materials))


def _card_problems(card_set: Any) -> Iterator[Problem]:
    if len(card_set.name) > MAX_CARD_TEXT or has_control_characters(card_set.name):
        yield Problem(f"The set's name must be one line of at most {MAX_CARD_TEXT} characters.")
    taken: set[str] = set()
    for row, card in enumerate(card_set.cards):
        if not 1 <= len(card.name) <= MAX_CARD_NAME or card.name != card.name.strip():
            yield Problem(f"A card's name has 1 to {MAX_CARD_NAME} characters, with no space around.", row, "name")
        elif card.name.casefold() in taken:
            yield Problem(f"Two cards are called {quoted(card.name)}. Rename one.", row, "name")
        taken.add(card.name.casefold())
        yield from _field_problems(card, row, "")


def _field_problems(message: Any, row: int, prefix: str) -> Iterator[Problem]:
    for field, value in message.ListFields():
        path = prefix + field.name
        if field.message_type:
            yield from _field_problems(value, row, f"{path}.")
        elif field.enum_type and value not in field.enum_type.values_by_number:
            yield Problem(f"{path} cannot be {value}.", row, path)
        elif isinstance(value, str) and (len(value) > MAX_CARD_TEXT or has_control_characters(value)):
            yield Problem(f"{path} must be one line of at most {MAX_CARD_TEXT} characters.", row, path)


def _ready_deck_problems(spec: GameSpec, card_set: Any) -> Iterator[Problem]:
    if spec.decks is None:
        return
    if len(card_set.decks) > MAX_READY_DECKS:
        yield Problem(f"A card set has at most {MAX_READY_DECKS} ready decks, not {len(card_set.decks)}.")
        return
    for deck in card_set.decks:
        if not 1 <= len(deck.name) <= MAX_CARD_NAME or has_control_characters(deck.name):
            yield Problem(f"A ready deck needs a name of 1 to {MAX_CARD_NAME} characters, not {quoted(deck.name)}.")
        for problem in deck_problems(spec, card_set, deck):
            yield Problem(f"In the deck {quoted(deck.name)}: {problem.message}")
