"""A knockout: a fixed bracket for two seats, and for pods a plan that brings the field down to one table."""

from collections.abc import Collection, Sequence
from functools import cache
from itertools import count

from match_domain.engine.errors import bad_request
from match_domain.engine.text import either
from match_domain.tournament.pairing.entrants import Pairing, check_enough
from match_domain.tournament.pairing.table_sizes import Splits


def knockout_rounds(players: int, sizes: Sequence[int]) -> int:
    """With pods, players who leave can make it fewer."""
    check_enough(players, min(sizes))
    return (players - 1).bit_length() if max(sizes) == 2 else len(_plan(players, sizes))


def pair_knockout(seeds: Sequence[int], remaining: Collection[int], stage: int, sizes: Sequence[int]) -> Pairing:
    """`seeds` has all who began the knockout, best first. `stage` counts its rounds from 1."""
    left = set(remaining)
    check_enough(len(left), min(sizes))
    if unseeded := left.difference(seeds):
        raise bad_request(f"Player {min(unseeded)} has no seed in the knockout. Pair by hand.")
    if max(sizes) == 2:
        return _bracket(seeds, left, stage)
    return _pods([number for number in seeds if number in left], sizes)


def _bracket(seeds: Sequence[int], left: Collection[int], stage: int) -> Pairing:
    rounds = knockout_rounds(len(seeds), (2,))
    positions: dict[int, list[int]] = {}
    for position, number in enumerate(seeds):
        # Each round folds the bracket in half, so that its first position meets its last.
        for played in range(min(stage, rounds)):
            position = min(position, 2 ** (rounds - played) - 1 - position)
        if number in left:
            positions.setdefault(position, []).append(number)
    groups = list(positions.values())
    if crowded := next((group for group in groups if len(group) > 2), None):
        raise bad_request(
            f"The bracket has {len(crowded)} players left for the table of player {crowded[0]}, which seats 2. "
            "Pair this round by hand."
        )
    return Pairing(
        tuple(tuple(one) for one in groups if len(one) == 2), tuple(one[0] for one in groups if len(one) == 1)
    )


def _pods(players: Sequence[int], sizes: Sequence[int]) -> Pairing:
    wanted = _plan(len(players), sizes)[0]
    byes = len(players) - sum(wanted)
    tables: list[list[int]] = [[] for _ in wanted]
    # Dealt to and fro, so that the table with the best seed of one row gets the worst of the next.
    rows = ([at for at, size in enumerate(wanted) if size > row][:: -1 if row % 2 else 1] for row in range(max(wanted)))
    for at, number in zip((at for row in rows for at in row), players[byes:], strict=True):
        tables[at].append(number)
    return Pairing(tuple(map(tuple, tables)), tuple(players[:byes]))


def _plan(players: int, sizes: Sequence[int]) -> list[list[int]]:
    """The sizes of each round's tables: as few rounds as can be, and in each as many players kept as that allows."""
    # A table puts out all but its winner.
    losers = Splits((size - 1 for size in sizes), players - 1)
    if players - 1 not in losers:
        fewer = next(fewer for fewer in range(players, 0, -1) if fewer - 1 in losers)
        raise bad_request(
            f"Tables of {either(sorted(sizes))} cannot bring {players} players down to one winner. "
            f"A knockout of {fewer} would work."
        )

    @cache
    def within(field: int, rounds: int) -> list[list[int]] | None:
        if rounds == 0:
            return []
        for kept in range(min(field - 1, max(sizes) ** (rounds - 1)), 0, -1):
            fits = field - kept in losers and kept - 1 in losers and losers.count(field - kept) <= kept
            if fits and (later := within(kept, rounds - 1)) is not None:
                return [[lost + 1 for lost in losers.parts(field - kept)], *later]
        return None

    return next(plan for rounds in count(1) if (plan := within(players, rounds)))
