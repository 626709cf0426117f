"""4789 as the search and the analysis see it."""

from collections.abc import Hashable
from functools import partial

from match_domain.engine.lookahead import Effort, Lookahead
from match_domain.games.four789.lookahead.features import bounded, features
from match_domain.games.four789.lookahead.hidden import guesser
from match_domain.games.four789.lookahead.shortlist import is_idle_call, shortlist
from match_domain.games.four789.scoring import Scorer
from match_domain.games.four789.scoring_v2 import SiegeScorer
from match_domain.games.four789.state import Phase, State


def _stage(state: State) -> Hashable:
    """What counts as a turn: a whole muster, reinforcement or advance, or any one step of the fighting.

    The features work out a fight's odds, which says more than dealing it a few times would.
    """
    if state.phase in (Phase.MUSTER, Phase.REINFORCE):
        return state.turn, state.phase
    if state.phase in (Phase.ADVANCE, Phase.CHARGE):
        return state.turn
    return state.turn, state.phase, len(state.engagements), len(state.deck), len(state.closed)


LOOKAHEADS = tuple(
    Lookahead(
        guesser=guesser,
        features=features,
        turn=_stage,
        search=Effort(steps=120, turns=1, depth=8, width=14, margin=0.003, caution=0.2, doubt=0.01, at_once=True),
        first_look=Effort(steps=200, turns=1, depth=8, width=20, doubt=0.02, at_once=True),
        second_look=Effort(steps=look_again, turns=16, depth=16),
        shortlist=partial(shortlist, scorer),
        binds_nothing=is_idle_call,
        bounded=bounded,
    )
    # Version 2 has twice as many decisions to look at again.
    for scorer, look_again in ((Scorer, 4000), (SiegeScorer, 2400))
)
