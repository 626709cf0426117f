"""The registry: the one place that names the games."""

import re
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

from match_domain.engine.errors import MatchError, Reason, did_you_mean, quoted
from match_domain.engine.spec import GameSpec

if TYPE_CHECKING:
    from match_domain.scenes.scene import Scene

# A game's id, and the name of its folder here.
GAMES = {
    "royal-four-ces": "royal_four_ces",
    "rex": "rex",
    "friends": "friends",
    "4789": "four789",
    "cosplay-battle": "cosplay_battle",
}


def find_game(name: str) -> GameSpec:
    """The game with this id, in any letter case and with any word separator."""
    game_id = re.sub(r"[\s_]+", "-", name.strip().lower())
    if game_id not in GAMES:
        raise MatchError(
            Reason.REASON_NOT_FOUND,
            f"There is no game {quoted(name)}.{did_you_mean(game_id, GAMES)} The games are {', '.join(GAMES)}.",
        )
    return _load(game_id)


def all_games() -> list[GameSpec]:
    return [_load(game_id) for game_id in GAMES]


def scene_class(game_id: str) -> "type[Scene[Any]]":
    """Loaded apart from the rules, which a server runs without it."""
    found: type[Scene[Any]] = import_module(f"{__name__}.{GAMES[game_id]}.scene").SCENE
    return found


@cache
def _load(game_id: str) -> GameSpec:
    spec: GameSpec = import_module(f"{__name__}.{GAMES[game_id]}").GAME
    return spec
