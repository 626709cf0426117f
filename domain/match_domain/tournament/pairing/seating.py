"""The order of a round's tables, and who takes which seat."""

from collections.abc import Iterable, Sequence
from functools import cache

from match_domain.tournament.pairing.entrants import Entrant
from match_domain.tournament.pairing.lots import player_lot


def seated(order: Sequence[Entrant], tables: Iterable[Iterable[int]], key: bytes) -> tuple[tuple[int, ...], ...]:
    """Turns tables of places in `order` into tables of numbers. A table ranks as its best-placed player does."""
    return tuple(_seats([order[place] for place in table], key) for table in sorted(tables, key=min))


def _seats(table: Sequence[Entrant], key: bytes) -> tuple[int, ...]:
    """Gives players the seats that they have had least, then not the seat that they had last, then goes by lot."""
    players = sorted(table, key=lambda one: player_lot(key, one.number))

    @cache
    def best(standing: frozenset[int]) -> tuple[int, int, tuple[int, ...]]:
        seat = len(players) - len(standing) + 1
        choices = []
        for index in standing:
            had, had_last, rest = best(standing - {index})
            earlier = players[index].seats
            choices.append((had + earlier.count(seat), had_last + (earlier[-1:] == (seat,)), (index, *rest)))
        return min(choices, default=(0, 0, ()))

    return tuple(players[index].number for index in best(frozenset(range(len(players))))[2])
