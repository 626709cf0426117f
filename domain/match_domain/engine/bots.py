"""What the games' greedy bots share."""

from collections.abc import Callable, Sequence
from random import Random

from google.protobuf.message import Message


def best_of(legal: Sequence[Message], score: Callable[[Message], float], rng: Random, noise: float) -> Message:
    """The action with the highest score, after adding up to `noise` to each, so that close calls go either way."""
    return max(legal, key=lambda action: score(action) + rng.random() * noise)
