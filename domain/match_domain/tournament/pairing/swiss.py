"""A Swiss round for two seats: the pairing that best meets the aims, taken in order."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from match_domain.tournament.pairing.entrants import Entrant, Pairing, check_enough, in_order
from match_domain.tournament.pairing.lots import pair_lot
from match_domain.tournament.pairing.matching import Cost, Pair, cheapest_pairs
from match_domain.tournament.pairing.seating import seated

# In a larger field, 30 rounds leave everyone new to at least half of the others. By Dirac's theorem the rest can then
# be paired with no rematch, whoever has the bye.
SMALL_FIELD = 64
WINDOW = 24

# One for each part of a cost.
_FAULTS = (
    "It has more rematches than it needs.",
    "Its rematches are between players who have met more often than they need have.",
    "It gives the bye to a player who has had more byes than another who could take it.",
    "It gives the bye to a player with more points than another who could take it.",
    "It pairs players who are further apart in points than they need be.",
    "It evens out the seats less well than it could.",
    "It is not the pairing that the round's lot gives.",
)
# The largest field for 1 round, for 2, and so on. From 9 players up, this is Appendix E of the Magic Tournament Rules.
_LARGEST_FIELDS = (2, 4, 8, 8, 32, 64, 128, 226, 409)


def usual_rounds(players: int, seats: int) -> int:
    """How many Swiss rounds to play if the organiser does not say."""
    if seats == 2:
        return bisect_left(_LARGEST_FIELDS, players) + 1
    return 1 if players <= seats else max(2, (players - 1).bit_length() - 1)


def pair_swiss(entrants: Sequence[Entrant], key: bytes) -> Pairing:
    check_enough(len(entrants), 2)
    field = _Field(entrants, key)
    return field.pairing(field.best()[0])


def check_swiss(entrants: Sequence[Entrant], key: bytes, pairing: Pairing) -> str:
    """Says how a pairing differs from the procedure's, or gives "". Any pairing of the least cost passes."""
    named = [number for table in (*pairing.tables, pairing.byes) for number in table]
    if sorted(named) != sorted(one.number for one in entrants):
        return "It does not have each player of the round exactly once."
    if not pairing.tables or any(len(table) != 2 for table in pairing.tables):
        return "It does not seat its players at tables of two."
    if len(pairing.byes) > 1:
        return "It gives more byes than it needs."
    field = _Field(entrants, key)
    pairs = field.pairs(pairing)
    best, offered = field.best()
    given, least = field.total(pairs), field.total(best)
    if given > least:
        return next(fault for fault, a, b in zip(_FAULTS, given, least, strict=True) if a != b)
    if not offered.issuperset(pairs):
        return "It pairs players who are further apart in the round's order than the procedure looks."
    expected = field.pairing(pairs)
    if [set(table) for table in pairing.tables] != [set(table) for table in expected.tables]:
        return "Its tables are not in the procedure's order."
    for number, (table, wanted) in enumerate(zip(pairing.tables, expected.tables, strict=True), 1):
        if tuple(table) != wanted:
            return f"The players of table {number} have each other's seats."
    return ""


class _Field:
    """A round's players, known by their places in its order. The place after the last stands for the bye."""

    def __init__(self, entrants: Sequence[Entrant], key: bytes) -> None:
        self._key = key
        self._order = in_order(entrants, key)
        self._bye = len(entrants)
        self._leans = [one.seats.count(1) - one.seats.count(2) for one in self._order]
        # Ranks compare as the points do, and take fewer bits of a weight.
        self._ranks = {points: rank for rank, points in enumerate(sorted({one.points for one in entrants}))}

    def best(self) -> tuple[list[Pair], set[Pair]]:
        """The cheapest pairs, and all the pairs that they were chosen from."""
        places = self._bye + self._bye % 2
        for offered in self._offers():
            if pairs := cheapest_pairs(places, {pair: self._cost(*pair) for pair in offered}):
                return pairs, set(offered)
        raise AssertionError("The last offer has every pair.")

    def total(self, pairs: Iterable[Pair]) -> Cost:
        return tuple(map(sum, zip(*(self._cost(*pair) for pair in pairs), strict=True)))

    def pairs(self, pairing: Pairing) -> list[Pair]:
        place = {one.number: place for place, one in enumerate(self._order)}
        tables = [(min(place[a], place[b]), max(place[a], place[b])) for a, b in pairing.tables]
        return tables + [(place[number], self._bye) for number in pairing.byes]

    def pairing(self, pairs: Sequence[Pair]) -> Pairing:
        tables = seated(self._order, (pair for pair in pairs if pair[1] != self._bye), self._key)
        return Pairing(tables, tuple(self._order[a].number for a, b in pairs if b == self._bye))

    def _offers(self) -> Iterator[list[Pair]]:
        """Ever wider choices of pairs. All but the last hold no rematch, and no bye but for those who are due it."""
        order, count = self._order, self._bye
        if count > SMALL_FIELD:
            due = min((one.byes, one.points) for one in order)
            byes = [(a, self._bye) for a, one in enumerate(order) if count % 2 and (one.byes, one.points) == due]
            window = WINDOW
            while window < 2 * count:
                near = ((a, b) for a in range(count) for b in range(a + 1, min(a + window + 1, count)))
                yield [(a, b) for a, b in near if order[b].number not in order[a].opponents] + byes
                window *= 2
        yield list(combinations(range(count + count % 2), 2))

    def _cost(self, a: int, b: int) -> Cost:
        one = self._order[a]
        if b == self._bye:
            return 0, 0, one.byes, self._ranks[one.points], 0, 0, pair_lot(self._key, 0, one.number)
        other = self._order[b]
        met = one.opponents.count(other.number)
        lean, other_lean = self._leans[a], self._leans[b]
        clash = min(abs(lean), abs(other_lean)) if lean * other_lean > 0 else 0
        lot = pair_lot(self._key, one.number, other.number)
        return min(met, 1), met, 0, 0, (one.points - other.points) ** 2, clash, lot
