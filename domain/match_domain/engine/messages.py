"""Messages are slow to build and to read, and play keeps coming back to the same ones."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, ParamSpec, TypeVar, cast

from google.protobuf.message import Message

MessageT = TypeVar("MessageT", bound=Message)
T = TypeVar("T")
P = ParamSpec("P")

# A bound, since card sets and boards are their users' own.
_KEPT = 4096
_LONGEST_KEPT = 512


def shared(make: Callable[P, MessageT]) -> Callable[P, MessageT]:
    """Makes each message once, and then gives that one again. So nobody may change it."""
    return cast(Callable[P, MessageT], lru_cache(maxsize=_KEPT)(make))


def read_once(read: Callable[[MessageT], T]) -> Callable[[MessageT], T]:
    """Gives one reading for all equal messages, so nobody may change it. Encoding one is quicker than reading it."""

    @lru_cache(maxsize=_KEPT)
    def read_encoded(kind: Any, encoded: bytes) -> T:
        # From a copy, or the reading would keep alive all that the message is part of, and change with it.
        return read(kind.FromString(encoded))

    def reading(message: MessageT) -> T:
        encoded = message.SerializeToString()
        return read_encoded(type(message), encoded) if len(encoded) <= _LONGEST_KEPT else read(message)

    return reading
