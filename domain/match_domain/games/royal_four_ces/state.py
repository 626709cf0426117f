"""The table, and how each event changes it."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from google.protobuf.message import Message

from match_api.cards.v1.playing_card_pb2 import Rank, Suit
from match_api.royal_four_ces.v1 import royal_four_ces_pb2 as pb
from match_domain.engine.game import other
from match_domain.engine.pile import Pile
from match_domain.engine.playing_cards import JACK, KING, PACK, QUEEN, TEN, Card, card_if_shown, card_of
from match_domain.games.royal_four_ces.board import Board

ROYALS = (TEN, JACK, QUEEN, KING)
STARTING_HP = {TEN: 1, JACK: 2, QUEEN: 3, KING: 4}
HIGH_ACE = 14


class Phase(Enum):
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


@dataclass(slots=True)
class Strike:
    striker: Rank.ValueType
    pledged: list[str] = field(default_factory=list)
    standing_roll: int | None = None
    standing_seat: int = 0
    aimed_at: str = ""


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

    def apply(self, event: Message) -> None:
        match event:
            case pb.CardMoved():
                self.grid[event.target] = self.grid.pop(event.origin)
                self.actions_left -= not event.after_clash
            case pb.CardsDrawn():
                side = self.sides[event.seat]
                side.deck.give_several(side.hand, event.count, [card_of(card) for card in event.cards])
            case pb.TurnBegan():
                self.phase, self.active, self.turn = Phase.TURN, event.seat, event.turn
                self.actions_left, self.refreshed, self.struck = 0, False, set()
            case pb.FieldDieRolled():
                self.actions_left = event.roll
            case pb.CardPlaced() | pb.CardAdded():
                card = card_if_shown(event.card)
                self.sides[event.seat].hand.take(card)
                self.grid[event.space] = Unit(event.seat, card)
                self.actions_left -= isinstance(event, pb.CardAdded)
            case pb.FieldClash():
                self._turn_up(event.attacker.space, card_of(event.attacker.card)).attacked_in_turn = self.turn
                self._turn_up(event.defender.space, card_of(event.defender.card))
                self.actions_left -= 1
            case pb.CardWounded():
                self._turn_up(event.space, card_of(event.card))
                self.sides[event.seat].markers[event.card.rank] = event.hp
            case pb.CardFell():
                self._fall(event.space, card_of(event.card))
            case pb.ZoneLocked():
                self.locked.add(event.space)
            case pb.ZoneReopened():
                self.locked.remove(event.space)
            case pb.HandRefreshed():
                self.refreshed = True
                for discarded in event.cards:
                    self._discard(event.seat, card_of(discarded))
            case pb.DeckRestocked():
                self.sides[event.seat].discards.give_all(self.sides[event.seat].deck)
            case pb.HandOverLimit():
                self.phase = Phase.DISCARDING
            case pb.CardDiscarded():
                self._discard(event.seat, card_of(event.card))
            case pb.FirstChooserDecided() | pb.FirstPlayerDecided():
                self.active = event.seat
            case pb.SuitChosen():
                self.sides[event.seat].suit = event.suit
                self.active = other(event.seat)
            case pb.RoyalsDealt():
                self._deal_royals()
            case _:
                self._apply_to_strike(event)

    def _apply_to_strike(self, event: Message) -> None:
        match event:
            case pb.GridStrikeDeclared():
                self.phase, self.strike = Phase.PLEDGING, Strike(event.striker)
            case pb.CardPledged():
                self.strike.pledged.append(event.space)
            case pb.StrikePaid():
                self.strike = Strike(event.striker)
                self.struck.add(event.striker)
                for term in event.terms:
                    if term.space:
                        self._fall(term.space, card_of(term.card))
                    else:
                        self._discard(event.seat, card_of(term.card))
            case pb.RangeStrikeRolled():
                self.phase = Phase.COUNTERING
                self.strike.standing_roll, self.strike.standing_seat = event.roll, event.seat
            case pb.CounterRolled():
                self._discard(event.seat, card_of(event.card))
                if event.stands:
                    self.strike.standing_roll, self.strike.standing_seat = event.roll, event.seat
            case pb.StrikeSettled():
                self.phase = Phase.AIMING if event.hits else Phase.TURN
            case pb.StrikeAimed():
                self.phase, self.strike.aimed_at = Phase.SPREADING, event.space
            case pb.StrikeLanded():
                self.phase = Phase.TURN

    def _deal_royals(self) -> None:
        self.phase, self.active = Phase.PLACING, 0
        for seat, side in self.sides.items():
            lent = self.sides[other(seat)].suit
            for card in PACK:
                if card.rank in ROYALS and card.suit != lent:
                    (side.hand if card.suit == side.suit else side.deck).add(card)

    def _turn_up(self, space: str, card: Card) -> Unit:
        unit = self.grid[space]
        unit.card, unit.face_up = card, True
        return unit

    def _discard(self, seat: int, card: Card) -> None:
        self.sides[seat].hand.give(self.sides[seat].discards, card)

    def _fall(self, space: str, card: Card) -> None:
        side = self.sides[self.grid.pop(space).seat]
        side.discards.add(card)
        if card.rank in ROYALS:
            side.markers[card.rank] = 0
