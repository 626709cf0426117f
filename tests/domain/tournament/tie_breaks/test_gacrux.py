"""Agreement with gacrux, FIDE's own checker, on every tie-break that it has too."""

import random
from decimal import Decimal
from fractions import Fraction

import pytest
from gacrux.tiebreak import tiebreak

from match_domain.tournament.tie_breaks import How, Outcome, Points
from tests.domain.tournament.tie_breaks.crosstables import (
    CHESS,
    MAGIC,
    crosstable,
    rank,
    seeded_round_robin,
    seeded_swiss,
)

THEIR_NAMES = {
    "buchholz": "BH/V2026",
    "buchholz-cut1": "BH/C1/V2026",
    "sonneborn-berger": "SB/V2026",
    "head-to-head": "DE",
}
SYSTEMS = [CHESS, MAGIC, Points(Fraction(3), Fraction(2), Fraction(1))]


def letter(record, points):
    if record.how is How.BYE:
        return "P"
    if record.how is How.PLAYED:
        return {Outcome.WIN: "W", Outcome.DRAW: "D", Outcome.LOSS: "L"}[record.outcome]
    return {points.win: "W", points.draw: "D", 0: "Z"}[record.points]


def by_gacrux(records, points, names, rounds, round_robin):
    """Each player's rank, points and tie-breaks."""
    games = []
    for number, own in records.items():
        for record in own:
            game = {"round": record.round, "played": record.how in (How.PLAYED, How.BYE)}
            game["white"] = {"cid": number, "result": letter(record, points)}
            for other in record.opponents:
                game["black"] = {"cid": other, "result": letter(records[other][record.round - 1], points)}
            if record.how is not How.ABSENT and all(number < other for other in record.opponents):
                games.append(game)
    worth = {"W": points.win, "D": points.draw, "L": points.loss, "P": points.win, "Z": 0}
    tournament = {
        "tournamentType": "",
        "numRounds": rounds,
        "scoreSystem": {"game": {result: Decimal(float(value)) for result, value in worth.items()}},
        "competitors": [{"cid": number, "random": number} for number in records],
        "gameList": games,
    }
    asked = {
        "tiebreak": ["PTS", *map(THEIR_NAMES.get, names)],
        "pre_determined": round_robin,
        "swiss": not round_robin,
        "check": False,
    }
    answer = tiebreak(tournament, rounds, asked).compute_tiebreaks(tournament, asked)
    return {one["cid"]: (one["rank"], *map(Fraction, one["tiebreakScore"])) for one in answer["competitors"]}


def compare(rows, seed, round_robin):
    points, rounds = SYSTEMS[seed % 3], len(rows[0].split())
    records = crosstable(rows, points)
    # Alone, head to head has the largest ties to break.
    for names in (["head-to-head"], random.Random(seed).sample(list(THEIR_NAMES), 4)):
        theirs = by_gacrux(records, points, names, rounds, round_robin)
        for one in rank(records, points, names, rounds, round_robin=round_robin):
            place, score, *values = theirs[one.number]
            assert (one.rank, one.points) == (place, score), (seed, one.number)
            # For head to head gacrux gives a place, which the rank has checked.
            sums = {name: value for name, value in zip(names, values, strict=True) if name != "head-to-head"}
            assert sums.items() <= one.tie_breaks.items(), (seed, one.number)


@pytest.mark.parametrize("first", range(0, 200, 50))
def test_swiss_tournaments_with_forfeits_and_byes(first):
    for seed in range(first, first + 50):
        compare(seeded_swiss(seed, players=4 + seed % 19, rounds=1 + seed % 8), seed, round_robin=False)


def test_round_robins_with_forfeits():
    for seed in range(50):
        compare(seeded_round_robin(seed, players=3 + seed % 8), seed, round_robin=True)
