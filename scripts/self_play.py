"""Seeded matches between greedy bots, which now and then try a random action, as rows of features."""

import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from match_api.v1.games_pb2 import PlayBegan
from match_api.v1.log_pb2 import Setting
from match_api.v1.service_pb2 import MatchPlan
from match_domain.analysis.knowledge import sent_to
from match_domain.analysis.win_chances import seats_in_play, shares
from match_domain.engine.chance import Chance
from match_domain.engine.game import Game, GameSetup
from match_domain.engine.spec import GameSpec
from match_domain.games import lookahead_of
from match_domain.match.opening import draft_opening, read_setup

Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Settings:
    """A table `[version.N]` of the game's file in fitting/."""

    matches: int
    # The matches take these in turn: the share of actions that are random.
    exploring: Sequence[float] = (0.0, 0.05, 0.15)
    # And these: `seats`, and any options.
    plans: Sequence[dict[str, Any]] = field(default_factory=lambda: [{}])
    units: int = 16
    epochs: int = 20
    # The lambda of TD(lambda): 1 learns from results alone, and less leans on the next positions' own estimates.
    trace: float = 0.9
    rate: float = 0.004
    decay: float = 0.02

    @classmethod
    def of(cls, spec: GameSpec) -> "Settings":
        text = (Path(__file__).parent / "fitting" / f"{spec.id}.toml").read_text(encoding="utf-8")
        return cls(**tomllib.loads(text)["version"][str(spec.rules_version)])


class Played(NamedTuple):
    """The positions of one match, each before a decision."""

    # By position and row; then the features, or the index of the seat. A row that is only padding has index -1.
    rows: Floats
    row_seats: NDArray[np.int8]
    in_play: NDArray[np.bool_]
    # Whether the action that followed was a random one.
    explored: NDArray[np.bool_]
    result: Floats


class _RandomChance(Chance):
    def __init__(self, rng: Random) -> None:
        super().__init__()
        self._rng = rng

    def _pick(self, purpose: str, outcomes: Sequence[object]) -> int:
        return int(self._rng.random() * len(outcomes))


def self_play(spec: GameSpec, settings: Settings) -> Iterator[Played]:
    setups = [_setup(spec, plan) for plan in settings.plans]
    for number in range(settings.matches):
        setup = setups[number // len(settings.exploring) % len(setups)]
        yield _play(spec, setup, settings.exploring[number % len(settings.exploring)], Random(f"fitting {number}"))


def _setup(spec: GameSpec, plan: dict[str, Any]) -> GameSetup:
    options = [Setting(name=name, value=str(value)) for name, value in plan.items() if name != "seats"]
    wanted = MatchPlan(game=spec.id, rules_version=spec.rules_version, seats=plan.get("seats", 0), options=options)
    return read_setup(draft_opening(wanted))[1]


def _play(spec: GameSpec, setup: GameSetup, exploring: float, rng: Random) -> Played:
    game, features, widest = spec.game_class(setup), lookahead_of(spec).features, max(spec.seat_counts)
    game.chance = _RandomChance(rng)
    game.emit(PlayBegan())
    game.start({})
    game.play_on()
    known = {seat: (spec.game_class(setup), 0) for seat in game.seats}
    positions, in_play, explored = [], [], []
    while game.result is None:
        seat, playing = min(game.questions()), seats_in_play(game)
        legal = game.legal_actions(seat)
        action = legal[0] if len(legal) == 1 else spec.greedy(_caught_up(known, seat, game), seat, legal, rng)
        tried = rng.choice(legal) if rng.random() < exploring else action
        positions.append(features(game.state) if len(playing) > 1 else {})
        in_play.append([one in playing for one in range(1, widest + 1)])
        explored.append(tried is not action)
        game.play(seat, tried)
    depth, blank = max(map(len, positions)), [0.0] * len(next(iter(positions[0].values())))
    return Played(
        np.array([[*rows.values(), *[blank] * (depth - len(rows))] for rows in positions], np.float32),
        np.array([[*rows, *[0] * (depth - len(rows))] for rows in positions], np.int8) - np.int8(1),
        np.array(in_play),
        np.array(explored),
        np.array([*shares(game.result, game.seats), *[0.0] * (widest - setup.seats)], np.float32),
    )


def _caught_up(known: dict[int, tuple[Game[Any], int]], seat: int, game: Game[Any]) -> Game[Any]:
    """The seat's own fold, since a bot that is given the whole game could see through cards."""
    own, folded = known[seat]
    for event in sent_to(seat, game.emitted[folded:]):
        own.apply(event)
    known[seat] = own, len(game.emitted)
    return own
