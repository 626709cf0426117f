"""Friends, as the search and the analysis see it."""

from match_domain.engine.lookahead import Effort, Lookahead
from match_domain.games.friends.lookahead.features import features
from match_domain.games.friends.lookahead.hidden import guesser
from match_domain.games.friends.lookahead.shortlist import puts_off, shortlist
from match_domain.games.friends.state import Phase, State


def _stage(state: State) -> tuple[int, bool]:
    """A turn is one action, so play goes on to the end of the round, or of the swaps."""
    return state.round, state.phase is Phase.BETWEEN_ROUNDS


LOOKAHEADS = (
    Lookahead(
        guesser,
        features,
        _stage,
        search=Effort(steps=220, turns=1, depth=4, width=8),
        first_look=Effort(steps=400, turns=1, depth=6, width=10),
        second_look=Effort(steps=1600, turns=1, depth=20),
        shortlist=shortlist,
        puts_off=puts_off,
    ),
)
