"""The cosplay battle as the search sees it."""

from match_domain.engine.lookahead import Effort, Lookahead
from match_domain.games.cosplay_battle.lookahead.candidates import candidates
from match_domain.games.cosplay_battle.lookahead.features import features
from match_domain.games.cosplay_battle.lookahead.hidden import guesser
from match_domain.games.cosplay_battle.lookahead.shortlist import shortlist
from match_domain.games.cosplay_battle.state import State


def _turn(state: State) -> tuple[int, int]:
    return state.round, state.turn.number


_LOOKAHEAD = Lookahead(
    guesser,
    features,
    _turn,
    search=Effort(700, turns=2, depth=40, width=4, margin=0.015, caution=1),
    first_look=Effort(120, turns=1, depth=20, width=6),
    second_look=Effort(2000, turns=2, depth=40),
    candidates=candidates,
    shortlist=shortlist,
)

LOOKAHEADS = (_LOOKAHEAD, _LOOKAHEAD)
