"""Win chances as rows of blocks, with the entries spread evenly over the columns."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from match_domain.analysis.review import Decision
from match_domain.analysis.win_chances import Chances

_BLOCKS = " ▁▂▃▄▅▆▇█"
_STEPS = len(_BLOCKS) - 1


class Axis(NamedTuple):
    entries: int
    width: int

    def column_of(self, entry: int) -> int:
        return round((entry - 1) * (self.width - 1) / max(1, self.entries - 1))

    def entry_at(self, column: int) -> int:
        return 1 + round(column * (self.entries - 1) / max(1, self.width - 1))


def curve_rows(chances: Sequence[Chances], seat: int, axis: Axis, height: int) -> list[str]:
    """From the top. Any chance above zero shows, and only a certain win is full."""
    most = height * _STEPS
    shares = [chances[axis.entry_at(column) - 1][seat - 1] for column in range(axis.width)]
    levels = [min(max(round(share * most), 1), most - 1) if 0 < share < 1 else round(share * most) for share in shares]
    return [
        "".join(_BLOCKS[min(max(level - row * _STEPS, 0), _STEPS)] for level in levels)
        for row in reversed(range(height))
    ]


def marked_columns(mistakes: Iterable[Decision], axis: Axis) -> dict[int, int]:
    """The seat that made the costliest mistake in each column that has one."""
    return {axis.column_of(one.entry): one.seat for one in sorted(mistakes, key=lambda one: one.loss)}
