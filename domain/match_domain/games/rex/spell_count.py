"""What an onlooker can tell about who holds spells, by counting (RX8). It is told public facts only (G4)."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple


class Trader(NamedTuple):
    """One party to a trade, with how many of its cards it keeps and how many it gives."""

    seat: int
    keeps: int
    gives: int


@dataclass(frozen=True, slots=True)
class SpellCount:
    """For each group of seats, the most spells that they can hold between them.

    Groups are needed because of trades: either party may then hold a spell, and a cast by one clears the other.
    """

    most: dict[frozenset[int], int]

    @classmethod
    def of_empty_hands(cls, seats: Sequence[int]) -> "SpellCount":
        return cls({frozenset(group): 0 for size in range(len(seats) + 1) for group in combinations(seats, size)})

    def may_hold(self, seat: int) -> bool:
        return self.most[frozenset((seat,))] > 0

    def after_purchase(self, seat: int) -> "SpellCount":
        return SpellCount({group: most + (seat in group) for group, most in self.most.items()})

    def after_cast(self, seat: int) -> "SpellCount":
        return SpellCount({group: min(most, self.most[group | {seat}] - 1) for group, most in self.most.items()})

    def after_trade(self, one: Trader, other: Trader) -> "SpellCount":
        most = dict(self.most)
        for inside, outside in ((one, other), (other, one)):
            for group in most:
                if inside.seat in group and outside.seat not in group:
                    # From each party come no more spells than it had, and no more than the cards that come from it.
                    rest = group - {inside.seat}
                    most[group] = min(
                        self.most[group | {outside.seat}],
                        self.most[group] + outside.gives,
                        self.most[rest | {outside.seat}] + inside.keeps,
                        self.most[rest] + inside.keeps + outside.gives,
                    )
        return SpellCount(most)
