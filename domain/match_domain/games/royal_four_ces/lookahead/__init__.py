"""Royal Four-Ces as the search sees it."""

from match_domain.engine.lookahead import Effort, Lookahead
from match_domain.games.royal_four_ces.lookahead.features import features
from match_domain.games.royal_four_ces.lookahead.hidden import guesser
from match_domain.games.royal_four_ces.lookahead.shortlist import shortlist
from match_domain.games.royal_four_ces.state import Phase, State


def _half_made(state: State) -> bool:
    """A payment, a line or the end of a turn is under way. After the last Field Action a Refresh is such an end."""
    if state.phase is Phase.TURN:
        return state.refreshed and not state.actions_left
    return state.phase in (Phase.PLEDGING, Phase.SPREADING, Phase.DISCARDING)


LOOKAHEADS = (
    Lookahead[State](
        guesser=guesser,
        features=features,
        turn=lambda state: state.turn,
        search=Effort(steps=240, width=10, doubt=0.02),
        first_look=Effort(steps=400, width=12, doubt=0.02),
        second_look=Effort(steps=2400, turns=2, depth=40),
        shortlist=shortlist,
        half_made=_half_made,
    ),
)
