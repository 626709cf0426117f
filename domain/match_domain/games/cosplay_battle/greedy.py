"""The greedy bot of each version. Version 1's must choose as it always has, so that its seeds repeat."""

from collections.abc import Sequence
from random import Random

from google.protobuf.message import Message

from match_domain.engine.bots import best_of
from match_domain.engine.game import Game
from match_domain.games.cosplay_battle.careful_scoring import CarefulScorer
from match_domain.games.cosplay_battle.scoring import Scorer
from match_domain.games.cosplay_battle.state import State

_NOISE = 0.001


def greedy(game: Game[State], seat: int, legal: Sequence[Message], rng: Random) -> Message:
    return best_of(legal, Scorer(game.state, seat).score, rng, _NOISE)


def careful(game: Game[State], seat: int, legal: Sequence[Message], rng: Random) -> Message:
    return best_of(legal, CarefulScorer(game.state, seat).score, rng, _NOISE)
