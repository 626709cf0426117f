"""How far a seat is from locking the zones that it still needs."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from match_domain.games.royal_four_ces.board import Board
from match_domain.games.royal_four_ces.state import HIGH_ACE

# The most steps in a turn.
REACH = 6
# In steps: what each rank below the highest costs a card that must fight its way through, and what a card costs
# that has yet to be drawn and added.
WEAK = 0.3
_MISSING = 4
_FAR = 30


class Race(NamedTuple):
    """With one card sent to each open zone."""

    runners: list[str]
    steps: int
    # The ranks that they lack, where they must fight.
    weakness: int
    # The fewest steps that lock a zone with no clash. It is above REACH if no turn is long enough.
    clear: int


class Routes:
    """A board's distances. A set of spaces is an integer with a bit for each."""

    def __init__(self, board: Board) -> None:
        # A spare column keeps a step from wrapping round.
        self._row = len(board.rows[0]) + 1
        self.bits = {space: 1 << (int(space[1:]) * self._row + ord(space[0]) - ord("a")) for space in board.rays}
        self._all = sum(self.bits.values())
        self._steps = {}
        self._from_marks = {}
        for zone, (owner, _) in board.zones.items():
            steps = dict.fromkeys(board.rays, _FAR) | board.steps_from([zone], board.zones)
            self._steps[zone] = steps
            self._from_marks[zone] = min(steps[mark] for mark in board.marks[3 - owner]) + _MISSING

    def _beside(self, spaces: int) -> int:
        return spaces << 1 | spaces >> 1 | spaces << self._row | spaces >> self._row

    def race(self, zones: tuple[str, ...], attacks: Mapping[str, int], taken: int) -> Race:
        """For the cards that can move, with what each counts when attacking, past the spaces that are taken."""
        bits, near, empty = self.bits, _near(self, zones), self._all & ~taken
        within = [0]
        reached = sum([bits[zone] for zone in zones]) & empty
        for _ in range(REACH):
            within.append(reached := reached | self._beside(reached))
            reached &= empty
        offers = []
        for space, attack in attacks.items():
            least = near[space][0][0] if zones else 0
            lacks = 0 if least <= REACH and within[least] & bits[space] else HIGH_ACE - attack
            offers += [(steps + lacks * WEAK, zone, space, steps, lacks) for steps, zone in near[space]]
        runners: list[str] = []
        left, total, weakness = list(zones), 0, 0
        for _, zone, space, steps, lacks in sorted(offers):
            if zone in left and space not in runners:
                runners.append(space)
                left.remove(zone)
                total, weakness = total + steps, weakness + lacks
                if not left:
                    break
        free = sum([bits[space] for space in attacks])
        clear = next((steps for steps, spaces in enumerate(within) if spaces & free), REACH + 1)
        return Race(runners, total + sum([self._from_marks[zone] for zone in left]), weakness, clear)

    def steps_to(self, zones: tuple[str, ...]) -> dict[str, list[tuple[int, str]]]:
        """From each space to each of these zones, the nearest first."""
        return {space: sorted((self._steps[zone][space], zone) for zone in zones) for space in self.bits}


_near = lru_cache(maxsize=256)(Routes.steps_to)
routes_of = lru_cache(maxsize=32)(Routes)
