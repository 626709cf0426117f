"""The auction, and the upgrades that count down to PvP."""

from functools import cache

from google.protobuf.message import Message

from match_api.rex.v1 import rex_pb2 as pb
from match_domain.engine.game import Game
from match_domain.engine.hands import draw_batches
from match_domain.games.rex.cards import D4
from match_domain.games.rex.pieces import ARMOUR, WEAPON
from match_domain.games.rex.state import State

_PASS = pb.PassUp()
_PLACEMENTS = {slot: pb.PlaceUpgrade(slot=slot) for slot in (WEAPON, ARMOUR)}


def open_auction(game: Game[State], roller: int) -> None:
    """Open an auction, with a d4 for the number of lots (RX12, RX14, RX22)."""
    game.emit(pb.AuctionOpened())
    roll = game.roll("lot count", D4)
    game.emit(pb.AuctionDieRolled(seat=roller, roll=roll))
    deck = game.state.auction_deck
    for cards in draw_batches(game, "lot", deck.cards, roll, lambda: pb.AuctionDeckRestocked() if deck.used else None):
        game.emit(pb.LotsDrawn(cards=cards))


def next_bidder(state: State) -> list[int]:
    """The seat whose turn it is to bid, if it can outbid (RX17)."""
    auction = state.auction
    return [seat for seat in auction.bidders[:1] if bid_limit(state, seat) > auction.high_bid]


def upgrader(state: State) -> list[int]:
    """The buyer of an upgrade that fits both its weapon and its armour (RX18)."""
    auction = state.auction
    return [auction.buyer] if auction.buyer and len(open_slots(state, auction.buyer, auction.lot)) > 1 else []


def placements(state: State, seat: int) -> list[Message]:
    return [_PLACEMENTS[slot] for slot in open_slots(state, seat, state.auction.lot)]


def proceed(game: Game[State]) -> None:
    """Take the next step that needs nobody's word. A seat that cannot outbid passes by itself (RX17)."""
    state = game.state
    auction = state.auction
    if auction.buyer:
        if slots := open_slots(state, auction.buyer, auction.lot):
            place_upgrade(game, slots[0])
        else:
            game.emit(pb.UpgradeDiscarded(seat=auction.buyer, card=auction.lot))
    elif auction.bidders:
        game.emit(pb.BidPassed(seat=auction.bidders[0], forced=True))
    elif auction.stakes:
        _sell(game)
    elif auction.lot:
        game.emit(pb.LotUnsold(card=auction.lot))
    elif auction.waiting and any(state.mats[seat].gold for seat in state.living):
        game.emit(pb.LotOpened(card=auction.waiting[0]))
    else:
        game.emit(pb.AuctionClosed(returned=auction.waiting))


def bid_limit(state: State, seat: int) -> int:
    return state.mats[seat].gold + credit(state, seat)


def credit(state: State, seat: int) -> int:
    """How much of a seat's earlier bid on the lot counts toward its next (RX16)."""
    return 0 if state.version.pays_whole_bid else state.auction.stakes.get(seat, 0)


def bids(state: State, seat: int) -> list[Message]:
    return [_PASS, *map(_bid, range(state.auction.high_bid + 1, bid_limit(state, seat) + 1))]


@cache
def _bid(gold: int) -> pb.Bid:
    return pb.Bid(gold=gold)


def bid(game: Game[State], seat: int, action: pb.Bid) -> None:
    """Place a bid, whose gold is paid at once (RX15)."""
    auction = game.state.auction
    paid = action.gold - credit(game.state, seat)
    game.emit(pb.BidPlaced(seat=seat, card=auction.lot, gold=action.gold, paid=paid))


def _sell(game: Game[State]) -> None:
    auction = game.state.auction
    buyer = auction.high_bidder
    if game.state.rules.refund_losing_bids:
        for seat, gold in sorted(auction.outbid_gold().items()):
            game.emit(pb.BidRefunded(seat=seat, gold=gold))
    game.emit(pb.LotSold(seat=buyer, card=auction.lot, gold=auction.high_bid))


def open_slots(state: State, seat: int, upgrade: str) -> list[pb.Slot.ValueType]:
    """The gear that an upgrade adds to, and that is not yet complete (RX18)."""
    if seat not in state.living:
        return []
    card, gear = state.cards[upgrade], state.mats[seat].gear
    return [
        slot
        for slot, bonus in ((WEAPON, card.attack), (ARMOUR, card.block))
        if bonus and len(gear[slot].upgrades) < state.rules.upgrades_to_complete
    ]


def place_upgrade(game: Game[State], slot: pb.Slot.ValueType) -> None:
    """Put the upgrade on a card. The first completed card starts the countdown, and no later one moves it (RX19)."""
    state = game.state
    seat = state.auction.buyer
    game.emit(pb.UpgradePlaced(seat=seat, card=state.auction.lot, slot=slot))
    if len(state.mats[seat].gear[slot].upgrades) == state.rules.upgrades_to_complete:
        game.emit(pb.GearCompleted(seat=seat, slot=slot, pvp_round=pvp_round_if_completed(state)))


def pvp_round_if_completed(state: State) -> int:
    return min(state.pvp_round, state.round + state.rules.pvp_delay + 1)
