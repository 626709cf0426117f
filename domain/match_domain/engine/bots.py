"""The built-in players."""

from collections.abc import Callable, Sequence
from random import Random

from google.protobuf.message import Message

from match_domain.engine.errors import bad_request, quoted
from match_domain.engine.spec import Bot, GameSpec

BOTS = ("greedy", "random")


def random_bot(game: object, seat: int, legal: Sequence[Message], rng: Random) -> Message:
    return rng.choice(legal)


def best_of(legal: Sequence[Message], score: Callable[[Message], float], rng: Random, noise: float) -> Message:
    """The action with the highest score, after adding up to `noise` to each, so that close calls go either way."""
    return max(legal, key=lambda action: score(action) + rng.random() * noise)


def check_bot(name: str) -> None:
    if name.lower() not in BOTS:
        raise bad_request(f"There is no bot {quoted(name)}. The bots are {' and '.join(BOTS)}.")


def find_bot(spec: GameSpec, name: str) -> Bot:
    check_bot(name)
    return spec.greedy if name.lower() == "greedy" else random_bot
