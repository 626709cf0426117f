from itertools import combinations

import pytest

from match_domain.engine.errors import MatchError
from match_domain.tournament.pairing import pair_round_robin, round_robin_rounds
from tests.domain.tournament.pairing.fields import KEY, everyone_in


@pytest.mark.parametrize("players", range(2, 16))
def test_everyone_meets_everyone_once_with_even_seats(players):
    numbers = list(range(3, 3 + players))
    rounds = [pair_round_robin(numbers, numbers, round + 1, KEY) for round in range(round_robin_rounds(players))]
    tables = [table for pairing in rounds for table in pairing.tables]
    assert all(everyone_in(pairing) == numbers for pairing in rounds)
    assert sorted(tuple(sorted(table)) for table in tables) == list(combinations(numbers, 2))
    assert sorted(number for pairing in rounds for number in pairing.byes) == (numbers if players % 2 else [])
    for number in numbers:
        seats = "".join(str(table.index(number) + 1) for table in tables if number in table)
        assert abs(seats.count("1") - seats.count("2")) <= 1
        assert "111" not in seats
        assert "222" not in seats


def test_an_absent_players_opponent_has_a_bye():
    numbers = range(1, 7)
    (a, b), (c, d), last = pair_round_robin(numbers, numbers, 2, KEY).tables
    pairing = pair_round_robin(numbers, set(numbers) - {a, c, d}, 2, KEY)
    assert (pairing.tables, pairing.byes) == ((last,), (b,))


@pytest.mark.parametrize(
    ("present", "round", "error"),
    [([1, 2, 3, 4], 4, "ends with round 3"), ([1], 1, "only 1"), ([1, 2, 5], 2, "Player 5 has no place")],
)
def test_what_the_schedule_cannot_pair_is_refused(present, round, error):
    with pytest.raises(MatchError, match=error):
        pair_round_robin([1, 2, 3, 4], present, round, KEY)
