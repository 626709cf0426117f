"""Rex as the search sees it."""

from functools import partial

from google.protobuf.message import Message

from match_api.rex.v1 import rex_pb2 as pb
from match_domain.engine.lookahead import Effort, Lookahead
from match_domain.games.rex.lookahead.features import features
from match_domain.games.rex.lookahead.hidden import guesser
from match_domain.games.rex.lookahead.shortlist import shortlist
from match_domain.games.rex.state import Phase, State


def _turn(state: State) -> tuple[int, bool]:
    """An auction counts as a turn, so that a bid is weighed once all the lots are sold."""
    return state.turn, state.phase is Phase.AUCTION


def _binds_nothing(state: State, seat: int, action: Message) -> bool:
    """Only the partner's terms and the confirmation bind a seat to a trade (RX13)."""
    if isinstance(action, pb.StateTerms):
        return seat == state.trade.seat
    return isinstance(action, pb.ProposeTrade | pb.OfferCards)


def _lookahead(by_attack: bool) -> Lookahead[State]:
    return Lookahead(
        guesser,
        partial(features, by_attack=by_attack),
        _turn,
        search=Effort(steps=36, turns=1, depth=40, width=6, margin=0.002, caution=0, doubt=0.01, batch=6),
        first_look=Effort(steps=48, turns=1, depth=40, width=8, margin=0.002, caution=0, doubt=0.01, batch=6),
        second_look=Effort(steps=720, turns=1, depth=60, batch=6),
        shortlist=shortlist,
        binds_nothing=_binds_nothing,
    )


# Version 1's greedy bot fights the seat with the least HP, and version 2's the seat with the least attack.
LOOKAHEADS = (_lookahead(by_attack=False), _lookahead(by_attack=True))
