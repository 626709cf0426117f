"""Trades: an offer, a reply and a confirmation (RX13)."""

from functools import cache, lru_cache

from google.protobuf.message import Message

from match_api.rex.v1 import rex_pb2 as pb
from match_domain.engine.game import Game
from match_domain.engine.hands import handfuls
from match_domain.engine.messages import shared
from match_domain.games.rex.state import State

OFFERS_A_TURN = 2
# Everyone sees that a seat acted. So the number of steps follows the size of the hand, not of the offer.
CARDS_A_STEP = 6

_DECLINE = pb.Decline()
_CONFIRM = pb.ConfirmTrade()
_offer = shared(pb.OfferCards)


def proposals(state: State) -> list[Message]:
    if state.offers_made >= OFFERS_A_TURN:
        return []
    return [_proposal(partner) for partner in state.living if partner != state.active]


@cache
def _proposal(partner: int) -> pb.ProposeTrade:
    return pb.ProposeTrade(partner=partner)


def resigned_party(state: State) -> int:
    """The party that has resigned, or 0."""
    for seat in (state.trade.seat, state.trade.partner):
        if seat not in state.living:
            return seat
    return 0


def speaker(state: State) -> list[int]:
    """The party that has the word, unless either has resigned."""
    return [] if resigned_party(state) else [state.trade.speaker]


def confirmer(state: State) -> list[int]:
    """The speaker, once both sides are stated."""
    return speaker(state) if state.trade.partner in state.trade.offers else []


def card_chooser(state: State) -> list[int]:
    """The speaker, until it has been through its whole hand."""
    trade = state.trade
    return speaker(state) if trade.steps * CARDS_A_STEP < len(state.mats[trade.speaker].hand) else []


def cards_of_step(state: State) -> tuple[str, ...]:
    start = state.trade.steps * CARDS_A_STEP
    return tuple(state.mats[state.trade.speaker].hand.known[start : start + CARDS_A_STEP])


def card_offers(state: State, seat: int) -> list[Message]:
    return [_DECLINE, *_offers(cards_of_step(state))]


def gold_offers(state: State, seat: int) -> list[Message]:
    return [_DECLINE, *map(_terms, range(state.mats[seat].gold + 1))]


def confirmations(state: State, seat: int) -> list[Message]:
    return [_DECLINE, _CONFIRM]


@lru_cache(maxsize=1024)
def _offers(cards: tuple[str, ...]) -> list[Message]:
    return [_offer(cards=handful) for handful in handfuls(cards)]


@cache
def _terms(gold: int) -> pb.StateTerms:
    return pb.StateTerms(gold=gold)


def offer_cards(game: Game[State], seat: int, action: pb.OfferCards) -> None:
    game.emit_private(pb.CardsOffered(seat=seat), pb.CardsOffered(cards=action.cards), to=[seat])


def state_terms(game: Game[State], seat: int, action: pb.StateTerms, promise: str) -> None:
    trade = game.state.trade
    terms = pb.TermsStated(gold=action.gold, cards=trade.chosen, promise=promise)
    game.emit_private(pb.TermsStated(seat=seat), terms, to=[trade.seat, trade.partner])


def confirm(game: Game[State]) -> None:
    """Everyone sees how much gold and how many cards move. Only the two see which."""
    offers = game.state.trade.offers
    offer, reply = (pb.Transfer(seat=seat, gold=gold, count=len(cards)) for seat, (gold, cards, _) in offers.items())
    given, returned = (pb.Transfer(cards=side.cards) for side in offers.values())
    game.emit_private(
        pb.TradeCompleted(offer=offer, reply=reply), pb.TradeCompleted(offer=given, reply=returned), to=offers
    )
