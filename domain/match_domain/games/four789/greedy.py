"""The bot of each version. Neither looks further than the present turn."""

from collections.abc import Sequence
from random import Random

from google.protobuf.message import Message

from match_domain.engine.bots import best_of
from match_domain.engine.game import Game
from match_domain.games.four789.scoring import Scorer
from match_domain.games.four789.scoring_v2 import SiegeScorer
from match_domain.games.four789.state import State


def greedy(game: Game[State], seat: int, legal: Sequence[Message], rng: Random) -> Message:
    return best_of(legal, Scorer(game.state, seat).score, rng, noise=0.1)


def greedy_v2(game: Game[State], seat: int, legal: Sequence[Message], rng: Random) -> Message:
    return best_of(legal, SiegeScorer(game.state, seat).score, rng, noise=0.1)
