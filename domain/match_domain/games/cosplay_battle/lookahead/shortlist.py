"""The actions that are worth trying."""

from collections.abc import Sequence

from google.protobuf.message import Message

from match_domain.engine.game import Game
from match_domain.games.cosplay_battle.careful_scoring import CarefulScorer
from match_domain.games.cosplay_battle.state import State


def shortlist(game: Game[State], seat: int, legal: Sequence[Message]) -> list[Message]:
    return sorted(legal, key=CarefulScorer(game.state, seat).score, reverse=True)
