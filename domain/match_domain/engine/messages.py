"""Messages are slow to build and to read, and play keeps coming back to the same ones."""

from collections.abc import Callable
from functools import lru_cache
from typing import ParamSpec, TypeVar, cast

from google.protobuf.message import Message

MessageT = TypeVar("MessageT", bound=Message)
P = ParamSpec("P")

# A bound, since card sets and boards are their users' own.
_KEPT = 4096


def shared(make: Callable[P, MessageT]) -> Callable[P, MessageT]:
    """Makes each message once, and then gives that one again. So nobody may change it."""
    return cast(Callable[P, MessageT], lru_cache(maxsize=_KEPT)(make))
