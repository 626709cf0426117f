"""Writes each distinct value once, so that a thousand tables cost little more than their differences."""

from typing import TypeAlias

from match_domain.scenes.inert import inert

Value: TypeAlias = "str | float | tuple[Value, ...]"


class Pool:
    """Distinct values, each stored once.

    In `items`, a tuple is the list of its members' places, all of which come before it.
    """

    def __init__(self) -> None:
        self.items: list[str | float | list[int]] = []
        self._places: dict[Value, int] = {}

    def add(self, value: Value) -> int:
        place = self._places.get(value)
        if place is None:
            if isinstance(value, tuple):
                self.items.append([self.add(member) for member in value])
            else:
                self.items.append(inert(value) if isinstance(value, str) else value)
            place = self._places[value] = len(self.items) - 1
        return place
