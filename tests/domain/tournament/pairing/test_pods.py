from itertools import combinations
from random import Random

import pytest

from match_domain.engine.errors import MatchError
from match_domain.tournament.pairing import Entrant, pair_pods, round_key
from tests.domain.tournament.pairing import specified
from tests.domain.tournament.pairing.fields import KEY, after, everyone_in, fresh, having_met, rematches


@pytest.mark.parametrize(
    ("players", "sizes", "tables", "byes"),
    [
        (3, (4, 3), [3], 0),
        (5, (4, 3), [4], 1),
        (6, (4, 3), [3, 3], 0),
        (14, (4, 3), [4, 4, 3, 3], 0),
        (15, (4,), [4, 4, 4], 3),
        (11, (5, 4, 3), [4, 4, 3], 0),
        (7, (4, 2), [4, 2], 1),
    ],
)
def test_short_pods_come_before_byes(players, sizes, tables, byes):
    pairing = pair_pods([Entrant(number, -number) for number in range(1, players + 1)], KEY, sizes)
    assert ([len(table) for table in pairing.tables], len(pairing.byes)) == (tables, byes)
    assert [number for table in (*pairing.tables, pairing.byes) for number in sorted(table)] == [*range(1, players + 1)]


def test_byes_go_to_the_lowest_of_those_who_have_had_fewest():
    field = [Entrant(number, 1000 - number, byes=int(number in (4, 6))) for number in range(1, 7)]
    assert pair_pods(field, KEY, (4,)).byes == (3, 5)


@pytest.mark.parametrize(("players", "sizes", "rounds"), [(14, (4, 3), 2), (11, (3,), 3), (66, (4, 3), 5)])
def test_the_search_is_the_specified_one(players, sizes, rounds):
    rng, field = Random(players), fresh(players)
    for round in range(1, rounds + 1):
        key = round_key(b"pods", round)
        pairing = pair_pods(rng.sample(field, players), key, sizes)
        expected = specified.pods(field, key, sorted(map(len, pairing.tables), reverse=True))
        assert (pairing.tables, pairing.byes) == expected, round
        field = after(field, pairing, rng)


@pytest.mark.parametrize("players", [7, 8, 10, 11])
def test_small_fields_get_the_fewest_repeats_that_there_can_be(players):
    def fewest(rest, sizes):
        if not sizes:
            return 0
        return min(repeats(table) + fewest(rest - set(table), sizes[1:]) for table in combinations(rest, sizes[0]))

    def repeats(table):
        return sum(field[a - 1].opponents.count(b) for a, b in combinations(table, 2))

    rng, field = Random(players), fresh(players)
    for round in range(1, 5):
        pairing = pair_pods(field, round_key(b"few", round), (4, 3))
        assert sum(map(repeats, pairing.tables)) == fewest(set(range(1, players + 1)), list(map(len, pairing.tables)))
        field = after(field, pairing, rng)


def test_the_search_reaches_further_for_a_leader_who_has_met_the_next_87():
    field = [Entrant(number, 100 * (3000 - number)) for number in range(1, 2049)]
    field = having_met(field, [(1, other) for other in range(2, 89)])
    pairing = pair_pods(field, KEY, (4, 3))
    assert everyone_in(pairing) == list(range(1, 2049))
    assert rematches(field, pairing) == []


def test_four_rounds_at_one_table_give_everyone_every_seat():
    rng, field = Random(1), fresh(4)
    for round in range(1, 5):
        field = after(field, pair_pods(field, round_key(b"seats", round), (4,)), rng)
    assert [sorted(one.seats) for one in field] == [[1, 2, 3, 4]] * 4


def test_too_few_players_are_refused():
    with pytest.raises(MatchError, match="A table needs 3 players, and there are only 2 to pair"):
        pair_pods(fresh(2), KEY, (4, 3))
