"""What a pairing is made from, and what it gives."""

from collections.abc import Iterable
from dataclasses import dataclass

from match_domain.engine.errors import bad_request
from match_domain.tournament.pairing.lots import player_lot


@dataclass(frozen=True)
class Entrant:
    """A player who is to be paired, and their tournament so far."""

    number: int
    points: int  # in hundredths
    opponents: tuple[int, ...] = ()  # one for each meeting
    byes: int = 0  # those that a pairing gave
    seats: tuple[int, ...] = ()  # from 1, oldest first


@dataclass(frozen=True)
class Pairing:
    """A round. Each table has its players' numbers in seat order, and the top table is first."""

    tables: tuple[tuple[int, ...], ...]
    byes: tuple[int, ...] = ()


def in_order(entrants: Iterable[Entrant], key: bytes) -> list[Entrant]:
    """By points, most first, and then by lot."""
    return sorted(entrants, key=lambda one: (-one.points, player_lot(key, one.number)))


def check_enough(players: int, smallest_table: int) -> None:
    if players < smallest_table:
        there = "there is only 1" if players == 1 else f"there are only {players}" if players else "there are none"
        raise bad_request(f"A table needs {smallest_table} players, and {there} to pair.")
