"""The table as it stands, in full or as one viewer knows it. Only events.py changes it."""

from dataclasses import dataclass, field
from enum import auto
from typing import NamedTuple, Self

from match_api.cards.v1.playing_card_pb2 import Rank, Suit
from match_domain.engine.copying import shallow_copy
from match_domain.engine.pile import Pile
from match_domain.engine.playing_cards import JACK, KING, PACK, QUEEN, TEN, Card
from match_domain.engine.questions import GamePhase
from match_domain.games.royal_four_ces.board import Board

ROYALS = (TEN, JACK, QUEEN, KING)
STARTING_HP = {TEN: 1, JACK: 2, QUEEN: 3, KING: 4}
HIGH_ACE = 14


class Phase(GamePhase):
    SUITS = auto()
    PLACING = auto()
    TURN = auto()
    PLEDGING = auto()
    COUNTERING = auto()
    AIMING = auto()
    SPREADING = auto()
    DISCARDING = auto()


class HouseRules(NamedTuple):
    one_clash_a_card: bool
    lock_lifts: bool
    max_turns: int


@dataclass(slots=True)
class Unit:
    """A card on the grid. `card` is None for a viewer who has not seen it."""

    seat: int
    card: Card | None
    face_up: bool = False
    attacked_in_turn: int = 0

    @property
    def known(self) -> Card:
        """The card, where the rules may count on knowing it: in the full state, and for its owner."""
        assert self.card is not None
        return self.card


@dataclass(slots=True)
class Side:
    deck: Pile[Card] = field(default_factory=lambda: Pile(card for card in PACK if card.rank < TEN))
    hand: Pile[Card] = field(default_factory=Pile)
    discards: Pile[Card] = field(default_factory=Pile)
    suit: Suit.ValueType = Suit.SUIT_UNSPECIFIED
    markers: dict[Rank.ValueType, int] = field(default_factory=STARTING_HP.copy)

    def hp(self, card: Card) -> int:
        return self.markers.get(card.rank, 1)

    def copy(self) -> Self:
        copy = shallow_copy(self)
        copy.deck = self.deck.copy()
        copy.hand = self.hand.copy()
        copy.discards = self.discards.copy()
        copy.markers = self.markers.copy()
        return copy


@dataclass(slots=True)
class Strike:
    striker: Rank.ValueType
    pledged: list[str] = field(default_factory=list)
    standing_roll: int | None = None
    standing_seat: int = 0
    aimed_at: str = ""

    def copy(self) -> Self:
        copy = shallow_copy(self)
        copy.pledged = self.pledged.copy()
        return copy


@dataclass(slots=True)
class State:
    board: Board
    rules: HouseRules
    sides: dict[int, Side] = field(default_factory=lambda: {1: Side(), 2: Side()})
    grid: dict[str, Unit] = field(default_factory=dict)
    locked: set[str] = field(default_factory=set)
    phase: Phase = Phase.SUITS
    # Whose turn it is, or during setup who chooses a suit.
    active: int = 0
    turn: int = 0
    actions_left: int = 0
    refreshed: bool = False
    struck: set[Rank.ValueType] = field(default_factory=set)
    # Means something from PLEDGING to SPREADING only.
    strike: Strike = field(default_factory=lambda: Strike(TEN))

    def empty_marks(self, seat: int) -> list[str]:
        return [space for space in self.board.marks[seat] if space not in self.grid]

    def zones_locked_by(self, seat: int) -> int:
        return sum(self.board.zones[space].owner != seat for space in self.locked)

    def copy(self) -> Self:
        copy = shallow_copy(self)
        copy.locked = self.locked.copy()
        copy.struck = self.struck.copy()
        copy.strike = self.strike.copy()
        copy.sides = {seat: side.copy() for seat, side in self.sides.items()}
        copy.grid = {space: shallow_copy(unit) for space, unit in self.grid.items()}
        return copy
