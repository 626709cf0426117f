"""Royal Four-Ces as the search sees it."""

from google.protobuf.message import Message

from match_api.royal_four_ces.v1 import royal_four_ces_pb2 as pb
from match_domain.engine.lookahead import Effort, Lookahead
from match_domain.games.royal_four_ces.lookahead.features import features
from match_domain.games.royal_four_ces.lookahead.hidden import guesser
from match_domain.games.royal_four_ces.lookahead.shortlist import shortlist
from match_domain.games.royal_four_ces.state import Phase, State

_Strike = pb.StrikeFromHand | pb.StrikeFromGrid


def _half_made(state: State) -> bool:
    """A payment, a line or the end of a turn is under way. After the last Field Action a Refresh is such an end."""
    if state.phase is Phase.TURN:
        return state.refreshed and not state.actions_left
    return state.phase in (Phase.PLEDGING, Phase.SPREADING, Phase.DISCARDING)


def _puts_off(played: Message, other: Message) -> bool:
    """Strikes and the Refresh use no Field Action (RF6), so a seat is charged only when it lets the last chance go."""
    if isinstance(played, pb.Move | pb.Add):
        return isinstance(other, _Strike | pb.Refresh)
    if isinstance(played, _Strike) and isinstance(other, _Strike):
        # Two strikes vie only if they need the same Royal, or draw on the same cards.
        return type(other) is not type(played) and other.striker != played.striker
    return False


LOOKAHEADS = (
    Lookahead[State](
        guesser=guesser,
        features=features,
        turn=lambda state: state.turn,
        search=Effort(steps=150, width=9, margin=0.006, caution=0.7, doubt=0.06),
        first_look=Effort(steps=180, width=10, doubt=0.07),
        second_look=Effort(steps=1400, turns=2, depth=40),
        shortlist=shortlist,
        half_made=_half_made,
        puts_off=_puts_off,
    ),
)
