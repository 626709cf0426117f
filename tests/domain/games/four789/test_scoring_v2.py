from random import Random

import pytest

from match_api.four789.v1 import four789_pb2 as pb
from match_domain.games import find_game
from match_domain.games.four789.state import ROYALS, SEVENS, Phase
from tests.domain.games.four789.table import mustering, v2


def choice(table, seat, seed):
    return find_game("4789", 2).greedy(table.game, seat, table.legal(seat), Random(seed))


every_seed = pytest.mark.parametrize("seed", range(3))


@every_seed
def test_a_short_supply_still_makes_a_full_line_with_its_king_in_the_middle(seed):
    table = mustering("Jc Qd")
    while ROYALS in table.asked:
        table.do(ROYALS, choice(table, ROYALS, seed))
    assert [unit.rank for unit in table.state.mustered.values()] == [12, 13, 11]


@every_seed
def test_a_queen_keeps_away_from_a_ruin(seed):
    table = v2("Qc:a2", "x / 7d 8d 9d / 7h", Phase.ADVANCE)
    assert choice(table, ROYALS, seed).target == "b1"


@every_seed
def test_no_reinforcement_is_spent_on_a_commander_that_would_wait(seed):
    table = v2("Qc:a3", "7c 8c / 7d 8d / 7h 8h", Phase.REINFORCE)
    table.state.nines_allowed = True
    assert isinstance(choice(table.rearranged(), SEVENS, seed), pb.Reinforce)


@every_seed
def test_the_whole_wall_turns_on_a_lone_third_king(seed):
    assert choice(v2("Ks:b3 Jc:a2", lost="Kc Kd"), SEVENS, seed) == pb.EngageRow(row=3)
