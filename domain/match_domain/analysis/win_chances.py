"""Each seat's chance of winning, by a small network that scripts/fit_win_chances.py fits to self-play."""

import json
from collections.abc import Sequence
from functools import cache
from math import exp
from operator import mul
from typing import Any

from match_api.v1.games_pb2 import MatchEnded
from match_domain.engine.game import Game
from match_domain.engine.game_files import game_text
from match_domain.engine.spec import GameSpec
from match_domain.games import lookahead_of

# By seat, from seat 1. They add up to 1, since a draw counts as a win that is shared.
Chances = tuple[float, ...]

# Sums and `exp` differ in their last digits between machines, which must not tip a choice.
_PLACES = 6


class WinChances:
    def __init__(self, spec: GameSpec, fitted: dict[str, Any]) -> None:
        self._features, self._bounded = lookahead_of(spec).features, lookahead_of(spec).bounded
        self._bias: float = fitted["bias"]
        self._weights: list[float] = fitted["weights"]
        self._units = [(unit["gain"], unit["bias"], unit["weights"]) for unit in fitted["units"]]

    def of(self, game: Game[Any]) -> Chances:
        """In a whole game."""
        if game.result is not None:
            return shares(game.result, game.seats)
        in_play = seats_in_play(game)
        rows = self._features(game.state) if game.began and len(in_play) > 1 else {}
        scores = {seat: self._score(rows[seat]) if seat in rows else 0.0 for seat in in_play}
        highest = max(scores.values())
        odds = [exp(scores[seat] - highest) if seat in scores else 0.0 for seat in game.seats]
        total = sum(odds)
        return tuple([round(one / total, _PLACES) for one in odds])

    def _score(self, row: Sequence[float]) -> float:
        score: float = self._bias + sum(map(mul, self._weights, row))
        for gain, bias, weights in self._units:
            if (level := sum(map(mul, weights, row), bias)) > 0:
                score += gain * level
        return self._bounded(row, score) if self._bounded else score


@cache
def win_chances(spec: GameSpec) -> WinChances:
    return WinChances(spec, json.loads(game_text(f"{spec.package}.lookahead", "weights", spec.rules_version, "json")))


def seats_in_play(game: Game[Any]) -> set[int]:
    """Those that may yet win or draw."""
    return game.contenders() - game.resigned or set(game.seats) - game.resigned or set(game.seats)


def shares(result: MatchEnded, seats: Sequence[int]) -> Chances:
    sharing = result.winners or result.drawn or seats
    return tuple([(seat in sharing) / len(sharing) for seat in seats])
