"""The table, and how each event changes it."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from google.protobuf.message import Message

from match_api.rex.v1 import rex_pb2 as pb
from match_api.v1.games_pb2 import SeatLeft
from match_domain.engine.pile import Pile
from match_domain.games.rex.cards import AUCTION_KINDS, Catalogue
from match_domain.games.rex.pieces import (
    ARMOUR,
    WEAPON,
    Auction,
    Curse,
    Deck,
    Exchange,
    Fighter,
    Gear,
    Mat,
    Monster,
    Offer,
    Side,
    Trade,
    fighter_of,
)


class Phase(Enum):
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
    rules: HouseRules
    mats: dict[int, Mat]
    living: list[int]
    monster_deck: Deck
    auction_deck: Deck
    pvp_round: int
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
    def unopened(cls, cards: Catalogue, rules: HouseRules, seats: int) -> "State":
        mats = {seat: Mat(rules.start_hp) for seat in range(1, seats + 1)}
        monsters, lots = Pile(cards.deck(pb.CARD_KIND_MONSTER)), Pile(cards.deck(*AUCTION_KINDS))
        return cls(cards, rules, mats, list(mats), Deck(monsters), Deck(lots), rules.max_pve_rounds + 1)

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

    def apply(self, event: Message) -> None:
        match event:
            case pb.TurnBegan():
                self.phase, self.active, self.turn = Phase.TURN, event.seat, event.turn
                self.offers_made = self.killer = 0
                for curse in self.mats[event.seat].curses:
                    curse.turns_left -= 1
            case pb.ExchangeRolled():
                throws = (event.attacker, event.defender)
                sides = {fighter_of(throw.fighter): Side(throw.stance) for throw in throws}
                self.phase = Phase.SPELLS
                self.exchange = Exchange(sides, [self.active, *self.after(self.active)])
            case pb.ExchangeSettled():
                self.phase = Phase.AFTERMATH
                for blow in event.blows:
                    self.body(fighter_of(blow.target)).hp = blow.hp
            case pb.ExchangeBrokenOff() | pb.TurnPassed():
                self.phase = Phase.AFTERMATH
            case pb.MonsterSlain():
                self.monster_deck.used.add(self.monsters.pop(event.monster).card)
                self.mats[event.seat].gold += event.gold
            case pb.MonstersCleared():
                self.cleared.append(event.seat)
            case _:
                _ = (
                    self._apply_to_trade(event)
                    or self._apply_magic(event)
                    or self._apply_to_auction(event)
                    or self._apply_to_round(event)
                )

    # Each of these says whether the event was one of its own.

    def _apply_to_trade(self, event: Message) -> bool:
        trade = self.trade
        match event:
            case pb.TradeProposed():
                self.phase, self.trade = Phase.TRADE, Trade(event.seat, event.partner)
                self.offers_made += 1
            case pb.CardsOffered():
                trade.steps += 1
                trade.chosen += event.cards
            case pb.TermsStated():
                trade.offers[event.seat] = Offer(event.gold, tuple(event.cards), event.promise)
                trade.steps, trade.chosen = 0, []
            case pb.TradeDeclined():
                self.phase = Phase.TURN
            case pb.TradeCompleted():
                self.phase = Phase.TURN
                for given in (event.offer, event.reply):
                    giver, taker = self.mats[given.seat], self.mats[trade.other(given.seat)]
                    giver.gold -= given.gold
                    taker.gold += given.gold
                    giver.hand.give_several(taker.hand, given.count, given.cards)
            case _:
                return False
        return True

    def _apply_magic(self, event: Message) -> bool:
        exchange = self.exchange
        match event:
            case pb.SpellDeclined():
                del exchange.casters[: exchange.casters.index(event.seat) + 1]
            case pb.SpellCast():
                del exchange.casters[: exchange.casters.index(event.seat) + 1]
                exchange.spell_cast = True
                self.mats[event.seat].hand.give(self.auction_deck.used, event.card)
            case pb.StanceChanged():
                exchange.sides[fighter_of(event.fighter)].stance = event.stance
            case pb.AttackChanged():
                exchange.sides[fighter_of(event.fighter)].attack_change += event.change
            case pb.WardRaised():
                exchange.sides[fighter_of(event.fighter)].ward += event.amount
            case pb.HpLost() | pb.HpRestored():
                self.body(fighter_of(event.fighter)).hp = event.hp
            case pb.GoldLost():
                self.mats[event.seat].gold -= event.gold
                if event.thief:
                    self.mats[event.thief].gold += event.gold
            case pb.CursePlayed():
                self.mats[event.seat].hand.give(self.auction_deck.used, event.card)
                if event.turns:
                    self.mats[event.victim].curses.append(Curse(event.card, event.turns))
            case pb.CurseLifted():
                self.mats[event.seat].curses.remove(Curse(event.card, 0))
            case _:
                return False
        return True

    def _apply_to_auction(self, event: Message) -> bool:
        auction, deck = self.auction, self.auction_deck
        match event:
            case pb.BidPassed():
                auction.bidders.remove(event.seat)
            case pb.BidPlaced():
                self.mats[event.seat].gold -= event.paid
                auction.stakes[event.seat], auction.bidders = event.gold, self.after(event.seat)
            case pb.BidRefunded():
                self.mats[event.seat].gold += event.gold
                del auction.stakes[event.seat]
            case pb.LotOpened():
                auction.lot, auction.bidders = auction.waiting.pop(0), self.living_in_order()
            case pb.LotSold() if self.cards[event.card].kind == pb.CARD_KIND_UPGRADE:
                self.auction = Auction(auction.waiting, event.card, event.seat)
            case pb.LotSold():
                self.mats[event.seat].hand.add(event.card)
                self.auction = Auction(auction.waiting)
            case pb.LotUnsold():
                deck.cards.add(event.card)
                self.auction = Auction(auction.waiting)
            case pb.UpgradePlaced():
                self.mats[event.seat].gear[event.slot].upgrades.append(event.card)
                self.auction = Auction(auction.waiting)
            case pb.UpgradeDiscarded():
                deck.used.add(event.card)
                self.auction = Auction(auction.waiting)
            case pb.GearCompleted():
                self.pvp_round = event.pvp_round
            case pb.AuctionOpened():
                self.phase = Phase.AUCTION
            case pb.LotsDrawn():
                auction.waiting += event.cards
                for card in event.cards:
                    deck.cards.take(card)
            case pb.AuctionDeckRestocked():
                deck.used.give_all(deck.cards)
            case pb.AuctionClosed():
                self.phase, self.auction = Phase.BETWEEN_ROUNDS, Auction()
                for card in event.returned:
                    deck.cards.add(card)
            case _:
                return False
        return True

    def _apply_to_round(self, event: Message) -> bool:
        match event:
            case pb.MonstersDrawn():
                for drawn in event.monsters:
                    self.monster_deck.cards.take(drawn.card)
                    self.monsters[drawn.number] = Monster(drawn.card, drawn.owner, drawn.hp)
                self.monsters_drawn += len(event.monsters)
            case pb.MonsterDeckRestocked():
                self.monster_deck.used.give_all(self.monster_deck.cards)
            case pb.RoundBegan():
                self.round, self.pvp, self.monsters_drawn, self.cleared = event.round, event.pvp, 0, []
                self.draft = {}
            case pb.TurnOrderSet():
                self.order = list(event.seats)
            case pb.GearLaidOut():
                self.draft = {WEAPON: list(event.weapons), ARMOUR: list(event.armours)}
            case pb.DraftOrderSet():
                self.picks = [(seat, WEAPON) for seat in event.seats]
                self.picks += [(seat, ARMOUR) for seat in reversed(event.seats)]
            case pb.GearPicked():
                self.picks.remove((event.seat, event.slot))
                self.draft[event.slot].remove(event.card)
                self.mats[event.seat].gear[event.slot] = Gear(event.card)
            case pb.SeatFell():
                self.living.remove(event.seat)
                self.departing[event.seat] = event.killer.seat
                self.killer = self.killer or event.killer.seat
            case SeatLeft():
                self._resign(event.seat)
            case pb.BelongingsDiscarded():
                self._discard_belongings(event.seat)
            case _:
                return False
        return True

    def _resign(self, seat: int) -> None:
        if seat not in self.living:
            return
        self.living.remove(seat)
        self.departing[seat] = 0
        self.picks = [pick for pick in self.picks if pick[0] != seat]
        auction = self.auction
        led = auction.high_bidder == seat
        auction.stakes.pop(seat, None)
        if led:
            # The others passed on a bid that no longer stands.
            auction.bidders = self.after(auction.high_bidder or seat)
        elif seat in auction.bidders:
            auction.bidders.remove(seat)

    def _discard_belongings(self, seat: int) -> None:
        del self.departing[seat]
        mat = self.mats[seat]
        mat.gold, mat.curses = 0, []
        mat.hand.give_all(self.auction_deck.used)
        for gear in mat.gear.values():
            while gear.upgrades:
                self.auction_deck.used.add(gear.upgrades.pop())
        for number in self.monsters_of(seat):
            self.monster_deck.used.add(self.monsters.pop(number).card)
