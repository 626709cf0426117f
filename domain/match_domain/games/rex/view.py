"""A viewer's state as the typed message that clients get."""

from match_api.rex.v1 import rex_pb2 as pb
from match_domain.games.rex.exchanges import attack_of, block_of
from match_domain.games.rex.pieces import ARMOUR, WEAPON, Auction, Fighter, Trade
from match_domain.games.rex.state import Phase, State


def view(state: State) -> pb.View:
    message = pb.View(
        card_set=state.cards.card_set,
        mats=[_mat(state, seat) for seat in state.mats],
        draft=[card for cards in state.draft.values() for card in cards],
        round=state.round,
        pvp_round=state.pvp_round,
        order=state.order,
        turn=state.turn,
        active_seat=state.active,
        offers_made=state.offers_made,
        cleared=state.cleared,
        trade=_trade(state.trade) if state.phase is Phase.TRADE else None,
        auction=_auction(state.auction) if state.phase is Phase.AUCTION else None,
        monster_deck_size=len(state.monster_deck.cards),
        auction_deck_size=len(state.auction_deck.cards),
    )
    for number, monster in state.monsters.items():
        message.monsters.add(number=number, card=monster.card, owner=monster.owner, hp=monster.hp)
    if state.phase is Phase.SPELLS:
        for fighter, side in state.exchange.sides.items():
            attack = attack_of(state, fighter, side.attack_change)
            message.exchange.add(fighter=fighter.shown, stance=side.stance, attack=attack, ward=side.ward)
    return message


def _mat(state: State, seat: int) -> pb.Mat:
    mat = state.mats[seat]
    gear = {slot: pb.Gear(card=worn.card, upgrades=worn.upgrades) for slot, worn in mat.gear.items()}
    return pb.Mat(
        seat=seat,
        alive=seat in state.living,
        hp=mat.hp,
        gold=mat.gold,
        weapon=gear.get(WEAPON),
        armour=gear.get(ARMOUR),
        attack=attack_of(state, Fighter(seat)) if WEAPON in gear else 0,
        block=block_of(state, seat),
        hand_size=len(mat.hand),
        hand=mat.hand.known,
        curses=[pb.Curse(card=curse.card, turns_left=curse.turns_left) for curse in mat.curses],
    )


def _trade(trade: Trade) -> pb.Trade:
    terms = [
        pb.TermsStated(seat=seat, gold=offer.gold, cards=offer.cards, promise=offer.promise)
        for seat, offer in trade.offers.items()
    ]
    return pb.Trade(seat=trade.seat, partner=trade.partner, terms=terms, chosen=trade.chosen)


def _auction(auction: Auction) -> pb.Auction:
    ranked = sorted(auction.stakes, key=auction.stakes.__getitem__)
    stakes = [pb.Stake(seat=seat, gold=auction.stakes[seat]) for seat in ranked]
    return pb.Auction(lot=auction.lot, waiting=auction.waiting, stakes=stakes)
