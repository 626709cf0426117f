"""The table as it stands, in full or as one viewer knows it. Only events.py changes it."""

from dataclasses import dataclass, field
from enum import auto
from typing import NamedTuple, Self

from match_api.rex.v1 import rex_pb2 as pb
from match_domain.engine.copying import shallow_copy
from match_domain.engine.pile import Pile
from match_domain.engine.questions import GamePhase
from match_domain.games.rex.cards import AUCTION_KINDS, Catalogue
from match_domain.games.rex.pieces import Auction, Deck, Exchange, Fighter, Mat, Monster, Trade
from match_domain.games.rex.spell_count import SpellCount
from match_domain.games.rex.versions import Version


class Phase(GamePhase):
    DRAFT = auto()
    TURN = auto()
    TRADE = auto()
    SPELLS = auto()
    # The exchange is over, and the dead may curse.
    AFTERMATH = auto()
    AUCTION = auto()
    BETWEEN_ROUNDS = auto()


class HouseRules(NamedTuple):
    start_hp: int
    always_interfere: bool
    heal_between_rounds: bool
    refund_losing_bids: bool
    upgrades_to_complete: int
    pvp_delay: int
    max_pve_rounds: int
    max_turns: int


@dataclass(slots=True)
class State:
    cards: Catalogue
    version: Version
    rules: HouseRules
    mats: dict[int, Mat]
    living: list[int]
    monster_deck: Deck
    auction_deck: Deck
    pvp_round: int
    spell_count: SpellCount
    phase: Phase = Phase.DRAFT
    draft: dict[pb.Slot.ValueType, list[str]] = field(default_factory=dict)
    picks: list[tuple[int, pb.Slot.ValueType]] = field(default_factory=list)
    round: int = 0
    pvp: bool = False
    # Seats that die in the round keep their place here.
    order: list[int] = field(default_factory=list)
    turn: int = 0
    active: int = 0
    offers_made: int = 0
    monsters: dict[int, Monster] = field(default_factory=dict)
    monsters_drawn: int = 0
    cleared: list[int] = field(default_factory=list)
    # Seats that are out but still have their belongings, each with the seat that it may curse, or 0.
    departing: dict[int, int] = field(default_factory=dict)
    # The first seat to kill another in this turn.
    killer: int = 0
    # These three are the latest of their kind, and mean something in their own phase only.
    exchange: Exchange = field(default_factory=Exchange)
    trade: Trade = field(default_factory=Trade)
    auction: Auction = field(default_factory=Auction)

    @classmethod
    def unopened(cls, cards: Catalogue, version: Version, rules: HouseRules, seats: int) -> "State":
        mats = {seat: Mat(rules.start_hp) for seat in range(1, seats + 1)}
        monsters, lots = Pile(cards.deck(pb.CARD_KIND_MONSTER)), Pile(cards.deck(*AUCTION_KINDS))
        pvp_round, spell_count = rules.max_pve_rounds + 1, SpellCount.of_empty_hands(list(mats))
        return cls(cards, version, rules, mats, list(mats), Deck(monsters), Deck(lots), pvp_round, spell_count)

    def after(self, seat: int) -> list[int]:
        """The other living seats, once round the table in this round's order."""
        place = self.order.index(seat)
        return [other for other in self.order[place + 1 :] + self.order[:place] if other in self.living]

    def living_in_order(self) -> list[int]:
        return [seat for seat in self.order if seat in self.living]

    def monsters_of(self, seat: int) -> list[int]:
        return [number for number, monster in self.monsters.items() if monster.owner == seat]

    def stands(self, fighter: Fighter) -> bool:
        return fighter.seat in self.living or fighter.monster in self.monsters

    def body(self, fighter: Fighter) -> Mat | Monster:
        return self.mats[fighter.seat] if fighter.seat else self.monsters[fighter.monster]

    def copy(self) -> Self:
        copy = shallow_copy(self)
        copy.living = self.living.copy()
        copy.monster_deck = self.monster_deck.copy()
        copy.auction_deck = self.auction_deck.copy()
        copy.picks = self.picks.copy()
        copy.order = self.order.copy()
        copy.cleared = self.cleared.copy()
        copy.departing = self.departing.copy()
        copy.exchange = self.exchange.copy()
        copy.trade = self.trade.copy()
        copy.auction = self.auction.copy()
        copy.mats = {seat: mat.copy() for seat, mat in self.mats.items()}
        copy.draft = {slot: cards.copy() for slot, cards in self.draft.items()}
        copy.monsters = {number: shallow_copy(monster) for number, monster in self.monsters.items()}
        return copy
