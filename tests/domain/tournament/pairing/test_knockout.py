from random import Random

import pytest

from match_domain.engine.errors import MatchError
from match_domain.tournament.pairing import Pairing, knockout_rounds, pair_knockout
from tests.domain.tournament.pairing.fields import everyone_in

EIGHT = range(1, 9)


def test_the_bracket_is_fixed_and_the_better_seed_sits_first():
    assert pair_knockout(EIGHT, EIGHT, 1, (2,)) == Pairing(((1, 8), (2, 7), (3, 6), (4, 5)))
    assert pair_knockout(EIGHT, {8, 2, 6, 4}, 2, (2,)) == Pairing(((2, 6), (4, 8)))
    assert pair_knockout(EIGHT, {8, 6}, 3, (2,)) == Pairing(((6, 8),))


def test_top_seeds_have_the_byes():
    seeds = [50, 40, 30, 20, 10]
    assert pair_knockout(seeds, seeds, 1, (2,)) == Pairing(((20, 10),), (50, 40, 30))


def test_one_whose_opponent_has_left_has_a_bye():
    assert pair_knockout(EIGHT, {2, 3, 5}, 2, (2,)) == Pairing(((2, 3),), (5,))


@pytest.mark.parametrize(
    ("players", "sizes", "pairing"),
    [
        (4, (4,), Pairing(((1, 2, 3, 4),))),
        (7, (4,), Pairing(((4, 5, 6, 7),), (1, 2, 3))),
        (8, (4, 3), Pairing(((3, 6, 7), (4, 5, 8)), (1, 2))),
        (9, (4, 3), Pairing(((3, 6, 7), (4, 5, 8, 9)), (1, 2))),
        (10, (4, 3), Pairing(((3, 6, 7, 10), (4, 5, 8, 9)), (1, 2))),
        (16, (4,), Pairing(((1, 8, 9, 16), (2, 7, 10, 15), (3, 6, 11, 14), (4, 5, 12, 13)))),
    ],
)
def test_pods_are_balanced_by_seed(players, sizes, pairing):
    seeds = range(1, players + 1)
    assert pair_knockout(seeds, seeds, 1, sizes) == pairing


@pytest.mark.parametrize(
    ("sizes", "fields"),
    [
        ((2,), [*range(2, 35), 2048]),
        ((4, 3), [*range(3, 70), 2048]),
        ((4,), range(4, 70, 3)),
        ((3,), range(3, 40, 2)),
        ((4, 3, 2), range(2, 20)),
    ],
)
def test_a_field_comes_down_to_one_winner_in_the_fewest_rounds(sizes, fields):
    rng = Random(1)
    for players in fields:
        left = seeds = list(range(1, players + 1))
        rounds = knockout_rounds(players, sizes)
        assert sizes[0] ** (rounds - 1) < players <= sizes[0] ** rounds
        for stage in range(1, rounds + 1):
            pairing = pair_knockout(seeds, left, stage, sizes)
            assert everyone_in(pairing) == sorted(left)
            assert pairing.tables
            assert {len(table) for table in pairing.tables} <= set(sizes)
            left = [*pairing.byes, *map(rng.choice, pairing.tables)]
        assert len(left) == 1


@pytest.mark.parametrize(
    ("remaining", "sizes", "error"),
    [
        ({1, 4, 5, 2}, (2,), "3 players left for the table of player 1, which seats 2. Pair this round by hand"),
        ({1, 9}, (2,), "Player 9 has no seed"),
        ({1}, (2,), "A table needs 2 players"),
        ({1, 2}, (4, 3), "A table needs 3 players"),
        ({1, 2, 3, 4, 5}, (4,), "cannot bring 5 players down to one winner"),
    ],
)
def test_what_cannot_be_paired_is_refused(remaining, sizes, error):
    with pytest.raises(MatchError, match=error):
        pair_knockout(EIGHT, remaining, 2, sizes)


def test_a_field_that_full_pods_cannot_bring_down_is_told_one_that_they_can():
    with pytest.raises(MatchError, match=r"Tables of 4 cannot bring 8 players .* A knockout of 7 would work"):
        knockout_rounds(8, (4,))
