"""Fields of players with a history, made by playing rounds with seeded results."""

from dataclasses import replace
from itertools import combinations

from match_domain.tournament.pairing import Entrant, round_key

KEY = round_key(bytes(range(32)), 1)


def fresh(players):
    return [Entrant(number, 0) for number in range(1, players + 1)]


def after(entrants, pairing, rng, win=300, draw=100, draws=0.15):
    """The field once this round has been played."""
    field = {one.number: one for one in entrants}
    for table in pairing.tables:
        winner = None if rng.random() < draws else rng.choice(table)
        for seat, number in enumerate(table, 1):
            one = field[number]
            field[number] = replace(
                one,
                points=one.points + (draw if winner is None else win * (number == winner)),
                opponents=(*one.opponents, *(other for other in table if other != number)),
                seats=(*one.seats, seat),
            )
    for number in pairing.byes:
        field[number] = replace(field[number], points=field[number].points + win, byes=field[number].byes + 1)
    return list(field.values())


def everyone_in(pairing):
    return sorted(number for table in (*pairing.tables, pairing.byes) for number in table)


def having_met(entrants, tables):
    opponents = {one.number: list(one.opponents) for one in entrants}
    for table in tables:
        for number in table:
            opponents[number] += [other for other in table if other != number]
    return [replace(one, opponents=tuple(opponents[one.number])) for one in entrants]


def rematches(entrants, pairing):
    """Each two who share a table and have met before, the lower number first."""
    opponents = {one.number: one.opponents for one in entrants}
    return [(a, b) for table in pairing.tables for a, b in combinations(sorted(table), 2) if b in opponents.get(a, ())]
