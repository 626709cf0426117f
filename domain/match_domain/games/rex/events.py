"""How each event changes the state."""

from match_api.rex.v1 import rex_pb2 as pb
from match_api.v1.games_pb2 import SeatLeft
from match_domain.engine.events import EventHandlers
from match_domain.games.rex.pieces import (
    ARMOUR,
    WEAPON,
    Auction,
    Curse,
    Exchange,
    Gear,
    Monster,
    Offer,
    Side,
    Trade,
    fighter_of,
)
from match_domain.games.rex.spell_count import Trader
from match_domain.games.rex.state import Phase, State

HANDLERS = EventHandlers[State]()
on = HANDLERS.on

# The event that follows each of these holds what the roll came to.
HANDLERS.changes_nothing(pb.OrderDiceRolled, pb.MonsterDieRolled, pb.AuctionDieRolled)


# The draft, rounds and turns


@on(pb.GearLaidOut)
def _gear_laid_out(state: State, event: pb.GearLaidOut) -> None:
    state.draft = {WEAPON: list(event.weapons), ARMOUR: list(event.armours)}


@on(pb.DraftOrderSet)
def _draft_order_set(state: State, event: pb.DraftOrderSet) -> None:
    state.picks = [(seat, WEAPON) for seat in event.seats]
    state.picks += [(seat, ARMOUR) for seat in reversed(event.seats)]


@on(pb.GearPicked)
def _gear_picked(state: State, event: pb.GearPicked) -> None:
    state.picks.remove((event.seat, event.slot))
    state.draft[event.slot].remove(event.card)
    state.mats[event.seat].gear[event.slot] = Gear(event.card)


@on(pb.RoundBegan)
def _round_began(state: State, event: pb.RoundBegan) -> None:
    state.round, state.pvp, state.monsters_drawn, state.cleared = event.round, event.pvp, 0, []
    state.draft = {}


@on(pb.TurnOrderSet)
def _turn_order_set(state: State, event: pb.TurnOrderSet) -> None:
    state.order = list(event.seats)


@on(pb.TurnBegan)
def _turn_began(state: State, event: pb.TurnBegan) -> None:
    state.phase, state.active, state.turn = Phase.TURN, event.seat, event.turn
    state.offers_made = state.killer = 0
    for curse in state.mats[event.seat].curses:
        curse.turns_left -= 1


@on(pb.MonstersDrawn)
def _monsters_drawn(state: State, event: pb.MonstersDrawn) -> None:
    for drawn in event.monsters[:]:
        state.monster_deck.cards.take(drawn.card)
        state.monsters[drawn.number] = Monster(drawn.card, drawn.owner, drawn.hp)
    state.monsters_drawn += len(event.monsters)


@on(pb.MonsterDeckRestocked)
def _monster_deck_restocked(state: State, event: pb.MonsterDeckRestocked) -> None:
    state.monster_deck.used.give_all(state.monster_deck.cards)


# Exchanges


@on(pb.ExchangeRolled)
def _exchange_rolled(state: State, event: pb.ExchangeRolled) -> None:
    sides = {fighter_of(throw.fighter): Side(throw.stance) for throw in (event.attacker, event.defender)}
    state.phase = Phase.SPELLS
    state.exchange = Exchange(sides, [state.active, *state.after(state.active)])


@on(pb.ExchangeSettled)
def _exchange_settled(state: State, event: pb.ExchangeSettled) -> None:
    state.phase = Phase.AFTERMATH
    for blow in event.blows[:]:
        state.body(fighter_of(blow.target)).hp = blow.hp


@on(pb.ExchangeBrokenOff)
@on(pb.TurnPassed)
def _no_blows(state: State, event: pb.ExchangeBrokenOff | pb.TurnPassed) -> None:
    state.phase = Phase.AFTERMATH


@on(pb.MonsterSlain)
def _monster_slain(state: State, event: pb.MonsterSlain) -> None:
    state.monster_deck.used.add(state.monsters.pop(event.monster).card)
    state.mats[event.seat].gold += event.gold


@on(pb.MonstersCleared)
def _monsters_cleared(state: State, event: pb.MonstersCleared) -> None:
    state.cleared.append(event.seat)


# Spells and curses


@on(pb.SpellDeclined)
def _spell_declined(state: State, event: pb.SpellDeclined) -> None:
    _pass_caster(state.exchange, event.seat)


@on(pb.SpellCast)
def _spell_cast(state: State, event: pb.SpellCast) -> None:
    _pass_caster(state.exchange, event.seat)
    state.exchange.spell_cast = True
    state.spell_count = state.spell_count.after_cast(event.seat)
    state.mats[event.seat].hand.give(state.auction_deck.used, event.card)


def _pass_caster(exchange: Exchange, seat: int) -> None:
    del exchange.casters[: exchange.casters.index(seat) + 1]


@on(pb.StanceChanged)
def _stance_changed(state: State, event: pb.StanceChanged) -> None:
    state.exchange.sides[fighter_of(event.fighter)].stance = event.stance


@on(pb.AttackChanged)
def _attack_changed(state: State, event: pb.AttackChanged) -> None:
    state.exchange.sides[fighter_of(event.fighter)].attack_change += event.change


@on(pb.WardRaised)
def _ward_raised(state: State, event: pb.WardRaised) -> None:
    state.exchange.sides[fighter_of(event.fighter)].ward += event.amount


@on(pb.HpLost)
@on(pb.HpRestored)
def _hp_changed(state: State, event: pb.HpLost | pb.HpRestored) -> None:
    state.body(fighter_of(event.fighter)).hp = event.hp


@on(pb.GoldLost)
def _gold_lost(state: State, event: pb.GoldLost) -> None:
    state.mats[event.seat].gold -= event.gold
    if event.thief:
        state.mats[event.thief].gold += event.gold


@on(pb.CursePlayed)
def _curse_played(state: State, event: pb.CursePlayed) -> None:
    state.mats[event.seat].hand.give(state.auction_deck.used, event.card)
    if event.turns:
        state.mats[event.victim].curses.append(Curse(event.card, event.turns))


@on(pb.CurseLifted)
def _curse_lifted(state: State, event: pb.CurseLifted) -> None:
    state.mats[event.seat].curses.remove(Curse(event.card, 0))


# Trades


@on(pb.TradeProposed)
def _trade_proposed(state: State, event: pb.TradeProposed) -> None:
    state.phase, state.trade = Phase.TRADE, Trade(event.seat, event.partner)
    state.offers_made += 1


@on(pb.CardsOffered)
def _cards_offered(state: State, event: pb.CardsOffered) -> None:
    state.trade.steps += 1
    state.trade.chosen += event.cards


@on(pb.TermsStated)
def _terms_stated(state: State, event: pb.TermsStated) -> None:
    state.trade.offers[event.seat] = Offer(event.gold, tuple(event.cards), event.promise)
    state.trade.steps, state.trade.chosen = 0, []


@on(pb.TradeDeclined)
def _trade_declined(state: State, event: pb.TradeDeclined) -> None:
    state.phase = Phase.TURN


@on(pb.TradeCompleted)
def _trade_completed(state: State, event: pb.TradeCompleted) -> None:
    state.phase = Phase.TURN
    one, other = (
        Trader(given.seat, keeps=len(state.mats[given.seat].hand) - given.count, gives=given.count)
        for given in (event.offer, event.reply)
    )
    state.spell_count = state.spell_count.after_trade(one, other)
    for given in (event.offer, event.reply):
        giver, taker = state.mats[given.seat], state.mats[state.trade.other(given.seat)]
        giver.gold -= given.gold
        taker.gold += given.gold
        giver.hand.give_several(taker.hand, given.count, given.cards)


# Auctions


@on(pb.AuctionOpened)
def _auction_opened(state: State, event: pb.AuctionOpened) -> None:
    state.phase = Phase.AUCTION


@on(pb.LotsDrawn)
def _lots_drawn(state: State, event: pb.LotsDrawn) -> None:
    state.auction.waiting += event.cards
    for card in event.cards[:]:
        state.auction_deck.cards.take(card)


@on(pb.AuctionDeckRestocked)
def _auction_deck_restocked(state: State, event: pb.AuctionDeckRestocked) -> None:
    state.auction_deck.used.give_all(state.auction_deck.cards)


@on(pb.LotOpened)
def _lot_opened(state: State, event: pb.LotOpened) -> None:
    auction = state.auction
    auction.lot, auction.bidders = auction.waiting.pop(0), state.living_in_order()


@on(pb.BidPlaced)
def _bid_placed(state: State, event: pb.BidPlaced) -> None:
    state.mats[event.seat].gold -= event.paid
    state.auction.paid[event.seat] = state.auction.paid.get(event.seat, 0) + event.paid
    state.auction.stakes[event.seat], state.auction.bidders = event.gold, state.after(event.seat)


@on(pb.BidPassed)
def _bid_passed(state: State, event: pb.BidPassed) -> None:
    state.auction.bidders.remove(event.seat)


@on(pb.BidRefunded)
def _bid_refunded(state: State, event: pb.BidRefunded) -> None:
    state.mats[event.seat].gold += event.gold
    state.auction.paid[event.seat] -= event.gold


@on(pb.LotSold)
def _lot_sold(state: State, event: pb.LotSold) -> None:
    kind = state.cards[event.card].kind
    if kind == pb.CARD_KIND_SPELL:
        state.spell_count = state.spell_count.after_purchase(event.seat)
    if kind == pb.CARD_KIND_UPGRADE:
        state.auction = Auction(state.auction.waiting, event.card, event.seat)
    else:
        state.mats[event.seat].hand.add(event.card)
        state.auction = Auction(state.auction.waiting)


@on(pb.LotUnsold)
def _lot_unsold(state: State, event: pb.LotUnsold) -> None:
    state.auction_deck.cards.add(event.card)
    state.auction = Auction(state.auction.waiting)


@on(pb.UpgradePlaced)
def _upgrade_placed(state: State, event: pb.UpgradePlaced) -> None:
    state.mats[event.seat].gear[event.slot].upgrades.append(event.card)
    state.auction = Auction(state.auction.waiting)


@on(pb.UpgradeDiscarded)
def _upgrade_discarded(state: State, event: pb.UpgradeDiscarded) -> None:
    state.auction_deck.used.add(event.card)
    state.auction = Auction(state.auction.waiting)


@on(pb.GearCompleted)
def _gear_completed(state: State, event: pb.GearCompleted) -> None:
    state.pvp_round = event.pvp_round


@on(pb.AuctionClosed)
def _auction_closed(state: State, event: pb.AuctionClosed) -> None:
    state.phase, state.auction = Phase.BETWEEN_ROUNDS, Auction()
    for card in event.returned:
        state.auction_deck.cards.add(card)


# Seats that die or resign


@on(pb.SeatFell)
def _seat_fell(state: State, event: pb.SeatFell) -> None:
    state.living.remove(event.seat)
    state.departing[event.seat] = event.killer.seat
    state.killer = state.killer or event.killer.seat


@on(SeatLeft)
def _seat_left(state: State, event: SeatLeft) -> None:
    seat, auction = event.seat, state.auction
    if seat not in state.living:
        return
    state.living.remove(seat)
    state.departing[seat] = 0
    state.picks = [pick for pick in state.picks if pick[0] != seat]
    led = auction.high_bidder == seat
    auction.stakes.pop(seat, None)
    auction.paid.pop(seat, None)
    if led:
        # The others passed on a bid that has left with the seat.
        auction.bidders = state.after(auction.high_bidder or seat)
    elif seat in auction.bidders:
        auction.bidders.remove(seat)


@on(pb.BelongingsDiscarded)
def _belongings_discarded(state: State, event: pb.BelongingsDiscarded) -> None:
    del state.departing[event.seat]
    mat = state.mats[event.seat]
    mat.gold, mat.curses = 0, []
    mat.hand.give_all(state.auction_deck.used)
    for gear in mat.gear.values():
        while gear.upgrades:
            state.auction_deck.used.add(gear.upgrades.pop())
    for number in state.monsters_of(event.seat):
        state.monster_deck.used.add(state.monsters.pop(number).card)
