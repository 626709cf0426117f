"""A Swiss round for tables of more than two: filled by points, then searched for fewer repeated opponents."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, pairwise

from match_domain.tournament.pairing.entrants import Entrant, Pairing, check_enough, in_order
from match_domain.tournament.pairing.lots import player_lot
from match_domain.tournament.pairing.seating import seated
from match_domain.tournament.pairing.table_sizes import Splits

REACH = 24
# Swaps alone get stuck where there are few tables, so a field up to this size is also searched from other starts.
SMALL_FIELD = 64
STARTS_TIMES_PLAYERS = 1024


def pair_pods(entrants: Sequence[Entrant], key: bytes, sizes: Sequence[int]) -> Pairing:
    """`sizes` has the wanted size of a table, and then the smaller ones that are allowed."""
    check_enough(len(entrants), min(sizes))
    splits = Splits(sizes, len(entrants))
    count = next(count for count in range(len(entrants), 0, -1) if count in splits)
    everyone = in_order(entrants, key)
    byes = sorted(everyone, key=lambda one: -one.byes)[count:]
    order = [one for one in everyone if one not in byes]

    search = _Search(order, splits.parts(count)[::-1])
    cost, tables = search.improved(range(count))
    if cost[0] and count <= SMALL_FIELD:
        for draw in range(1, STARTS_TIMES_PLAYERS // count + 1):
            start = sorted((player_lot(key, one.number, draw), player) for player, one in enumerate(order))
            other_cost, other_tables = search.improved([player for _, player in start])
            if other_cost < cost:
                cost, tables = other_cost, other_tables
    return Pairing(seated(order, tables, key), tuple(one.number for one in everyone if one in byes))


class _Search:
    """Swaps players between chairs, which are numbered through all the tables. A player is a place in the order."""

    def __init__(self, order: Sequence[Entrant], sizes: Sequence[int]) -> None:
        player_of = {one.number: player for player, one in enumerate(order)}
        self._met = [Counter(player_of[other] for other in one.opponents if other in player_of) for one in order]
        self._points = [one.points for one in order]
        self._tables = [range(*ends) for ends in pairwise(accumulate(sizes, initial=0))]
        self._table_of = [table for table in self._tables for _ in table]
        self._levels = [sum(self._points[player] for player in table) // len(table) for table in self._table_of]

    def improved(self, start: Sequence[int]) -> tuple[tuple[int, int], list[list[int]]]:
        """The repeats and the distance that swaps bring `start` down to, and the tables."""
        sitting, reach = list(start), REACH
        repeats = [self._meetings(player, sitting, chair) for chair, player in enumerate(sitting)]
        while True:
            if self._sweep(sitting, repeats, reach):
                continue
            if not any(repeats) or reach >= len(sitting):
                break
            reach *= 2
        distance = sum((self._points[player] - level) ** 2 for player, level in zip(sitting, self._levels, strict=True))
        return (sum(repeats) // 2, distance), [[sitting[chair] for chair in table] for table in self._tables]

    def _sweep(self, sitting: list[int], repeats: list[int], reach: int) -> bool:
        """Goes once through the chairs and makes each swap that lowers the cost. Says whether there was one."""
        points, levels, swapped = self._points, self._levels, False
        for a, table in enumerate(self._table_of):
            for b in range(table.stop, min(a + reach + 1, len(sitting))):
                one, other = sitting[a], sitting[b]
                # The most repeats that the two can have afterwards: as many as before only if the distance falls.
                most = repeats[a] + repeats[b] - ((points[one] - points[other]) * (levels[a] - levels[b]) >= 0)
                if most < 0 or (moved := self._meetings(one, sitting, b)) > most:
                    continue
                if moved + self._meetings(other, sitting, a) <= most:
                    sitting[a], sitting[b], swapped = other, one, True
                    for chair in (*table, *self._table_of[b]):
                        repeats[chair] = self._meetings(sitting[chair], sitting, chair)
        return swapped

    def _meetings(self, player: int, sitting: Sequence[int], chair: int) -> int:
        """How often a player has met those who sit at the other chairs of this chair's table."""
        met, meetings = self._met[player], 0
        for other in self._table_of[chair]:
            if other != chair:
                meetings += met.get(sitting[other], 0)
        return meetings
