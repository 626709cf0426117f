"""What version 2 of the rules changes."""

from itertools import permutations

import pytest

from match_api.four789.v1 import four789_pb2 as pb
from match_api.v1.games_pb2 import Ending
from match_domain.games import find_game
from match_domain.games.four789.state import ROYALS, SEVENS, SPADES, Phase
from tests.domain.games.four789.table import (
    Table,
    appoint,
    cards,
    lane,
    move,
    muster,
    mustering,
    reinforce,
    row,
    smokescreen,
    unit,
    v2,
)
from tests.support.playing_cards import card

FULL = "7c 8c 9c / 7d 8d 9d / 7h 8h 9h"


def test_the_defaults_are_four_rows_and_two_reinforcements():
    assert [{option.name: option.default for option in find_game("4789", version).options} for version in (1, 2)] == [
        {"depth": "3", "sevens_per_turn": "1", "siege": "front_row", "max_turns": "30"},
        {"depth": "4", "sevens_per_turn": "2", "siege": "front_row", "max_turns": "30"},
    ]


def test_sv4_a_battlement_of_7_8_and_9_has_one_card_against_a_queens_two():
    assert v2("Qc:a2", FULL).declare(unit("a2")) == (1, 2)


def test_sv4_sv20_each_battlement_brings_one_card_to_a_row_and_a_taunt_adds_one():
    assert v2("Qc:a2", "7c 8c 9c / 7d / 7h 8h").declare(row(2)) == (3, 2)
    table = v2("10c:a4 10d:b4 10h:c4", FULL)
    table.state.revealed = ["a4", "b4", "c4"]
    table.rearranged().do(ROYALS, pb.Taunt())
    table.do(SEVENS, pb.AcceptTaunt())
    assert table.state.sides[SEVENS].due == 4


def test_sv4_a_stack_loses_one_unit_to_each_damage():
    table = v2("Qc:a1", FULL).duel(unit("a1"), sevens="6c", royals="5c 5d")
    assert (table.stack("a"), table.state.destroyed) == (cards("7c 8c"), set())


def test_sv7_with_only_kings_left_the_royals_may_bring_nobody():
    table = mustering("", units="Qc:a2")
    assert {action.cell for action in table.legal(ROYALS, pb.Muster)} == {"a4", "b4", "c4"}
    assert table.default(ROYALS) == pb.Decline()
    assert table.do(ROYALS, pb.Decline()) == [pb.MusterEnded()]
    assert (table.state.mustered, table.asked) == ({}, {SEVENS: "reinforce"})


@pytest.mark.parametrize("others", ["Jc", "Jc Qd"])
def test_sv7_a_line_may_end_after_as_many_units_as_the_supply_has_of_other_ranks(others):
    table = mustering(others)
    for text, cell in zip(others.split(), ("a4", "b4"), strict=False):
        table.refused(ROYALS, pb.Decline(), "SV7")
        table.do(ROYALS, muster(text, cell))
    assert table.offered(ROYALS, pb.Muster) == cards("Kc Kd Kh Ks")
    table.do(ROYALS, pb.Decline())
    assert list(table.state.mustered.values()) == cards(others)


def test_sv7_a_line_that_the_other_ranks_can_fill_may_not_end_early():
    table = mustering("Jc Jd Jh")
    for text, cell in (("Ks", "a4"), ("Jc", "b4"), ("Jd", "c4")):
        table.refused(ROYALS, pb.Decline(), "SV7")
        table.do(ROYALS, muster(text, cell))
    assert table.asked == {SEVENS: "reinforce"}


def test_sv7_a_line_without_a_king_may_take_any_of_the_cells():
    table = mustering("Jc Qd")
    table.refused(ROYALS, muster("Jc", "c4"), "SV2")
    table.do(ROYALS, muster("Jc", "b4"))
    table.do(ROYALS, muster("Qd", "c4"))
    assert table.asked == {SEVENS: "reinforce"}


@pytest.mark.parametrize("length", [2, 3])
def test_sv7_g4_the_sevens_see_the_same_whether_or_not_a_line_holds_a_king(length):
    seen = []
    for line in permutations(["Jc", "Qd", "Ks"], length):
        table, sights = mustering("Jc Qd"), []
        actions = [muster(text, cell) for text, cell in zip(line, ("a4", "b4", "c4"), strict=False)]
        for action in [*actions, pb.Decline()][:3]:
            table.do(ROYALS, action)
            sights.append((table.seen_by(SEVENS), table.asked))
        seen.append(sights)
    assert seen == [seen[0]] * 6
    assert seen[0][-1][1] == {SEVENS: "reinforce"}


def test_sv7_the_last_king_of_the_supply_is_not_placed_unasked():
    table = mustering("", units="Kc:a4 Kd:b4 Kh:a2")
    assert table.legal(ROYALS) == [pb.Decline(), muster("Ks", "c4")]


@pytest.mark.parametrize(("others", "optional"), [("Jc Jd Jh", True), ("Jc Jd Jh Js", False)])
def test_sv7_sv27_hearts_force_no_king_on_the_royals(others, optional):
    table = mustering(others, royals="6h")
    for text, cell in (("Jc", "a4"), ("Jd", "b4"), ("Jh", "c4")):
        table.do(ROYALS, muster(text, cell))
    assert (table.asked, pb.Decline() in table.legal(ROYALS)) == ({ROYALS: "muster"}, optional)


def test_sv7_sv31_royals_who_bring_nobody_lose_at_the_limit():
    table = mustering("", wall=FULL, sevens="7s", turn=28)
    for _ in range(3):
        table.do(ROYALS, pb.Decline())
    assert (list(table.result.winners), table.result.ending) == ([SEVENS], Ending.ENDING_CAP)


def test_sv17_a_jack_that_ends_its_move_in_the_front_row_does_no_damage_in_that_turn():
    table = v2("Jc:a3", phase=Phase.ADVANCE)
    events = table.do(ROYALS, move("a3", "a1"))
    assert ([type(event) for event in events], table.stack("a")) == ([pb.UnitMoved, pb.TurnBegan], cards("7c 8c"))


def test_sv17_sv31_ending_the_last_advance_ends_the_match_with_no_charge():
    table = v2("Jc:b3 Ks:c4", "x / 7d / 7h", Phase.ADVANCE, turn=30)
    table.do(ROYALS, move("b3", "b1"))
    table.do(ROYALS, pb.EndAdvance())
    assert (list(table.result.winners), table.stack("b")) == ([SEVENS], cards("7d"))


def test_sv17_an_unengaged_front_unit_still_does_damage():
    table = v2("10c:a1 Qc:b3").duel(unit("b3"), sevens="6c", royals="2c 2d")
    assert table.stack("a") == cards("7c")


def test_sv17_a_battlement_is_damaged_once_in_a_turn():
    table = v2("10c:a1 Kc:b4", siege="any_range").fight(row(4), sevens="2c 2d 2h", royals="6c 6d 6h")
    table.do(SEVENS, pb.Decline())
    assert (table.stack("a"), table.asked) == (cards("7c"), {ROYALS: "advance"})


def test_sv18_a_battlement_that_draws_a_row_takes_no_damage_from_the_unit_before_it():
    table = v2("10c:a1 Kc:b3").fight(row(3), sevens="2c 3c 4c", royals="2d 3d 4d")
    assert (table.told(pb.WallStormed), table.stack("a")) == ([pb.WallStormed()], cards("7c 8c"))
    assert (table.state.turn, table.state.spared) == (6, set())


def test_sv18_in_version_1_that_battlement_is_hit():
    table = Table("10c:a1 Kc:b3").fight(row(3), sevens="2c 3c 4c", royals="2d 3d 4d")
    assert table.state.destroyed == {"a"}


def test_sv18_a_draw_spares_only_its_own_battlements_and_the_view_says_which():
    table = v2("10c:a1 Qc:b3 Ks:c4").duel(unit("b3"), sevens="5c", royals="2c 3c")
    assert table.stack("a") == cards("7c")
    assert [one.spared for one in table.game.view().battlements] == [False, True, False]


def test_sv18_sv29_a_battlement_that_withdrew_before_the_draw_is_not_spared():
    table = v2("10c:a1 Qc:b3").fight(row(3), sevens="Ad 3c 4c", royals="5d 6d")
    table.do(SEVENS, smokescreen("Ad", "a"))
    table.deal("2c 3d", "2d 3h").do(SEVENS, pb.Decline())
    assert (table.state.spared, table.stack("a")) == ({"b", "c"}, cards("7c"))


@pytest.mark.parametrize(
    ("units", "targets"),
    [
        ("Jc:a2 Kc:a3", "a1 a4"),
        ("Jc:a2", "a1"),
        ("Jc:a2 Kc:a3 Kd:a4", "a1"),
        ("Jc:a3 Kc:a4", "a1 a2"),
        ("Jc:a1 Kc:a2", "a3 b1 c1"),
        ("Qc:a2 Kc:a3", "a1 b1"),
        ("10c:a2 Kc:a3", "a1"),
    ],
)
def test_sv21_a_jack_may_leap_a_unit_behind_it_even_if_it_could_get_nearer(units, targets):
    assert v2(f"{units} Ks:c4", phase=Phase.ADVANCE).targets(units.split()[0][-2:]) == targets


def test_sv21_in_version_1_that_jack_must_get_nearer():
    Table("Jc:a2 Kc:a3", phase=Phase.ADVANCE).refused(ROYALS, move("a2", "a4"), "SV21")


def test_sv21_g2_the_leap_is_the_jacks_one_move_and_no_leave_to_stand_still():
    table = v2("Jc:a2 Kc:a3", phase=Phase.ADVANCE)
    table.refused(ROYALS, pb.EndAdvance(), "SV21")
    table.refused(ROYALS, move("a2", "b2"), "SV21")
    table.do(ROYALS, move("a2", "a4"))
    table.refused(ROYALS, move("a4", "a2"), "SV21")
    table.do(ROYALS, pb.EndAdvance())
    assert (table.state.units["a4"], table.state.turn) == (card("Jc"), 6)


@pytest.mark.parametrize(("text", "targets"), [("10c", "a1 c1"), ("Qc", "")])
def test_sv23_a_ten_may_step_sideways_before_a_ruin_and_a_queen_may_not(text, targets):
    table = v2(f"{text}:b1 Ks:c4", "7c 8c / x / 7h 8h", Phase.ADVANCE)
    assert table.targets("b1") == targets
    table.refused(ROYALS, move("b1", "b2"), "SV23" if targets else "SV22")


def test_sv24_a_commander_of_spades_deployed_in_turn_2_gives_no_card_while_the_wall_is_unhurt():
    table = v2("Qc:a3", "7c / 7d / ", Phase.REINFORCE, turn=2)
    table.do(SEVENS, reinforce("7h", "c"))
    table.do(SEVENS, appoint("7s"))
    side = table.game.view().sides[1]
    assert (side.commander, list(side.effects)) == (card("7s").shown, [])
    assert table.declare(row(3)) == (3, 2)


def test_sv24_after_the_first_damage_it_gives_one_for_each_battlement_in_that_very_turn():
    table = v2("Qc:a1 Kc:b3", sevens="7s").duel(unit("a1"), row(3), sevens="2c", royals="5c 5d")
    table.do(SEVENS, pb.Decline())
    assert [(len(one.battlements), one.sevens_due) for one in table.told(pb.EngagementBegan)] == [(1, 1), (2, 4)]
    assert list(table.game.view().sides[1].effects) == [SPADES]


def test_sv24_a_waiting_commander_of_hearts_brings_no_reinforcement():
    table = v2("Qc:a3", "7c / 7d / 7s", Phase.REINFORCE)
    table.do(SEVENS, appoint("7h"))
    table.do(SEVENS, reinforce("8c", "a"))
    assert table.asked == {SEVENS: "engage"}


def test_sv24_a_commander_that_was_held_back_comes_free_and_has_effect_at_once():
    table = v2("Qc:a1").duel(unit("a1"), sevens="2c", royals="5c 5d")
    assert table.told(pb.CommanderAppointed)[0].appointment == pb.APPOINTMENT_ROUSED
    assert table.state.sides[SEVENS].has(SPADES)


def test_sv24_sv28_spies_and_the_royals_commander_do_not_wait():
    assert v2("Qc:a2 Jc:a3", sevens="7s As", royals="Ks").declare(lane("a")) == (2, 4)
