"""Which cards add and subtract to a Royal's level, and so pay for its strike (RF16, RF17)."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from match_api.cards.v1.playing_card_pb2 import Rank
from match_domain.engine.playing_cards import ACE
from match_domain.games.royal_four_ces.state import HIGH_ACE, ROYALS, State

# A set of totals is an integer with one bit for each, offset so that negative totals fit.
_ZERO = 1 << 512


def _values(rank: int) -> tuple[int, ...]:
    return (HIGH_ACE, 1) if rank == ACE else (rank,)


def _with_card(totals: int, rank: int) -> int:
    reached = totals << rank | totals >> rank
    return reached | totals << HIGH_ACE | totals >> HIGH_ACE if rank == ACE else reached


@lru_cache(maxsize=8192)
def _totals_of_all(ranks: tuple[int, ...]) -> int:
    return _with_card(_totals_of_all(ranks[:-1]), ranks[-1]) if ranks else _ZERO


@lru_cache(maxsize=8192)
def _totals_of_some(ranks: tuple[int, ...]) -> int:
    """Of one or more of them."""
    if not ranks:
        return 0
    without_last = _totals_of_some(ranks[:-1])
    return without_last | _with_card(without_last | _ZERO, ranks[-1])


def makes(level: int, ranks: Iterable[int]) -> bool:
    """Whether exactly these cards make the level. Turning every sign over makes its negative too."""
    return bool(_totals_of_all(tuple(ranks)) & _ZERO << abs(level))


def can_complete(level: int, ranks: Iterable[int], spare: Iterable[int]) -> bool:
    """Whether these cards and one or more of the spare ones make the level."""
    wanted_of_spare = _totals_of_all(tuple(ranks)) << level
    return bool(wanted_of_spare & _totals_of_some(tuple(sorted(spare))))


@lru_cache(maxsize=8192)
def royals_made(ranks: tuple[int, ...]) -> list[Rank.ValueType]:
    return [royal for royal in ROYALS if makes(royal, ranks)]


def next_ranks(level: int, pledged: Iterable[int], spare: Iterable[int]) -> tuple[list[int], list[int]]:
    """The spare ranks that would finish the sum, and those after which further spare cards could."""
    so_far, ranks = _totals_of_all(tuple(sorted(pledged))) << level, tuple(sorted(spare))
    finishing, continuing = [], []
    for rank in set(ranks):
        wanted, place = _with_card(so_far, rank), ranks.index(rank)
        if wanted & _ZERO:
            finishing.append(rank)
        if wanted & _totals_of_some(ranks[:place] + ranks[place + 1 :]):
            continuing.append(rank)
    return finishing, continuing


def signed_values(level: int, ranks: Sequence[int]) -> list[int]:
    """What each card counts as. Where several sums work, earlier cards are added, and Aces high, if they can be."""
    values = []
    for index, rank in enumerate(ranks):
        rest = ranks[index + 1 :]
        candidates = [sign * value for sign in (1, -1) for value in _values(rank)]
        values.append(next(value for value in candidates if makes(level - value, rest)))
        level -= values[-1]
    return values


def grid_ranks(state: State, seat: int) -> dict[str, int]:
    """By space, the ranks of the seat's cards that lock no zone."""
    locked = state.locked
    return {space: unit.known.rank for space, unit in state.grid.items() if unit.seat == seat and space not in locked}


def grid_payers(state: State, seat: int, striker: Rank.ValueType) -> dict[str, int]:
    """The ranks that may pay, by space: not the striker, and no card that locks a zone."""
    return {space: rank for space, rank in grid_ranks(state, seat).items() if rank != striker}
