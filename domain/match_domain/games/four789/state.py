"""The table, and how each event changes it."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from google.protobuf.message import Message

from match_api.cards.v1.playing_card_pb2 import Rank, Suit
from match_api.four789.v1 import four789_pb2 as pb
from match_domain.engine.pile import Pile
from match_domain.engine.playing_cards import ACE, KING, PACK, SUITS, TEN, Card, card_if_shown, card_of
from match_domain.games.four789.lanes import LANES, lane_of

ROYALS, SEVENS = 1, 2
SIX, SEVEN, EIGHT, NINE = Rank.RANK_SIX, Rank.RANK_SEVEN, Rank.RANK_EIGHT, Rank.RANK_NINE
CLUBS, DIAMONDS, HEARTS, SPADES = SUITS


class Phase(Enum):
    MUSTER = auto()
    REINFORCE = auto()
    DECLARE = auto()
    # Before the next deal. Nobody is asked anything.
    LULL = auto()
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


@dataclass(slots=True)
class Side:
    supply: Pile[Card]
    lost: Pile[Card] = field(default_factory=Pile)
    commander: Card | None = None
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
        """SV27, SV28: whether its commander or a spy gives it this suit's effect."""
        if self.commander and self.commander.suit == suit:
            return True
        return bool(self.spies) and any(spy.suit == suit for spy in self.spies)


def _ranks(lowest: int, highest: int) -> Pile[Card]:
    return Pile(card for card in PACK if lowest <= card.rank <= highest)


@dataclass(slots=True)
class State:
    rules: HouseRules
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

    def apply(self, event: Message) -> None:
        match event:
            case pb.CardsCalled():
                self.last_caller = event.seat
            case pb.CardsDealt():
                for card in map(card_of, event.cards):
                    self.deck.take(card)
                    self.sides[event.seat].dealt.append(card)
            case pb.UnitMoved():
                self.units[event.target] = self.units.pop(event.origin)
                self.moved.add(event.target)
            case pb.UnitMustered():
                self.mustered[event.cell] = card_if_shown(event.card)
            case pb.EngagementDeclared():
                self._declare(event.engagement)
            case pb.EngagementBegan():
                self._enter(Phase.DEAL)
                self.sides[ROYALS].due, self.sides[SEVENS].due = event.royals_due, event.sevens_due
            case pb.EngagementDecided():
                self._enter(Phase.AFTERMATH)
                self.drawn = not event.winner
                self.fought.update(self.engagements[0].cells)
                if self.drawn:
                    self.held.update(self.engagements[0].cells)
            case pb.UnitFell():
                self._fall(event.cell, event.returns)
            case pb.EngagementEnded() | pb.EngagementAbandoned():
                self._clear_deal()
                del self.engagements[0]
            case pb.TurnBegan():
                self._begin_turn(event.turn)
            case pb.MusterEnded():
                self._enter(Phase.REINFORCE)
            case pb.BattlementReinforced():
                self.sides[SEVENS].supply.take(card_of(event.card))
                self.wall[event.battlement].append(card_of(event.card))
                self.reinforced += 1
            case pb.UnitsRevealed():
                self._reveal(event)
            case pb.WallStormed():
                self._enter(Phase.STORM)
            case pb.AdvanceBegan():
                self._enter(Phase.ADVANCE)
            case pb.WallCharged():
                self._enter(Phase.CHARGE)
            case _:
                self._apply_rarer(event)

    def _apply_rarer(self, event: Message) -> None:
        match event:
            case pb.OfferDeclined():
                self.closed.add((event.seat, event.offer))
            case pb.BattlementDamaged():
                self._lose(SEVENS, self.wall[event.battlement].pop())
                self.damaged.add(event.battlement)
                if event.destroyed:
                    self.destroyed.add(event.battlement)
            case pb.DeckRestocked():
                self.discards.give_all(self.deck)
            case pb.DealtCardsReturned():
                for side in self.sides.values():
                    Pile(side.dealt).give_all(self.deck)
                    side.returned, side.dealt = side.counted, []
            case pb.CardDiscarded():
                self._discard(self.sides[event.seat], card_of(event.card))
            case pb.SmokescreenFired():
                self._recruit(SEVENS, card_of(event.card))
                self._withdraw(event.battlement)
                self._clear_deal()
            case pb.SpyKept():
                self._recruit(ROYALS, card_of(event.card))
                self.closed.add((ROYALS, pb.OFFER_SPY))
            case pb.CommanderAppointed():
                self._appoint(event.seat, card_of(event.card), event.appointment)
            case pb.NinesAllowed():
                self.nines_allowed = True
            case pb.TauntIssued():
                self.taunted = True

    def _enter(self, phase: Phase) -> None:
        self.phase, self.last_caller, self.drawn = phase, ROYALS, False
        self.losses, self.closed = [], set()

    def _begin_turn(self, turn: int) -> None:
        self._enter(Phase.MUSTER)
        self.turn, self.reinforced, self.revealed, self.taunted = turn, 0, [], False
        self.fought, self.held, self.damaged, self.moved = set(), set(), set(), set()
        for side in self.sides.values():
            side.redraws = 0

    def _reveal(self, event: pb.UnitsRevealed) -> None:
        self._enter(Phase.DECLARE)
        self.mustered = {}
        for unit in event.units:
            self.units[unit.cell] = card_of(unit.card)
            self.sides[ROYALS].supply.take(card_of(unit.card))
            self.revealed.append(unit.cell)

    def _declare(self, new: pb.Engagement) -> None:
        for earlier in self.engagements:
            earlier.battlements = [lane for lane in earlier.battlements if lane not in new.battlements]
        self.engagements.append(Engagement(new.target, list(new.battlements), list(new.cells)))

    def _withdraw(self, battlement: str) -> None:
        for engagement in self.engagements:
            engagement.battlements = [lane for lane in engagement.battlements if lane != battlement]
            engagement.cells = [cell for cell in engagement.cells if lane_of(cell) != battlement]

    def _clear_deal(self) -> None:
        self._enter(Phase.LULL)
        for side in self.sides.values():
            for card in side.dealt:
                self.discards.add(card)
            side.due, side.dealt, side.returned = 0, [], []

    def _discard(self, side: Side, card: Card) -> None:
        side.redraws += 1
        if card in side.returned:
            side.returned.remove(card)
        else:
            side.dealt.remove(card)
            self.discards.add(card)

    def _recruit(self, seat: int, spy: Card) -> None:
        self.sides[seat].dealt.remove(spy)
        self.sides[seat].spies.append(spy)

    def _fall(self, cell: str, returns: bool) -> None:
        card = self.units.pop(cell)
        if returns:
            self.sides[ROYALS].supply.add(card)
        else:
            self._lose(ROYALS, card)

    def _lose(self, seat: int, card: Card) -> None:
        self.sides[seat].lost.add(card)
        self.losses.append(card)

    def _appoint(self, seat: int, card: Card, appointment: pb.Appointment.ValueType) -> None:
        side = self.sides[seat]
        former, side.commander = side.commander, card
        if appointment != pb.APPOINTMENT_AFTER_LOSS:
            side.supply.take(card)
            self.reinforced += appointment == pb.APPOINTMENT_DEPLOYED
            return
        self.closed.add((seat, pb.OFFER_COMMANDER))
        if seat == ROYALS or former is None:
            return
        if card in side.lost.known:
            side.lost.take(card)
            side.lost.add(former)
        for stack in self.wall.values():
            if card in stack:
                stack[stack.index(card)] = former
