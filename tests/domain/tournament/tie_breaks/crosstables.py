"""Tournaments to rank: written as crosstables, or made from a seed."""

import random
import re
from fractions import Fraction

from match_domain.tournament.tie_breaks import How, Outcome, Points, Ranking, RoundRecord

MAGIC = Points(Fraction(3), Fraction(1), Fraction(0))
CHESS = Points(Fraction(1), Fraction(1, 2), Fraction(0))
OUTCOMES = {"+": Outcome.WIN, "=": Outcome.DRAW, "-": Outcome.LOSS}


def crosstable(rows, points=MAGIC):
    """Records from a row of cells for each player, numbered from 1.

    +2 is a win against 2, -2,3 a loss in a pod, +2:2-1-0 gives the games, and +F2 is a forfeit. BYE is the pairing's.
    +R, =R and -R are requested byes, -- is an absence, and ... a table that is still out.
    """
    return {
        number: [_record(round, cell, points) for round, cell in enumerate(row.split(), 1) if cell != "..."]
        for number, row in enumerate(rows, 1)
    }


def _record(round, cell, points):
    if cell == "BYE":
        return RoundRecord(round, How.BYE, points.win, Outcome.WIN)
    if cell in ("--", "-R"):
        return RoundRecord(round, How.ABSENT if cell == "--" else How.REQUESTED_BYE, Fraction(0))
    sign, kind, opponents, games = re.fullmatch(r"([+=-])([FR]?)([\d,]*):?(.*)", cell).groups()
    scored = getattr(points, OUTCOMES[sign])
    if kind == "R":
        return RoundRecord(round, How.REQUESTED_BYE, scored)
    return RoundRecord(
        round,
        How.FORFEIT if kind else How.PLAYED,
        Fraction(0) if cell.startswith("-F") else scored,
        OUTCOMES[sign],
        tuple(map(int, opponents.split(","))),
        tuple(map(int, (games or "0-0-0").split("-"))),
    )


def seeded_swiss(seed, players, rounds, seats=2):
    """Rows with late entries, drops, byes of each kind, forfeits, double losses and rematches."""
    dice = random.Random(seed)
    rows = {number: [] for number in range(1, players + 1)}
    enters = {number: dice.randint(1, rounds) if dice.random() < 0.1 else 1 for number in rows}
    leaves = {number: dice.randint(1, rounds) if dice.random() < 0.15 else rounds for number in rows}
    for round in range(1, rounds + 1):
        present = []
        for number, row in rows.items():
            if number > 2 and not enters[number] <= round <= leaves[number]:
                row.append("--")
            elif number > 2 and dice.random() < 0.08:
                row.append(dice.choice(["+R", "=R", "=R", "-R"]))
            else:
                present.append(number)
        dice.shuffle(present)
        for start in range(0, len(present), seats):
            _play(present[start : start + seats], rows, dice)
    return [" ".join(row) for row in rows.values()]


def seeded_round_robin(seed, players):
    dice = random.Random(seed)
    rows = {number: [] for number in range(1, players + 1)}
    circle = [*rows, *[0] * (players % 2)]
    for _ in circle[1:]:
        for seat in range(len(circle) // 2):
            _play([number for number in (circle[seat], circle[-1 - seat]) if number], rows, dice)
        circle.insert(1, circle.pop())
    return [" ".join(row) for row in rows.values()]


def _play(table, rows, dice):
    if len(table) == 1:
        rows[table[0]].append("BYE")
        return
    first, others = dice.choices(
        [("+", "-"), ("-", "+"), ("=", "="), ("-", "-"), ("+F", "-F"), ("-F", "+F"), ("-F", "-F")],
        [30, 30, 24, 2, 6, 6, 2],
    )[0]
    for number in table:
        opponents = ",".join(str(other) for other in table if other != number)
        rows[number].append((first if number == table[0] else others) + opponents)


def rank(*results, **options):
    return Ranking(*results, **options).ranked()


def explain(number, *results, **options):
    return Ranking(*results, **options).explain(number)
