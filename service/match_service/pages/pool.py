"""Writes each distinct value once, so that a thousand tables cost little more than their differences."""

from itertools import chain, repeat
from typing import Any


class Pool:
    """Distinct JSON values, each stored once. web/assets/replay/data.js unpacks them.

    In `items`, an array is the list of its members' places, all of which come before it. An object is such a list of
    its values, after the complement (~) of the place of its keys.
    """

    def __init__(self) -> None:
        self.items: list[Any] = []
        self._values: list[Any] = []
        self._places: dict[object, int] = {}

    def add(self, value: Any, like: int | None = None) -> int:
        """A value's place. `like` is that of a value which may be much the same: their equal parts cost no work."""
        if like is not None and type(self._values[like]) is not type(value):
            like = None
        if like is not None and self._values[like] == value:
            return like
        item = value
        if isinstance(value, dict | list):
            members = [list(value), *value.values()] if isinstance(value, dict) else value
            likes = [max(place, ~place) for place in self.items[like]] if like is not None else []
            item = [self.add(member, other) for member, other in zip(members, chain(likes, repeat(None)), strict=False)]
            if isinstance(value, dict):
                item[0] = ~item[0]
        key = tuple(item) if isinstance(item, list) else (type(item), item)
        if key not in self._places:
            self._places[key] = len(self.items)
            self.items.append(item)
            self._values.append(value)
        return self._places[key]
