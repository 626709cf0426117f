"""The things that lie on the table."""

from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple, Self

from match_api.rex.v1 import rex_pb2 as pb
from match_domain.engine.copying import shallow_copy
from match_domain.engine.pile import Pile

WEAPON, ARMOUR = pb.SLOT_WEAPON, pb.SLOT_ARMOUR


class Fighter(NamedTuple):
    """A seat, or a monster by its number."""

    seat: int = 0
    monster: int = 0

    @property
    def shown(self) -> pb.Fighter:
        return _shown(self)


@cache
def _shown(fighter: Fighter) -> pb.Fighter:
    return pb.Fighter(seat=fighter.seat, monster=fighter.monster)


def fighter_of(message: pb.Fighter) -> Fighter:
    return Fighter(message.seat, message.monster)


@dataclass(slots=True)
class Deck:
    cards: Pile[str]
    used: Pile[str] = field(default_factory=Pile)

    def copy(self) -> Self:
        copy = shallow_copy(self)
        copy.cards = self.cards.copy()
        copy.used = self.used.copy()
        return copy


@dataclass(slots=True)
class Gear:
    card: str
    upgrades: list[str] = field(default_factory=list)

    def copy(self) -> Self:
        copy = shallow_copy(self)
        copy.upgrades = self.upgrades.copy()
        return copy


@dataclass(slots=True)
class Curse:
    card: str
    turns_left: int


@dataclass(slots=True)
class Mat:
    hp: int
    gold: int = 0
    hand: Pile[str] = field(default_factory=Pile)
    gear: dict[pb.Slot.ValueType, Gear] = field(default_factory=dict)
    curses: list[Curse] = field(default_factory=list)

    def copy(self) -> Self:
        copy = shallow_copy(self)
        copy.hand = self.hand.copy()
        copy.gear = {slot: gear.copy() for slot, gear in self.gear.items()}
        copy.curses = [shallow_copy(curse) for curse in self.curses]
        return copy


@dataclass(slots=True)
class Monster:
    card: str
    owner: int
    hp: int


@dataclass(slots=True)
class Side:
    """One fighter's part in an exchange."""

    stance: pb.Stance.ValueType
    attack_change: int = 0
    ward: int = 0


@dataclass(slots=True)
class Exchange:
    # The seat in turn, then its opponent.
    sides: dict[Fighter, Side] = field(default_factory=dict)
    # The seats whose chance to cast has not yet passed, in order.
    casters: list[int] = field(default_factory=list)
    spell_cast: bool = False

    def copy(self) -> Self:
        copy = shallow_copy(self)
        copy.casters = self.casters.copy()
        copy.sides = {fighter: shallow_copy(side) for fighter, side in self.sides.items()}
        return copy


class Offer(NamedTuple):
    """One side of a trade. It is empty for a viewer who has no part in the trade."""

    gold: int = 0
    cards: tuple[str, ...] = ()
    promise: str = ""


@dataclass(slots=True)
class Trade:
    seat: int = 0
    partner: int = 0
    offers: dict[int, Offer] = field(default_factory=dict)
    # For the side that is being put together: the steps through the hand so far, and the cards taken.
    steps: int = 0
    chosen: list[str] = field(default_factory=list)

    @property
    def speaker(self) -> int:
        """Whose word it is, as a trade goes from offer to reply to confirmation (RX13)."""
        return self.partner if len(self.offers) == 1 else self.seat

    def other(self, seat: int) -> int:
        return self.partner if seat == self.seat else self.seat

    def copy(self) -> Self:
        copy = shallow_copy(self)
        copy.offers = self.offers.copy()
        copy.chosen = self.chosen.copy()
        return copy


@dataclass(slots=True)
class Auction:
    waiting: list[str] = field(default_factory=list)
    # The card being bid on, or the upgrade that `buyer` has yet to place.
    lot: str = ""
    buyer: int = 0
    # Each seat's latest bid.
    stakes: dict[int, int] = field(default_factory=dict)
    # What each seat has paid for the lot, over all its bids.
    paid: dict[int, int] = field(default_factory=dict)
    # The seats that must all pass for the bidding to end, in order.
    bidders: list[int] = field(default_factory=list)

    @property
    def high_bid(self) -> int:
        return max(self.stakes.values(), default=0)

    @property
    def high_bidder(self) -> int:
        return max(self.stakes, key=self.stakes.__getitem__, default=0)

    def outbid_gold(self) -> dict[int, int]:
        """What each seat has paid for bids other than the high bid, if anything."""
        lost = {seat: gold - self.high_bid * (seat == self.high_bidder) for seat, gold in self.paid.items()}
        return {seat: gold for seat, gold in lost.items() if gold}

    def copy(self) -> Self:
        copy = shallow_copy(self)
        copy.waiting = self.waiting.copy()
        copy.stakes = self.stakes.copy()
        copy.paid = self.paid.copy()
        copy.bidders = self.bidders.copy()
        return copy
