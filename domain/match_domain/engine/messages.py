"""Messages are slow to build and to read, and play keeps coming back to the same ones."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, ParamSpec, TypeVar, cast

from google.protobuf.message import Message

MessageT = TypeVar("MessageT", bound=Message)
KeyT = TypeVar("KeyT")
T = TypeVar("T")
P = ParamSpec("P")

# A bound, since card sets and boards are their users' own.
_KEPT = 4096
_LONGEST_KEPT = 512


def shared(make: Callable[P, T]) -> Callable[P, T]:
    """Makes each result once, and then gives that one again. So nobody may change it."""
    return cast(Callable[P, T], lru_cache(maxsize=_KEPT)(make))


class Made(dict[KeyT, T]):
    """Like `shared`, for a loop that looks up many: a subscript is quicker than a call."""

    def __init__(self, make: Callable[[KeyT], T], most: int) -> None:
        self._make, self._most = make, most

    def __missing__(self, key: KeyT) -> T:
        if len(self) >= self._most:
            self.clear()
        made = self[key] = self._make(key)
        return made


class Readings(dict[bytes, T]):
    """What messages of one kind say, by their bytes. Encoding one and looking it up is quicker than reading it.

    Each is read when it is first looked up, and the reading is then shared. So nobody may change it.
    """

    def __init__(self, kind: type[MessageT], read: Callable[[MessageT], T]) -> None:
        self._parse: Callable[[bytes], Any] = kind.FromString
        self._read: Callable[[Any], T] = read

    def __missing__(self, encoded: bytes) -> T:
        reading = self._read(self._parse(encoded))
        keep(self, encoded, reading)
        return reading


def keep(readings: dict[bytes, T], encoded: bytes, reading: T) -> None:
    if len(encoded) <= _LONGEST_KEPT:
        if len(readings) >= _KEPT:
            readings.clear()
        readings[encoded] = reading
