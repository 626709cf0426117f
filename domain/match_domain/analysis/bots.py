"""The built-in players."""

from collections.abc import Callable, Sequence
from random import Random
from typing import TypeVar

from google.protobuf.message import Message

from match_domain.analysis.knowledge import Knowledge
from match_domain.engine.errors import bad_request, quoted

# Picks one of a seat's legal actions, from what that seat knows.
Bot = Callable[[Knowledge, int, Random], Message]

T = TypeVar("T")


def greedy(known: Knowledge, seat: int, rng: Random) -> Message:
    return known.spec.greedy(known.game, seat, known.game.legal_actions(seat), rng)


def at_random(known: Knowledge, seat: int, rng: Random) -> Message:
    return rng.choice(known.game.legal_actions(seat))


def _search(known: Knowledge, seat: int, rng: Random) -> Message:
    # Here, so that a command that needs no search does not wait for it to load.
    from match_domain.analysis.search import search

    return search(known, seat, rng)


# The default first.
_BY_NAME: dict[str, Bot] = {"greedy": greedy, "random": at_random, "search": _search}
BOTS = tuple(_BY_NAME)
THE_BOTS = f"The bots are {', '.join(BOTS[:-1])} and {BOTS[-1]}"


def find_bot(name: str) -> Bot:
    """Only a built-in one, so a server never imports what a request names."""
    if name.lower() not in _BY_NAME:
        raise bad_request(f"There is no bot {quoted(name)}. {THE_BOTS}.")
    return _BY_NAME[name.lower()]


def for_each_seat(bots: Sequence[T], seats: int) -> list[T]:
    if len(bots) not in (1, seats):
        raise bad_request(f"Name one bot for all seats, or one for each of the {seats}, not {len(bots)}.")
    return [*bots] * (seats // len(bots))
