"""Quick ways to make and copy the small records that play is full of."""

from collections.abc import Callable
from dataclasses import fields
from functools import cache
from operator import attrgetter
from typing import Any, TypeVar

T = TypeVar("T")

# `quickly(Kind, values)` is the named tuple `Kind(*values)`, made in half the time.
quickly = tuple.__new__


def shallow_copy(original: T) -> T:
    """A dataclass with the same values in its fields. It takes a tenth of the time of `copy.copy`."""
    kind: Any = type(original)
    copy: T = kind(*_values(kind)(original))
    return copy


@cache
def _values(kind: Any) -> Callable[[Any], tuple[object, ...]]:
    return attrgetter(*(field.name for field in fields(kind)))
