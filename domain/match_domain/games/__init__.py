"""The registry: the one place that names the games."""

import re
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

from match_domain.engine.errors import MatchError, Reason, bad_request, did_you_mean, quoted
from match_domain.engine.spec import GameSpec

if TYPE_CHECKING:
    from match_domain.engine.lookahead import Lookahead
    from match_domain.scenes.scene import Scene

# A game's id, and the name of its folder here.
GAMES = {
    "royal-four-ces": "royal_four_ces",
    "rex": "rex",
    "friends": "friends",
    "4789": "four789",
    "cosplay-battle": "cosplay_battle",
}


def find_game(name: str, version: int = 1) -> GameSpec:
    """A game under one version of its rules. 0, which is an unset field of the API, means 1."""
    specs = versions_of(name)
    if not 0 <= version <= len(specs):
        raise bad_request(f"{specs[0].title} has no rules version {version}. Its newest is {len(specs)}.")
    return specs[max(version, 1) - 1]


def newest_game(name: str) -> GameSpec:
    return versions_of(name)[-1]


def versions_of(name: str) -> tuple[GameSpec, ...]:
    """Each version of a game, oldest first."""
    wanted = name if name in GAMES else game_id(name)
    if wanted not in GAMES:
        raise MatchError(
            Reason.REASON_NOT_FOUND,
            f"There is no game {quoted(name)}.{did_you_mean(wanted, GAMES)} The games are {', '.join(GAMES)}.",
        )
    return _load(wanted)


def game_id(name: str) -> str:
    """An id may be typed in any letter case and with any word separator."""
    return re.sub(r"[\s_]+", "-", name.strip().lower())


def all_games() -> list[GameSpec]:
    """Version 1 of each."""
    return [find_game(game) for game in GAMES]


def all_versions() -> list[GameSpec]:
    return [spec for game in GAMES for spec in _load(game)]


def scene_class(game: str) -> "type[Scene[Any]]":
    """Loaded apart from the rules, which a server runs without it."""
    found: type[Scene[Any]] = import_module(f"{__name__}.{GAMES[game]}.scene").SCENE
    return found


@cache
def lookahead_of(spec: GameSpec) -> "Lookahead[Any]":
    """Loaded apart from the rules too."""
    found: Lookahead[Any] = import_module(f"{spec.package}.lookahead").LOOKAHEADS[spec.rules_version - 1]
    return found


@cache
def _load(game: str) -> tuple[GameSpec, ...]:
    specs: tuple[GameSpec, ...] = import_module(f"{__name__}.{GAMES[game]}").SPECS
    return specs
