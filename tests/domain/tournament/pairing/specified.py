"""docs/pairing.md written out a second time, slowly, with none of the product's code."""

from hashlib import sha256
from itertools import combinations, permutations
from struct import pack


def player_lot(key, number, draw=0):
    return sha256(b"matchctl/1/tournament/player-lot\0" + key + pack(">II", draw, number)).hexdigest()


def pair_lot(key, *numbers):
    return int(sha256(b"matchctl/1/tournament/pair-lot\0" + key + pack(">II", *sorted(numbers))).hexdigest()[:8], 16)


def ordered(entrants, key):
    return sorted(entrants, key=lambda one: (-one.points, player_lot(key, one.number)))


def seated(entrants, tables, key):
    def unevenness(players):
        seats = list(enumerate(players, 1))
        return sum(one.seats.count(seat) for seat, one in seats), sum(one.seats[-1:] == (seat,) for seat, one in seats)

    order = ordered(entrants, key)
    tables = sorted(tables, key=lambda table: min(map(order.index, table)))
    drawn = (sorted(table, key=lambda one: player_lot(key, one.number)) for table in tables)
    return tuple(tuple(one.number for one in min(permutations(table), key=unevenness)) for table in drawn)


def every_pairing(players):
    """Each is a list of tables and a list of at most one bye."""
    if len(players) % 2:
        for bye in players:
            yield from ((tables, [bye]) for tables, _ in every_pairing([one for one in players if one is not bye]))
    elif players:
        for other in players[1:]:
            for tables, _ in every_pairing([one for one in players[1:] if one is not other]):
                yield [(players[0], other), *tables], []
    else:
        yield [], []


def aims(tables, byes, key):
    leans = [sorted(one.seats.count(1) - one.seats.count(2) for one in table) for table in tables]
    return (
        sum(a.number in b.opponents for a, b in tables),
        sum(b.opponents.count(a.number) for a, b in tables),
        [(one.byes, one.points) for one in byes],
        sum((a.points - b.points) ** 2 for a, b in tables),
        sum(max(low, -high, 0) for low, high in leans),
        sum(pair_lot(key, a.number, b.number) for a, b in tables) + sum(pair_lot(key, 0, one.number) for one in byes),
    )


def swiss(entrants, key):
    tables, byes = min(every_pairing(entrants), key=lambda way: aims(*way, key))
    return seated(entrants, tables, key), tuple(one.number for one in byes)


def pods(entrants, key, sizes):
    """`sizes` has the size of each table."""
    order = ordered(entrants, key)
    byes = sorted(order, key=lambda one: (one.byes, -order.index(one)))[: len(order) - sum(sizes)]
    players = [one for one in order if one not in byes]
    table_of = [table for table, size in enumerate(sizes) for _ in range(size)]

    def table(chairs, number):
        first = table_of.index(number)
        return chairs[first : first + sizes[number]]

    levels = [sum(one.points for one in table(players, number)) // size for number, size in enumerate(sizes)]

    def cost(chairs, numbers=None):
        numbers = numbers or range(len(sizes))
        return (
            sum(a.opponents.count(b.number) for number in numbers for a, b in combinations(table(chairs, number), 2)),
            sum((one.points - levels[number]) ** 2 for number in numbers for one in table(chairs, number)),
        )

    def search(chairs):
        reach = 24
        while True:
            before = chairs
            for a, b in combinations(range(len(chairs)), 2):
                if b - a <= reach and len(touched := {table_of[a], table_of[b]}) == 2:
                    swapped = list(chairs)
                    swapped[a], swapped[b] = chairs[b], chairs[a]
                    chairs = swapped if cost(swapped, touched) < cost(chairs, touched) else chairs
            if chairs is before:
                if not cost(chairs)[0] or reach >= len(chairs):
                    return chairs
                reach *= 2

    found = [search(players)]
    if cost(found[0])[0] and len(players) <= 64:
        for draw in range(1, 1024 // len(players) + 1):
            found.append(search(sorted(players, key=lambda one: player_lot(key, one.number, draw))))
    tables = [table(min(found, key=cost), number) for number in range(len(sizes))]
    return seated(entrants, tables, key), tuple(one.number for one in order if one in byes)
