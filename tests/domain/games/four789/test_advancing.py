import pytest

from match_api.four789.v1 import four789_pb2 as pb
from match_domain.games.four789.state import ROYALS, SEVENS, Phase
from tests.domain.games.four789.table import Table, cards, move, unit
from tests.support.playing_cards import card

PAIRS = "7c 8c / 7d 8d / 7h 8h"


def advancing(units, wall=PAIRS, **position):
    return Table(units, wall, Phase.ADVANCE, **position)


def test_sv21_units_move_in_any_order_once_each_and_must_get_nearer_if_they_can():
    table = advancing("10c:a4 Qc:a3 Jc:c4 Ks:b4")
    table.refused(ROYALS, move("a4", "a3"), "SV22")
    table.refused(ROYALS, pb.EndAdvance(), "SV21")
    table.do(ROYALS, move("a3", "a2"))
    table.refused(ROYALS, move("a2", "a1"), "SV21")
    table.do(ROYALS, move("a4", "a3"))
    table.do(ROYALS, move("c4", "c3"))
    assert table.default(ROYALS) == pb.EndAdvance()
    table.do(ROYALS, pb.EndAdvance())
    assert (table.state.units["b4"], table.state.turn) == (card("Ks"), 6)


def test_sv21_a_jack_that_can_get_nearer_may_not_go_sideways_or_back():
    table = advancing("Jc:a3")
    table.refused(ROYALS, move("a3", "b3"), "SV21")
    table.refused(ROYALS, move("a3", "a4"), "SV21")


def test_sv21_tens_that_are_left_march_without_being_asked():
    table = advancing("Qc:c4 10c:a4 10d:a3 10h:b4")
    table.do(ROYALS, move("c4", "c2"))
    assert (sorted(table.state.units), table.state.turn) == (["a2", "a3", "b3", "c2"], 6)


@pytest.mark.parametrize(
    ("units", "targets"),
    [
        ("10c:b3", "b2"),
        ("10c:b3 Kc:b2", ""),
        ("Jc:b3", "b1 b2"),
        ("Jc:b3 Kc:b2", "b1"),
        ("Jc:a1", "a2 a3 b1 c1"),
        ("Jc:a1 Kc:a2 Kd:b1", "a3"),
        ("Qc:a4", "a2 a3 b2 b3 c2"),
        ("Qc:a4 Kc:a3", "a2 b2 b3 c2"),
        ("Qc:a4 Kc:a3 Kd:b3", ""),
        ("Qc:b1", ""),
        ("Kc:b2", "a1 a2 a3 b1 b3 c1 c2 c3"),
        ("Kc:a4 Kd:a3", "b3 b4"),
    ],
)
def test_sv12_sv22_each_rank_moves_in_its_own_way(units, targets):
    assert advancing(f"{units} Ks:c4").targets(units.split()[0][-2:]) == targets


def test_sv22_a_leap_onto_a_unit_and_a_queen_moving_back_are_refused():
    table = advancing("Jc:a3 10c:a2 10d:a1 Qc:c3")
    table.refused(ROYALS, move("a3", "a1"), "SV22")
    table.refused(ROYALS, move("c3", "c4"), "SV22")


@pytest.mark.parametrize("text", ["10c", "Qc"])
def test_sv23_a_unit_before_a_destroyed_battlement_may_step_sideways(text):
    table = advancing(f"{text}:b1 10d:c1", "7c 8c / x / 7h 8h")
    assert table.legal(ROYALS) == [pb.EndAdvance(), move("b1", "a1")]
    advancing(f"{text}:b1 Ks:c4").refused(ROYALS, move("b1", "a1"), "SV23")


def test_sv17_units_that_move_up_to_the_wall_charge_it_when_the_advance_is_over():
    table = advancing("Jc:a3 Qc:b4 10c:c1", sevens="7s")
    table.do(ROYALS, move("a3", "a1"))
    assert table.stack("a") == cards("7c 8c")
    table.do(ROYALS, move("b4", "b2"))
    assert list(table.state.wall.values()) == [cards("7c"), cards("7d 8d"), cards("7h 8h")]
    assert table.asked == {SEVENS: "commander"}


def test_sv17_a_battlement_that_was_damaged_in_a_fight_is_not_charged_in_that_turn():
    table = Table("Qc:a2", PAIRS, siege="any_range").fight(unit("a2"), sevens="2c 2d", royals="5c 5d")
    table.do(SEVENS, pb.Decline())
    table.do(ROYALS, move("a2", "a1"))
    assert (table.stack("a"), table.state.turn) == (cards("7c"), 6)


def test_sv30_sv31_a_charge_in_the_last_turn_still_wins():
    table = advancing("Jc:b3", "x / 7d / 7h", turn=30)
    table.do(ROYALS, move("b3", "b1"))
    assert list(table.result.winners) == [ROYALS]
