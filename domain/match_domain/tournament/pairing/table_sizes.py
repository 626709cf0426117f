"""How to make up a number from tables of the allowed sizes."""

from collections.abc import Iterable


class Splits:
    """For each total up to `most`, the fewest parts that add up to it, and of those the fewest of the smallest."""

    def __init__(self, parts: Iterable[int], most: int) -> None:
        self._parts = sorted(set(parts))
        # For each total that can be made: how many parts in all, then how many of each, from the smallest up.
        self._counts = {0: (0,) * (len(self._parts) + 1)}
        for total in range(1, most + 1):
            ways = [
                tuple(count + (at in (0, index)) for at, count in enumerate(self._counts[total - part]))
                for index, part in enumerate(self._parts, 1)
                if total - part in self._counts
            ]
            if ways:
                self._counts[total] = min(ways)

    def __contains__(self, total: int) -> bool:
        return total in self._counts

    def count(self, total: int) -> int:
        return self._counts[total][0]

    def parts(self, total: int) -> list[int]:
        """The smallest first."""
        return [part for part, count in zip(self._parts, self._counts[total][1:], strict=True) for _ in range(count)]
