"""What a side is free to turn down."""

from collections.abc import Sequence

from google.protobuf.message import Message

from match_api.four789.v1 import four789_pb2 as pb
from match_domain.engine.game import Game
from match_domain.games.four789.state import State

DECLINE = pb.Decline()
# What Decline turns down, by question.
_OFFERS = {
    "reinforce": pb.OFFER_COMMANDER,
    "taunt": pb.OFFER_TAUNT,
    "answer": pb.OFFER_TAUNT,
    "redraw": pb.OFFER_REDRAW,
    "smokescreen": pb.OFFER_SMOKESCREEN,
    "spy": pb.OFFER_SPY,
    "commander": pb.OFFER_COMMANDER,
}


def optional(state: State, seat: int, offer: pb.Offer.ValueType, ways: Sequence[Message]) -> list[Message]:
    """The ways to take up an offer, and declining. Nothing if there is no way, or the seat has had its say."""
    return [DECLINE, *ways] if ways and (seat, offer) not in state.closed else []


def decline(game: Game[State], seat: int) -> None:
    question = game.questions()[seat]
    game.emit(pb.MusterEnded() if question == "muster" else pb.OfferDeclined(seat=seat, offer=_OFFERS[question]))
