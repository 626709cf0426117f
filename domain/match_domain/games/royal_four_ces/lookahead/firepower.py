"""What strikes a seat can pay for, how likely they are to land, and what harm they would do."""

from functools import cache, lru_cache
from itertools import combinations

from match_domain.games.royal_four_ces.payments import makes
from match_domain.games.royal_four_ces.strikes import CRITICAL, MISS, RANGE_DIE

# A counter is worth its card if the faces that would win, times the RP at stake, come to this.
_WORTH_A_CARD = 9
_MOST_PAID = 3


@lru_cache(maxsize=16384)
def payable(ranks: tuple[int, ...], strikers: tuple[tuple[int, int], ...]) -> int:
    """The RP that these cards pay for. The strikers, as RP and level, are served in order with the fewest cards."""
    total = 0
    for points, level in strikers:
        if (left := _after_paying(ranks, level)) is not None:
            total, ranks = total + points, left
    return total


@lru_cache(maxsize=32768)
def _after_paying(ranks: tuple[int, ...], level: int) -> tuple[int, ...] | None:
    for size in range(1, _MOST_PAID + 1):
        for paid in combinations(ranks, size):
            if makes(level, paid):
                left = list(ranks)
                for rank in paid:
                    left.remove(rank)
                return tuple(left)
    return None


@cache
def stands(roll: int, points: int, against: int, behind: int) -> float:
    """The chance that a standing roll wins its chain, with so many counters against it and so many to back it."""
    if not against or (CRITICAL - roll) * points < _WORTH_A_CARD:
        return 1.0
    beaten = sum(1 - stands(higher, points, behind, against - 1) for higher in range(roll + 1, CRITICAL + 1))
    return ((roll + 1) * stands(roll, points, against - 1, behind) + beaten) / len(RANGE_DIE)


@cache
def lands(points: int, against: int, behind: int) -> float:
    """The chance that a strike goes through, before its roll."""
    return sum(stands(roll, points, against, behind) for roll in RANGE_DIE if roll != MISS) / len(RANGE_DIE)
