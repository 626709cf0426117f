"""The table as it stands, in full or as one viewer knows it. Only events.py changes it."""

from dataclasses import dataclass, field
from enum import auto
from typing import NamedTuple, Self

from match_api.cards.v1.playing_card_pb2 import Rank, Suit
from match_api.four789.v1 import four789_pb2 as pb
from match_domain.engine.copying import shallow_copy
from match_domain.engine.pile import Pile
from match_domain.engine.playing_cards import ACE, KING, PACK, SUITS, TEN, Card
from match_domain.engine.questions import GamePhase
from match_domain.games.four789.lanes import LANES
from match_domain.games.four789.versions import Version

ROYALS, SEVENS = 1, 2
SIX, SEVEN, EIGHT, NINE = Rank.RANK_SIX, Rank.RANK_SEVEN, Rank.RANK_EIGHT, Rank.RANK_NINE
CLUBS, DIAMONDS, HEARTS, SPADES = SUITS


class Phase(GamePhase):
    MUSTER = auto()
    REINFORCE = auto()
    DECLARE = auto()
    # Nobody is asked anything.
    BETWEEN_DEALS = auto()
    DEAL = auto()
    AFTERMATH = auto()
    STORM = auto()
    ADVANCE = auto()
    CHARGE = auto()


class HouseRules(NamedTuple):
    depth: int
    sevens_per_turn: int
    any_range: bool
    max_turns: int


@dataclass(slots=True)
class Engagement:
    target: pb.Target.ValueType
    battlements: list[str]
    cells: list[str]

    @property
    def shown(self) -> pb.Engagement:
        return pb.Engagement(target=self.target, battlements=self.battlements, cells=self.cells)

    def copy(self) -> Self:
        copy = shallow_copy(self)
        copy.battlements = self.battlements.copy()
        copy.cells = self.cells.copy()
        return copy


@dataclass(slots=True)
class Side:
    supply: Pile[Card]
    lost: Pile[Card] = field(default_factory=Pile)
    commander: Card | None = None
    # While this is set, the commander has no effect (SV24).
    commander_waits: bool = False
    spies: list[Card] = field(default_factory=list)
    redraws: int = 0
    # The present engagement: how many cards in all, those held, and those that count though they went back (SV19).
    due: int = 0
    dealt: list[Card] = field(default_factory=list)
    returned: list[Card] = field(default_factory=list)

    @property
    def counted(self) -> list[Card]:
        return self.returned + self.dealt

    @property
    def still_due(self) -> int:
        return self.due - len(self.dealt) - len(self.returned)

    def has(self, suit: Suit.ValueType) -> bool:
        """Whether its commander or a spy gives it this suit's effect (SV27, SV28)."""
        if self.commander and self.commander.suit == suit and not self.commander_waits:
            return True
        return bool(self.spies) and any(spy.suit == suit for spy in self.spies)

    def copy(self) -> Self:
        copy = shallow_copy(self)
        copy.supply = self.supply.copy()
        copy.lost = self.lost.copy()
        copy.spies = self.spies.copy()
        copy.dealt = self.dealt.copy()
        copy.returned = self.returned.copy()
        return copy


def _ranks(lowest: int, highest: int) -> Pile[Card]:
    return Pile([card for card in PACK if lowest <= card.rank <= highest])


@dataclass(slots=True)
class State:
    rules: HouseRules
    version: Version
    sides: dict[int, Side] = field(
        default_factory=lambda: {ROYALS: Side(_ranks(TEN, KING)), SEVENS: Side(_ranks(SEVEN, NINE))}
    )
    deck: Pile[Card] = field(default_factory=lambda: _ranks(ACE, SIX))
    discards: Pile[Card] = field(default_factory=Pile)
    units: dict[str, Card] = field(default_factory=dict)
    # Face down, and still in the supply. None for a viewer who has not seen the card.
    mustered: dict[str, Card | None] = field(default_factory=dict)
    # Each battlement from the bottom up.
    wall: dict[str, list[Card]] = field(default_factory=lambda: {lane: [] for lane in LANES})
    destroyed: set[str] = field(default_factory=set)
    nines_allowed: bool = False

    # Of this turn.
    turn: int = 0
    reinforced: int = 0
    revealed: list[str] = field(default_factory=list)
    taunted: bool = False
    engagements: list[Engagement] = field(default_factory=list)
    fought: set[str] = field(default_factory=set)
    held: set[str] = field(default_factory=set)
    damaged: set[str] = field(default_factory=set)
    # The battlements that a draw keeps from damage (SV18).
    spared: set[str] = field(default_factory=set)
    moved: set[str] = field(default_factory=set)

    # Of this phase.
    phase: Phase = Phase.MUSTER
    last_caller: int = ROYALS
    drawn: bool = False
    losses: list[Card] = field(default_factory=list)
    # The offers that a seat has taken up or turned down.
    closed: set[tuple[int, pb.Offer.ValueType]] = field(default_factory=set)

    @property
    def manned(self) -> list[str]:
        return [lane for lane, stack in self.wall.items() if stack]

    @property
    def slain_kings(self) -> list[Card]:
        return [card for card in self.sides[ROYALS].lost.known if card.rank == KING]

    def copy(self) -> Self:
        copy = shallow_copy(self)
        copy.deck = self.deck.copy()
        copy.discards = self.discards.copy()
        copy.units = self.units.copy()
        copy.mustered = self.mustered.copy()
        copy.destroyed = self.destroyed.copy()
        copy.revealed = self.revealed.copy()
        copy.fought = self.fought.copy()
        copy.held = self.held.copy()
        copy.damaged = self.damaged.copy()
        copy.spared = self.spared.copy()
        copy.moved = self.moved.copy()
        copy.losses = self.losses.copy()
        copy.closed = self.closed.copy()
        copy.sides = {seat: side.copy() for seat, side in self.sides.items()}
        copy.wall = {lane: stack.copy() for lane, stack in self.wall.items()}
        copy.engagements = [engagement.copy() for engagement in self.engagements]
        return copy
