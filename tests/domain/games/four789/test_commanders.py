import pytest

from match_api.four789.v1 import four789_pb2 as pb
from match_domain.games.four789.state import ROYALS, SEVENS
from tests.domain.games.four789.table import Table, appoint, cards, lane, move, redraw, row, smokescreen, unit
from tests.support.playing_cards import card

PAIRS = "7c 8c / 7d 8d / 7h 8h"


def commander(table, seat):
    return table.state.sides[seat].commander


def damaged(wall=PAIRS, **position):
    """Battlement a has just lost its top unit. The Sevens have no effect of Spades."""
    return Table("Qc:a1 Ks:c4", wall, **position).fight(unit("a1"), sevens="2c 2d", royals="5c 5d")


def king_slain(**position):
    return Table("Kh:a2 Ks:c4", PAIRS, **position).fight(unit("a2"), sevens="6c 6d", royals="2c 2d 2h")


def test_sv24_the_commander_arrives_free_with_the_first_damage():
    table = damaged()
    assert table.told(pb.CommanderAppointed) == [
        pb.CommanderAppointed(seat=SEVENS, card=card("7s").shown, appointment=pb.APPOINTMENT_ROUSED)
    ]


def test_sv24_damage_in_turn_1_leaves_a_choice_of_the_two_spare_sevens():
    table = Table("10c:a4", "7c / 7d / ", turn=1, siege="any_range")
    table.do(SEVENS, unit("a4"), card=cards("2c 5c"))
    assert table.legal(SEVENS) == [appoint("7h"), appoint("7s")]
    table.refused(SEVENS, appoint("7d"), "SV24")


def test_sv25_a_slain_king_may_command_and_still_counts_as_slain():
    table = king_slain()
    table.refused(ROYALS, appoint("Ks"), "SV25")
    table.do(ROYALS, appoint("Kh"))
    assert (commander(table, ROYALS), table.state.slain_kings) == (card("Kh"), cards("Kh"))


def test_sv25_the_royals_may_do_without():
    table = king_slain()
    table.do(ROYALS, pb.Decline())
    assert (commander(table, ROYALS), table.asked) == (None, {ROYALS: "advance"})


def test_sv25_sv26_a_ten_lost_for_good_may_fill_an_empty_post_but_brings_no_change():
    vacant = Table("10h:a2 Ks:c4", PAIRS, lost="Kh").fight(unit("a2"), sevens="6c 6d", royals="2c")
    assert vacant.offered(ROYALS, pb.Appoint) == cards("10h")
    filled = Table("10h:a2 Ks:c4", PAIRS, lost="Kh", royals="Kc").fight(unit("a2"), sevens="6c 6d", royals="2c")
    assert filled.asked == {ROYALS: "advance"}


def test_sv26_the_royals_change_once_after_a_king_is_slain():
    table = king_slain(royals="Kc", lost="10c Jd")
    assert table.offered(ROYALS, pb.Appoint) == cards("10c Kh")
    table.do(ROYALS, appoint("Kh"))
    assert (commander(table, ROYALS), table.asked) == (card("Kh"), {ROYALS: "advance"})


def test_sv26_the_sevens_exchange_once_with_a_seven_on_the_wall():
    table = damaged("7s 8c / 7d 8d / 7h 8h", sevens="7c")
    table.refused(SEVENS, appoint("8d"), "SV26")
    table.do(SEVENS, appoint("7d"))
    assert (commander(table, SEVENS), table.stack("b")) == (card("7d"), cards("7c 8d"))
    assert table.asked == {ROYALS: "advance"}


def test_sv26_the_sevens_exchange_with_a_destroyed_seven():
    table = damaged("7s 8c / x / 7h 8h", lost="7d", sevens="7c")
    table.do(SEVENS, appoint("7d"))
    assert (commander(table, SEVENS), table.state.sides[SEVENS].lost.known) == (card("7d"), cards("7c 8c"))


def test_sv26_the_other_sides_loss_allows_no_change():
    table = damaged(royals="Kc", lost="Kd")
    table.do(SEVENS, pb.Decline())
    assert table.asked == {ROYALS: "advance"}


@pytest.mark.parametrize(
    ("wall", "sevens", "points"),
    [("7c / 7d / 7h", "", 9), ("7s / 7d / 7h", "7c", 12), ("7c / 7d / 7s", "7h", 15)],
)
def test_sv27_2_3_and_4_from_three_battlements_are_9_or_12_with_clubs_or_15_with_hearts(wall, sevens, points):
    table = Table("Qc:a2", wall, sevens=sevens).fight(row(2), sevens="2c 3c 4c", royals="2d 2h")
    assert table.told(pb.EngagementDecided)[0].sevens.points == points


@pytest.mark.parametrize(("royals", "points"), [("Kc", 6), ("Kh", 10)])
def test_sv27_clubs_and_hearts_work_for_the_royals_too(royals, points):
    table = Table("Qc:a2", royals=royals).fight(row(2), sevens="2c 3c 4c", royals="2d 2h")
    assert table.told(pb.EngagementDecided)[0].royals.points == points


def test_sv27_spades_deal_a_card_for_each_battlement_in_the_engagement():
    assert Table("Qc:a2", sevens="7s").declare(row(2)) == (6, 2)
    assert Table("Qc:a2", sevens="7s", royals="Ks").declare(unit("a2")) == (2, 3)


def diamonds(units="Qc:a2", **position):
    return Table(units, "7c 8c / 7s 8d / 7h 8h", sevens="7d", **position)


def test_sv27_diamonds_redraw_the_lowest_card_one_at_a_time_sevens_first():
    table = diamonds(royals="Kd").fight(unit("a2"), sevens="2c 4c", royals="3c 5c")
    table.refused(SEVENS, redraw("4c"), "SV27")
    table.do(SEVENS, redraw("2c"), card=card("6c"))
    assert table.offered(SEVENS, pb.Redraw) == cards("4c")
    table.do(SEVENS, pb.Decline())
    table.do(ROYALS, redraw("3c"), card=card("2d"))
    table.do(ROYALS, redraw("2d"), card=card("6d"))
    decided = table.do(ROYALS, pb.Decline())[1]
    assert (decided.sevens.points, decided.royals.points) == (10, 11)


def test_sv27_three_redraws_last_the_whole_turn_and_come_back_in_the_next():
    table = diamonds("Qc:a2 Qd:b3").fight(unit("a2"), unit("b3"), sevens="2c 6c", royals="3c 3d")
    table.do(SEVENS, redraw("2c"), card=card("2d"))
    table.do(SEVENS, redraw("2d"), card=card("2h"))
    table.do(SEVENS, pb.Decline())
    table.deal("2s 6d", "4c 4d").do(SEVENS, redraw("2s"), card=card("3h"))
    assert (table.state.turn, table.state.sides[SEVENS].redraws, table.state.units) == (6, 0, {})


def test_sv28_a_spy_gives_its_suits_effect_and_no_suit_counts_twice():
    assert Table("Qc:a2", PAIRS, sevens="As", royals="6s").declare(unit("a2")) == (3, 3)
    assert Table("Qc:a2", PAIRS, sevens="7s As").declare(unit("a2")) == (3, 2)


def test_sv28_a_side_with_two_spies_gets_no_third():
    table = Table("Qc:a2 Ks:c4", PAIRS, sevens="Ac Ah", royals="6c 6h")
    table.fight(unit("a2"), sevens="As 6d", royals="6s Ad")
    assert (table.told(pb.EngagementDecided)[0].winner, table.asked) == (0, {ROYALS: "advance"})


def test_sv28_sv29_after_a_draw_the_royals_may_keep_one_of_their_sixes():
    table = Table("Kc:a2 Ks:c4", "7c 8c 9c / 7d / 7h").fight(unit("a2"), sevens="6c 4c 4d", royals="6h 6s 2c")
    table.refused(ROYALS, pb.KeepSpy(card=card("6c").shown), "SV29")
    table.do(ROYALS, pb.KeepSpy(card=card("6h").shown))
    state = table.state
    assert (state.sides[ROYALS].spies, table.asked) == (cards("6h"), {ROYALS: "advance"})
    assert len(state.deck) + len(state.discards) == 23


def test_sv29_a_six_in_a_won_fight_is_no_spy():
    table = Table("Qc:a2", PAIRS).fight(unit("a2"), sevens="2c 2d", royals="6c 6d")
    assert table.asked == {ROYALS: "advance"}


def test_sv29_a_smokescreen_lets_its_lane_through_and_the_rest_is_dealt_again():
    table = Table("Qc:a3 Qd:b3").fight(row(3), sevens="As 2c 2d", royals="6c 6d 6h 5c")
    table.refused(SEVENS, smokescreen("2c", "a"), "SV29")
    again = table.do(SEVENS, smokescreen("As", "a"))[-1]
    # The new spy of Spades counts at once.
    assert (list(again.battlements), again.sevens_due, again.royals_due) == (["b", "c"], 4, 2)
    table.deal("5d 5h 5s 4c", "3c 3d").do(ROYALS, move("a3", "a2"))
    assert (table.state.units, table.state.sides[SEVENS].spies) == ({"a2": card("Qc")}, cards("As"))


def test_sv29_sv17_a_front_unit_behind_the_smoke_hits_the_wall():
    table = Table("Qc:a1", PAIRS).fight(unit("a1"), sevens="Ac 6c", royals="2c 2d")
    table.do(SEVENS, smokescreen("Ac", "a"))
    assert (len(table.told(pb.EngagementAbandoned)), table.stack("a")) == (1, cards("7c"))


def test_sv29_the_lanes_units_leave_a_later_engagement_too():
    table = Table("Qc:a2 Qd:a4 Qh:b4", PAIRS).fight(unit("a2"), row(4), sevens="Ac 6c", royals="2c 2d")
    began = table.do(SEVENS, smokescreen("Ac", "a"))[-1]
    assert [fighter.cell for fighter in began.fighters] == ["b4"]


def test_sv29_without_a_smokescreen_the_ace_counts_1():
    table = Table("Qc:a2 Jc:a3", PAIRS).fight(lane("a"), sevens="Ac 6c", royals="2c 2d 2h")
    table.refused(SEVENS, smokescreen("Ac", "b"), "SV29")
    assert table.do(SEVENS, pb.Decline())[1].sevens.points == 7
