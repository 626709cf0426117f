import pytest

from match_api.four789.v1 import four789_pb2 as pb
from match_domain.games.four789.state import ROYALS, SEVENS, Phase
from tests.domain.games.four789.table import Table, appoint, cards, muster, reinforce, unit
from tests.support.playing_cards import card
from tests.support.scenario import Scenario

QUEENS_AND_JACKS = "Jc Jd Jh Js Qc Qd Qh Qs"


def mustering(turn=5, **position):
    return Table(phase=Phase.MUSTER, turn=turn, **position)


def reinforcing(wall, turn=5, **position):
    return Table("Qs:a4 Qc:b3", wall, Phase.REINFORCE, turn, **position)


def test_sv1_the_pack_is_split_by_rank():
    state = Scenario("4789").begin().state
    piles = state.sides[ROYALS].supply, state.sides[SEVENS].supply, state.deck
    assert [(len(pile), pile.known[0].rank, pile.known[-1].rank) for pile in piles] == [
        (16, 10, 13),
        (12, 7, 9),
        (24, 1, 6),
    ]


@pytest.mark.parametrize("depth", [3, 4, 5])
def test_sv2_units_enter_on_the_far_row_of_any_lane(depth):
    match = Scenario("4789", depth=depth).begin()
    assert {action.cell for action in match.legal(ROYALS)} == {f"a{depth}", f"b{depth}", f"c{depth}"}
    match.refused(ROYALS, muster("10c", f"a{depth - 1}"), "SV2")


def test_sv3_sv5_setup_is_a_scout_and_two_sevens_and_turn_1_goes_on_to_engage():
    match = Scenario("4789").begin()
    match.refused(ROYALS, muster("Jc", "b3"), "SV7")
    match.refused(ROYALS, muster("9c", "b3"), "SV3")
    match.do(ROYALS, muster("10h", "b3"))
    match.refused(SEVENS, reinforce("8c", "a"), "SV8")
    match.do(SEVENS, reinforce("7s", "a"))
    match.refused(SEVENS, reinforce("7s", "b"), "SV3")
    match.refused(SEVENS, reinforce("7d", "a"), "SV4")
    match.refused(SEVENS, appoint("7d"), "SV8")
    match.do(SEVENS, reinforce("7d", "b"))
    state = match.state
    assert (state.units, state.wall) == ({"b3": card("10h")}, {"a": cards("7s"), "b": cards("7d"), "c": []})
    assert (state.turn, len(state.deck), state.destroyed, match.asked) == (1, 24, set(), {SEVENS: "engage"})


def test_sv4_upgrades_stack_one_of_each_rank():
    table = reinforcing("7c 8c / 7d / 7h", sevens_per_turn=2)
    table.refused(SEVENS, reinforce("8d", "a"), "SV4")
    table.refused(SEVENS, reinforce("7s", "b"), "SV4")
    table.do(SEVENS, reinforce("8d", "b"))
    assert table.stack("b") == cards("7d 8d")


def test_sv5_a_destroyed_battlement_is_never_rebuilt():
    reinforcing("x / 7d / 7h", lost="7c").refused(SEVENS, reinforce("8c", "a"), "SV5")


def test_sv6_g5_new_units_are_hidden_and_stay_in_the_supply_until_the_sevens_have_reinforced():
    table = mustering()
    for text, cell in (("Ks", "a4"), ("10h", "b4"), ("Qd", "c4")):
        table.do(ROYALS, muster(text, cell))
        assert table.seen_by(SEVENS)[0] == table.seen_by(0)[0] == pb.UnitMustered(cell=cell)
    assert (table.asked, len(table.supply(ROYALS)), table.state.units) == ({SEVENS: "reinforce"}, 16, {})
    table.do(SEVENS, reinforce("8c", "a"))
    assert [one.card for one in table.seen_by(0)[-1].units] == [one.shown for one in cards("Ks 10h Qd")]
    assert len(table.supply(ROYALS)) == 13


def test_sv6_g5_the_line_is_filled_in_the_order_of_its_cells():
    table = mustering()
    table.refused(ROYALS, muster("Ks", "b4"), "SV2")
    table.do(ROYALS, muster("Ks", "a4"))
    table.refused(ROYALS, muster("Ks", "b4"), "SV3")


@pytest.mark.parametrize(("turn", "ranks"), [(2, {10, 11}), (3, {10, 11, 12}), (4, {10, 11, 12, 13})])
def test_sv7_each_rank_has_its_first_turn(turn, ranks):
    assert {one.rank for one in mustering(turn).offered(ROYALS, pb.Muster)} == ranks


def test_sv7_a_queen_on_turn_2_a_king_on_turn_3_and_two_kings_on_turn_4_are_refused():
    mustering(2).refused(ROYALS, muster("Qs", "a4"), "SV7")
    mustering(3).refused(ROYALS, muster("Ks", "a4"), "SV7")
    table = mustering(4)
    table.do(ROYALS, muster("Ks", "a4"))
    table.refused(ROYALS, muster("Kh", "b4"), "SV7")
    table.refused(ROYALS, pb.Decline(), "SV7")


def test_sv7_fewer_units_come_when_entry_cells_are_taken():
    table = mustering(units="Ks:a4 Qs:c4")
    table.do(ROYALS, muster("Jc", "b4"))
    assert table.asked == {SEVENS: "reinforce"}


def test_sv7_a_short_supply_leaves_a_choice_of_cells_and_still_only_one_king():
    table = mustering(units="10c:a1 10d:b1 10h:c1", lost=QUEENS_AND_JACKS)
    assert {action.cell for action in table.legal(ROYALS)} == {"a4", "b4"}
    table.do(ROYALS, muster("10s", "b4"))
    table.do(ROYALS, muster("Kh", "c4"))
    assert table.asked == {SEVENS: "reinforce"}


@pytest.mark.parametrize(("first", "choices"), [("Ks", 1), ("10s", 2)])
def test_sv7_g4_the_royals_are_asked_even_if_a_hidden_king_leaves_them_one_choice(first, choices):
    table = mustering(units="10c:a1 10d:b1 10h:c1", lost=f"{QUEENS_AND_JACKS} Kc Kd")
    table.do(ROYALS, muster(first, "b4"))
    assert (table.asked, len(table.legal(ROYALS))) == ({ROYALS: "muster"}, choices)


def test_sv7_the_last_unit_of_the_supply_is_placed_unasked_and_stays_hidden():
    table = mustering(units="10c:a1 10d:b1 10h:c1 Kh:b2", lost=f"{QUEENS_AND_JACKS} Kc Kd")
    table.do(ROYALS, muster("Ks", "b4"))
    assert table.state.mustered == {"b4": card("Ks"), "c4": card("10s")}
    assert table.seen_by(SEVENS)[1] == pb.UnitMustered(cell="c4")


@pytest.mark.parametrize("second", [reinforce("8c", "a"), appoint("7s")])
def test_sv8_turn_2_brings_the_third_seven_and_an_eight_or_the_commander(second):
    table = reinforcing("7c / 7d / ", turn=2)
    table.do(SEVENS, reinforce("7h", "c"))
    table.do(SEVENS, second)
    assert table.asked == {SEVENS: "engage"}


def test_sv8_two_eights_on_turn_2_are_refused():
    table = reinforcing("7c / 7d / ", turn=2, sevens_per_turn=2)
    table.refused(SEVENS, reinforce("8c", "a"), "SV8")
    table.do(SEVENS, reinforce("7h", "c"))
    table.do(SEVENS, reinforce("8c", "a"))
    table.refused(SEVENS, reinforce("8d", "b"), "SV10")


@pytest.mark.parametrize(("allowance", "question"), [(1, "engage"), (2, "reinforce")])
def test_sv8_later_turns_follow_the_option(allowance, question):
    table = reinforcing("7c / 7d / 7h", turn=3, sevens_per_turn=allowance)
    table.refused(SEVENS, pb.Decline(), "SV8")
    table.do(SEVENS, reinforce("8c", "a"))
    assert table.asked == {SEVENS: question}


def test_sv9_nines_come_once_every_standing_battlement_has_an_eight():
    table = reinforcing("x / 7d 8d / 7h", lost="7c", sevens_per_turn=2)
    table.refused(SEVENS, reinforce("9c", "b"), "SV9")
    table.do(SEVENS, reinforce("8h", "c"))
    table.do(SEVENS, reinforce("9c", "b"))
    assert table.stack("b") == cards("7d 8d 9c")


def test_sv9_nines_come_once_all_eights_are_destroyed():
    table = Table("Qs:a1", "7c 8c / 7d / 7h", lost="8d 8h 8s")
    table.fight(unit("a1"), sevens="2c 2d", royals="5c 5d")
    assert table.state.nines_allowed


def test_sv9_nines_stay_allowed_after_an_eight_is_lost():
    table = Table("Qs:a1", "7c 8c / 7d 8d / 7h 8h", sevens="7s")
    table.state.nines_allowed = True
    table.fight(unit("a1"), sevens="2c 2d 2h", royals="5c 5d").do(SEVENS, pb.Decline())
    for text, cell in (("Jc", "a4"), ("Jd", "b4"), ("Jh", "c4")):
        table.do(ROYALS, muster(text, cell))
    table.do(SEVENS, reinforce("9c", "a"))
    assert table.stack("a") == cards("7c 9c")


def test_sv24_a_deployed_commander_of_hearts_brings_its_reinforcement_at_once():
    table = reinforcing("7c / 7d / 7s")
    table.do(SEVENS, appoint("7h"))
    table.refused(SEVENS, appoint("7c"), "SV26")
    table.do(SEVENS, reinforce("8c", "a"))
    assert (table.state.sides[SEVENS].commander, table.asked) == (card("7h"), {SEVENS: "engage"})


def test_sv24_g7_with_a_full_wall_the_commander_may_be_held_back():
    table = reinforcing("7c 8c 9c / 7d 8d 9d / 7h 8h 9h")
    assert table.default(SEVENS) == pb.Decline()
    table.do(SEVENS, pb.Decline())
    assert (table.state.sides[SEVENS].commander, table.asked) == (None, {SEVENS: "engage"})


def test_sv27_hearts_give_the_royals_a_fourth_unit_on_the_second_row():
    table = mustering(units="Qc:b3", royals="Kh")
    for text, cell in (("Ks", "a4"), ("Jd", "b4"), ("Jh", "c4")):
        table.do(ROYALS, muster(text, cell))
    assert {action.cell for action in table.legal(ROYALS)} == {"a3", "c3"}
    table.refused(ROYALS, muster("Kc", "a3"), "SV7")
    table.do(ROYALS, muster("Qs", "c3"))
    assert table.asked == {SEVENS: "reinforce"}
