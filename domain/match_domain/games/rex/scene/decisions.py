"""What a seat's open decision is about, and why it may have no choice."""

from match_api.rex.v1 import rex_pb2 as pb
from match_domain.games.rex import auctions
from match_domain.games.rex.exchanges import attack_of, block_of
from match_domain.games.rex.pieces import WEAPON, Fighter
from match_domain.games.rex.scene.words import Words, goods
from match_domain.games.rex.state import Phase


def situation(words: Words, seat: int) -> str:
    state, mat = words.state, words.state.mats[seat]
    match state.phase:
        case Phase.DRAFT if state.picks[0][1] == WEAPON:
            return "Your weapon's attack is the damage that you deal when you roll 5 or 6."
        case Phase.DRAFT:
            return "Your armour's block comes off the damage that you take when you roll 3 or 4."
        case Phase.TURN:
            figures = f"attack {attack_of(state, Fighter(seat))}, block {block_of(state, seat)}"
            return f"You have {mat.hp} HP, {figures} and {mat.gold} gold."
        case Phase.SPELLS:
            return f"With no further spell, {words.outcome(seat, state.exchange.sides)}."
        case Phase.TRADE:
            return _trade(words, seat)
        case Phase.AUCTION:
            return _lot(words, seat)
    killer = state.departing[seat]
    return f"You are out. Your killer, {words.name(killer)}, has {state.mats[killer].hp} HP."


def _trade(words: Words, seat: int) -> str:
    trade, gold = words.state.trade, words.state.mats[seat].gold
    other = trade.other(seat)
    offer, name = trade.offers.get(other), words.name(other)
    if offer is None:
        return f"You have {gold} gold. Name what you give; {name} replies, and nothing moves until you confirm."
    promise = " with a promise, which binds nobody" * bool(offer.promise.strip())
    return f"{name} offers {goods(offer.gold, offer.cards)}{promise}. You have {gold} gold."


def _lot(words: Words, seat: int) -> str:
    state, auction = words.state, words.state.auction
    lot = f"{auction.lot} ({words.kind(auction.lot)}): {words.text(auction.lot)}"
    if auction.buyer:
        return lot
    high = f"the high bid is {auction.high_bid}" if auction.stakes else "nobody has bid"
    upgrade = state.cards[auction.lot].kind == pb.CARD_KIND_UPGRADE
    useless = " It fits no gear of yours." * (upgrade and not auctions.open_slots(state, seat, auction.lot))
    return f"{lot}{useless} You have {state.mats[seat].gold} gold; {high}."


def why_no_choice(words: Words, seat: int) -> str:
    state = words.state
    if state.phase is Phase.AFTERMATH:
        return "You hold no curse. A seat with any card is asked, so that being asked gives nothing away."
    if any(state.cards[card].kind == pb.CARD_KIND_SPELL for card in state.mats[seat].hand.known):
        return "No spell of yours has a target in this exchange."
    if state.version.counts_spells:
        return "You hold no spell, but after a trade the others cannot know that, so you are asked."
    return "You hold no spell. A seat with any card is asked, so that being asked gives nothing away."
