"""What a game tells the rest of the product about itself."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple

from google.protobuf.message import Message

from match_api.cards.v1.deck_pb2 import Deck
from match_domain.engine.game import Game, GameSetup
from match_domain.engine.messages import shared
from match_domain.engine.options import Option

# Picks one of the legal actions, given the game as its own seat knows it.
Greedy = Callable[[Any, int, Sequence[Message], Random], Message]


class Problem(NamedTuple):
    """Something wrong with a board, card set or deck, placed so that a file reader can name the cell.

    `row` is the index of the board's row, the set's card or the deck's line. `column` is the index of the
    board's space, or the path of the card's field, such as "idea.cost". Either is None for the whole.
    """

    message: str
    row: int | None = None
    column: int | str | None = None


@dataclass(frozen=True)
class MaterialsSpec:
    """A game's board or card set.

    A card set is a message with a `name`, repeated `cards` and, if seats bring decks, repeated ready `decks`.
    A card has a `name`, and only single scalars, enums and messages of those, so that it fits a spreadsheet's row.
    """

    noun: str
    rule: str
    house: Callable[[], Message]
    check: Callable[[Any], Iterable[Problem]]
    # For a card set: what players read on a card, made from its figures and effects.
    card_text: Callable[[Any], str] | None = None


@dataclass(frozen=True)
class DeckSpec:
    """For a game whose seats bring decks: the limits beyond naming cards of the set."""

    rule: str
    check: Callable[[Any, Deck], Iterable[Problem]]
    # Where a match's options limit decks further: what they have against one deck, and against the set's own.
    check_under_options: Callable[[Any, Deck, Mapping[str, str]], Iterable[Problem]] | None = None
    check_ready_under_options: Callable[[Any, Mapping[str, str]], Iterable[Problem]] | None = None


@dataclass(frozen=True, eq=False)
class GameSpec:
    """One version of a game. A change that alters any outcome makes a new one, and the earlier ones stay."""

    id: str
    title: str
    # The default first.
    seat_counts: tuple[int, ...]
    rules_version: int
    options: tuple[Option, ...]
    game_class: Callable[[GameSetup], Game[Any]]
    view: type[Message]
    greedy: Greedy
    # The package that holds its rules.toml.
    package: str
    materials: MaterialsSpec | None = None
    decks: DeckSpec | None = None

    def owns(self, message: Message) -> bool:
        return _in_one_package(type(message), self.view)


@shared
def _in_one_package(one: type[Message], other: type[Message]) -> bool:
    return one.DESCRIPTOR.file.package == other.DESCRIPTOR.file.package
