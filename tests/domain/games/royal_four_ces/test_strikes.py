from itertools import combinations, product
from random import Random

import pytest

from match_api.royal_four_ces.v1 import royal_four_ces_pb2 as pb
from match_domain.engine.playing_cards import KING, QUEEN
from match_domain.games.royal_four_ces.payments import can_complete, makes, signed_values
from tests.domain.games.royal_four_ces.table import Table, cards, counter, move, spread, strike
from tests.support.playing_cards import card

COURT = "10h:a2 Jh:b2 Qh:c2 Kh:d2"


def pledge(space, last=False):
    return pb.Pledge(space=space, last=last)


@pytest.mark.parametrize(
    ("striker", "payment", "values"),
    [
        ("K", "Kd", [13]),
        ("Q", "6c 6d", [6, 6]),
        ("Q", "Ac 2c", [14, -2]),
        ("10", "Ac 9c", [9, 1]),
        ("J", "Kc 2c", [13, -2]),
        ("10", "Qd Jd 9c", [12, 9, -11]),
        ("K", "Ac Ad", [14, -1]),
    ],
)
def test_rf16_cards_add_and_subtract_to_the_level_and_the_sum_is_logged(striker, payment, values):
    table = Table(own=COURT, hand=payment)
    paid = table.do(1, strike(striker, payment))[0]
    assert [term.value for term in paid.terms] == values
    assert (table.hand(1), table.discards(1)) == ([], cards(payment))


def test_rf16_the_sum_must_be_exact():
    Table(own=COURT, hand="6c 7c").refused(1, strike("Q", "6c 7c"), "RF16")


def test_rf16_hand_and_grid_do_not_mix():
    table = Table(own="Qh:a2 6d:c3", hand="6c")
    table.refused(1, strike("Q", "6c 6d"), "RF16")
    table.refused(1, pb.StrikeFromGrid(striker=QUEEN), "RF17")


def test_rf16_the_engines_sums_agree_with_trying_every_sign():
    rng = Random(0)
    for _ in range(300):
        ranks = [rng.randint(1, 13) for _ in range(rng.randint(1, 5))]
        choices = [(1, -1, 14, -14) if rank == 1 else (rank, -rank) for rank in ranks]
        for level in (10, 11, 12, 13):
            sums = [list(values) for values in product(*choices) if sum(values) == level]
            assert makes(level, ranks) == bool(sums)
            assert not sums or signed_values(level, ranks) in sums


def test_rf16_a_payment_can_be_completed_exactly_if_some_of_the_spare_cards_complete_it():
    rng, answers = Random(0), set()
    for _ in range(300):
        pledged, spare = ([rng.randint(1, 13) for _ in range(rng.randint(0, 4))] for _ in range(2))
        extras = [extra for size in range(1, 5) for extra in combinations(spare, size)]
        for level in (10, 11, 12, 13):
            possible = any(makes(level, [*pledged, *extra]) for extra in extras)
            assert can_complete(level, pledged, spare) == possible
            answers.add(possible)
    assert answers == {True, False}


def test_rf16_a_payment_from_the_grid_goes_card_by_card_and_has_no_dead_end():
    table = Table(own="Qh:a2 6c:c3 6d:f3 9c:g3")
    table.do(1, pb.StrikeFromGrid(striker=QUEEN))
    assert table.legal(1) == [pledge("c3"), pledge("f3")]
    table.refused(1, pledge("g3"), "RF16")
    table.refused(1, pb.EndTurn(), "RF16")
    table.do(1, pledge("c3"))
    table.refused(1, pledge("c3", last=True), "RF16")
    table.do(1, pledge("f3", last=True), range_die=0)
    assert {term.space for term in table.seen_by(0)[0].terms} == {"c3", "f3"}
    assert (table.at("c3"), table.at("f3"), table.discards(1)) == (None, None, cards("6c 6d"))


def test_rf17_another_royal_can_pay_and_falls_but_the_striker_cannot():
    table = Table(own="Kh:a2 Qh:b2 Ac:c3")
    table.do(1, pb.StrikeFromGrid(striker=KING))
    table.refused(1, pledge("a2", last=True), "RF17")
    table.do(1, pledge("b2"))
    table.do(1, pledge("c3", last=True))
    assert (table.hp(1, "Q"), table.at("b2")) == (0, None)


def test_rf17_a_card_that_locks_a_zone_cannot_pay():
    table = Table(own="Qh:a2 6c:c3 6d:e7")
    assert table.legal(1, pb.StrikeFromGrid)
    table.lock("e7").refused(1, pb.StrikeFromGrid(striker=QUEEN), "RF17")


def test_rf18_each_royal_strikes_once_a_turn_and_a_miss_costs_the_payment():
    table = Table(own=COURT, hand="Qc Qd Kd")
    table.do(1, strike("Q", "Qc"), range_die=0)
    assert table.discards(1) == cards("Qc")
    table.refused(1, strike("Q", "Qd"), "RF18")
    table.do(1, strike("K", "Kd"), range_die=0)
    table.do(1, pb.EndTurn())
    table.do(2, pb.EndTurn())
    table.do(1, strike("Q", "Qd"))


def test_rf18_neither_a_fallen_royal_nor_a_reserve_card_strikes():
    table = Table(own="Kh:a2 9c:b2", hand="Qd 9d")
    table.refused(1, strike("Q", "Qd"), "RF18")
    table.refused(1, strike("9", "9d"), "RF18")


def test_rf18_a_strike_does_not_show_where_the_royal_stands():
    seen = []
    for own in ("Kh:a2 5c:b2", "Kh:b2 5c:a2"):
        table = Table(own=own, hand="Kd")
        table.do(1, strike("K", "Kd"), range_die=9)
        seen.append(table.seen_by(2))
    assert seen[0] == seen[1]


@pytest.mark.parametrize(
    ("roll", "asked"),
    [(0, {1: "turn"}), (1, {2: "counter"}), (5, {2: "counter"}), (8, {2: "counter"}), (9, {1: "aim"})],
)
def test_rf19_zero_fails_nine_hits_and_the_rest_may_be_countered(roll, asked):
    table = Table(own=COURT, hand="6c 6d", enemy_hand="Kd")
    table.do(1, strike("Q", "6c 6d"), range_die=roll)
    assert table.asked == asked


def king_strikes(own="Kh:a2", enemy="Ks:l6", **options):
    table = Table(own=own, enemy=enemy, hand="Kd", **options)
    table.do(1, strike("K", "Kd"), range_die=9)
    return table


@pytest.mark.parametrize(
    "points",
    [
        {"c6": 1, "d6": 1, "e6": 1, "f6": 1},
        {"c6": 2, "c5": 2},
        {"c6": 3, "b6": 1},
        {"c6": 4},
        {"c6": 2, "c5": 1, "c4": 1},
    ],
)
def test_rf20_a_kings_four_points_spread_along_a_line(points):
    assert king_strikes().land(**points) == [pb.StrikeLanded(seat=1, shares=spread(**points).shares)]


@pytest.mark.parametrize(
    "points",
    [
        {"d5": 2, "e6": 2},
        {"d5": 2, "d7": 2},
        {"d5": 2, "d6": 0, "d7": 2},
        {"d5": 3},
        {"d5": 2, "d4": 1, "d3": 1},
    ],
    ids=["diagonal", "hole", "no point", "a point unused", "across a gap"],
)
def test_rf20_other_spreads_are_refused(points):
    table = king_strikes()
    table.refused(1, pb.Aim(space="d4"), "RF20")
    table.do(1, pb.Aim(space="d5"))
    table.refused(1, spread(**points), "RF20")


def test_rf20_a_wounded_royal_has_only_its_remaining_points():
    table = king_strikes(own="Kh:a2:2")
    table.do(1, pb.Aim(space="c6"))
    assert {sum(share.points for share in action.shares) for action in table.legal(1)} == {2}


def test_rf21_a_jack_takes_two_hp_from_a_queen_and_turns_her_up():
    table = Table(own=COURT, enemy="Qs:c6", hand="Jd")
    table.do(1, strike("J", "Jd"), range_die=9)
    table.land(c6=2)
    assert table.seen_by(0)[-1] == pb.CardWounded(seat=2, space="c6", card=card("Qs").shown, hp=1)
    assert table.state.grid["c6"].face_up


def test_rf21_own_cards_and_empty_spaces_may_lie_in_the_line():
    table = king_strikes(own="Kh:c3 9c:d3", enemy="Ks:l6 2c:f3")
    table.land(c3=1, d3=1, e3=1, f3=1)
    assert (table.hp(1, "K"), table.at("d3"), table.at("f3")) == (3, None, None)


def test_rf21_rf28_every_hit_lands_before_the_win_is_checked():
    table = king_strikes(own="Kh:a2 Jh:c3", enemy="10s:c4")
    table.land(c4=2, c3=2)
    assert (table.hp(1, "J"), table.result.winners) == (0, [1])


def test_rf28_a_strike_on_the_seats_own_last_royal_loses():
    table = king_strikes()
    table.land(a2=4)
    assert table.result.winners == [2]


def queen_rolls(roll, hand="", enemy_hand=""):
    table = Table(own=COURT, hand=f"Qd {hand}", enemy_hand=enemy_hand)
    table.do(1, strike("Q", "Qd"), range_die=roll)
    return table


def test_rf22_a_higher_card_buys_a_roll_and_a_higher_roll_stops_the_strike():
    table = queen_rolls(6, hand="2c", enemy_hand="6c 9c")
    table.refused(2, counter("6c"), "RF22")
    table.refused(2, counter("8c"), "RF22")
    table.do(2, counter("9c"), range_die=8)
    assert table.asked == {1: "counter"}
    assert table.do(1, pb.Decline())[-1] == pb.StrikeSettled(seat=1, hits=False)
    assert (table.asked, table.discards(2)) == ({1: "turn"}, cards("9c"))


def test_rf22_an_ace_counts_fourteen():
    assert queen_rolls(8, enemy_hand="Ac 8c").legal(2) == [pb.Decline(), counter("Ac")]


def test_rf22_g4_a_seat_is_asked_if_it_has_any_card_at_all():
    table = queen_rolls(8, enemy_hand="2c")
    assert (table.legal(2), table.default(2)) == ([pb.Decline()], pb.Decline())
    assert queen_rolls(8).asked == {1: "aim"}


def test_rf23_the_striker_answers_a_counter_and_hits():
    table = queen_rolls(5, hand="10c", enemy_hand="6c Kd")
    table.do(2, counter("6c"), range_die=7)
    table.do(1, counter("10c"), range_die=8)
    table.do(2, pb.Decline())
    assert table.asked == {1: "aim"}


@pytest.mark.parametrize("roll", [0, 5])
def test_rf23_after_a_roll_that_is_not_higher_the_same_seat_may_pay_again(roll):
    table = queen_rolls(5, enemy_hand="6c 7c")
    table.do(2, counter("6c"), range_die=roll)
    assert table.legal(2) == [pb.Decline(), counter("7c")]
    table.do(2, counter("7c"), range_die=roll)
    assert table.asked == {1: "aim"}


def test_rf23_a_nine_ends_the_chain_for_its_roller():
    table = queen_rolls(5, hand="Kd", enemy_hand="6c")
    table.do(2, counter("6c"), range_die=9)
    assert table.asked == {1: "turn"}
    table = queen_rolls(5, hand="Kd", enemy_hand="6c Kc")
    table.do(2, counter("6c"), range_die=6)
    table.do(1, counter("Kd"), range_die=9)
    assert table.asked == {1: "aim"}


def test_rf25_a_locking_royal_strikes():
    table = Table(own="Kh:e7", hand="Kd").lock("e7")
    assert strike("K", "Kd") in table.legal(1)


@pytest.mark.parametrize(("lock", "still_locked"), [("permanent", True), ("lifts_on_death", False)])
def test_rf25_a_locking_card_can_be_struck(lock, still_locked):
    table = king_strikes(own="Kh:b2", enemy="Ks:l6 5c:b1", lock=lock).lock("b1")
    table.land(b1=4)
    assert table.at("b1") is None
    assert (move("b2", "b1") not in table.legal(1)) == still_locked
