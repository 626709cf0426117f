from itertools import pairwise

import pytest

from match_api.royal_four_ces.v1 import royal_four_ces_pb2 as pb
from match_api.v1.games_pb2 import Ending, MatchEnded
from match_domain.engine.pile import Pile
from tests.domain.games.royal_four_ces.table import Table, add, cards, move, shown, strike
from tests.support.playing_cards import card


def walk(table, path):
    for origin, target in pairwise(path.split()):
        table.do(1, move(origin, target))


def test_rf2_a_card_steps_forward_back_or_sideways_and_may_turn():
    table = Table(own="Kh:c3")
    assert {action.target for action in table.legal(1, pb.Move)} == {"c4", "c2", "b3", "d3"}
    table.refused(1, move("c3", "b4"), "RF2")
    table.refused(1, move("c3", "c5"), "RF2")
    table.refused(1, move("l6", "l5"), "RF2")
    walk(table, "c3 c4 b4 b3")
    assert table.at("b3") == card("Kh")


def test_rf1_nobody_enters_a_gap_or_leaves_the_grid():
    table = Table(own="Kh:a3")
    table.refused(1, move("a3", "a4"), "RF1")
    table.refused(1, move("a3", "a0"), "RF1")


def test_rf6_strikes_and_the_refresh_cost_no_action_and_mix_with_moves():
    table = Table(hand="Kd 2c 3c", actions=2)
    walk(table, "a2 a3")
    table.do(1, strike("K", "Kd"), range_die=0)
    table.do(1, pb.Refresh(cards=shown("2c")))
    assert table.state.actions_left == 1
    table.do(1, add("3c", "a2"))


@pytest.mark.parametrize(
    ("added", "paths"),
    [
        (False, ["a2 a3 b3 b4 b5", "g2 g3 g4"]),
        (False, ["a2 a3 b3 b4 b5 c5 d5"]),
        (True, ["a2 a3 b3 b4 b5 c5"]),
    ],
    ids=["4+2", "6", "add+5"],
)
def test_rf7_a_six_buys_six_actions_however_they_are_split(added, paths):
    table = Table(own="Kh:a2 5c:g2 6c:k2", hand="2c 3c", actions=6)
    if added:
        table.do(1, add("2c", "d2"))
    for path in paths:
        walk(table, path)
    table.refused(1, move("k2", "k3"), "RF7")
    table.refused(1, add("3c", "e2"), "RF7")


def test_rf7_a_turn_may_end_with_actions_left():
    table = Table(actions=6)
    assert table.default(1) == pb.EndTurn()
    table.do(1, pb.EndTurn(), field_die=1)
    assert (table.asked, table.state.actions_left) == ({2: "turn"}, 1)


def test_rf8_a_card_waits_for_another_and_moves_again():
    table = Table(own="Kh:c2 5c:c4")
    walk(table, "c2 c3")
    table.refused(1, move("c3", "c4"), "RF8")
    walk(table, "c4 b4")
    walk(table, "c3 c4 c5")
    assert (table.at("c5"), table.at("b4")) == (card("Kh"), card("5c"))


@pytest.mark.parametrize("reserve", ["As", "9d"])
def test_rf9_a_reserve_card_is_added_face_down_for_one_action_and_may_move(reserve):
    table = Table(hand=reserve, actions=2)
    table.do(1, add(reserve, "c2"))
    assert table.seen_by(2) == [pb.CardAdded(seat=1, space="c2")]
    walk(table, "c2 c3")
    assert (table.at("c3"), table.hand(1), table.state.actions_left) == (card(reserve), [], 0)


@pytest.mark.parametrize("royal", ["10c", "Jd", "Qc", "Kd", "Qh"])
def test_rf9_no_royal_is_added_not_even_the_seats_own_fallen_queen(royal):
    Table(hand=royal).refused(1, add(royal, "c2"), "RF9")


@pytest.mark.parametrize("space", ["a2", "b2", "c3", "c6"], ids=["own card", "enemy card", "no mark", "enemy mark"])
def test_rf9_only_an_own_empty_mark_takes_a_card(space):
    Table(enemy="Ks:b2", hand="5c").refused(1, add("5c", space), "RF9")


def test_rf10_a_sixth_card_is_discarded_by_choice_and_face_up():
    table = Table(hand="2c 3c 4c 5c 6c 7c")
    table.do(1, pb.EndTurn())
    assert (table.asked, len(table.legal(1))) == ({1: "discard"}, 6)
    table.refused(1, move("a2", "a3"), "RF10")
    table.do(1, pb.Discard(card=card("4c").shown))
    assert table.seen_by(0)[0] == pb.CardDiscarded(seat=1, card=card("4c").shown)
    assert (table.hand(1), table.asked) == (cards("2c 3c 5c 6c 7c"), {2: "turn"})


def test_rf10_five_cards_are_kept():
    table = Table(hand="2c 3c 4c 5c 6c")
    table.do(1, pb.EndTurn())
    assert table.asked == {2: "turn"}


def test_rf24_entering_an_enemy_zone_locks_it_and_fixes_the_card():
    table = Table(own="Kh:a2 5c:e6 6c:d7", enemy="Ks:f7")
    assert table.do(1, move("e6", "e7"))[-1] == pb.ZoneLocked(seat=1, space="e7", zone=3)
    table.refused(1, move("e7", "e6"), "RF24")
    table.refused(1, move("e7", "f7"), "RF24")
    table.refused(1, move("d7", "e7"), "RF24")
    table.do(1, pb.EndTurn())
    table.refused(2, move("f7", "e7"), "RF24")


def test_rf24_a_card_crosses_its_own_zone_freely():
    table = Table(own="Kh:b2")
    walk(table, "b2 b1 c1")
    assert not table.state.locked


def test_rf24_whoever_kills_a_zones_guard_locks_it():
    table = Table(own="Kh:a2 9c:e6", enemy="Ks:l6 2c:e7")
    table.do(1, move("e6", "e7"))
    assert (table.at("e7"), table.state.locked) == (card("9c"), {"e7"})


def test_rf26_one_refresh_a_turn_and_no_strike_after_it():
    table = Table(hand="2c 3c 4c 5c 6c")
    table.state.sides[1].deck = Pile(cards("7c 8c 9c Qd Kd"))
    table.refused(1, pb.Refresh(), "RF26")
    table.do(1, pb.Refresh(cards=shown("2c 3c 4c 5c 6c")))
    assert table.hand(1) == cards("7c 8c 9c Qd Kd")
    table.refused(1, pb.Refresh(cards=shown("7c")), "RF26")
    table.refused(1, strike("K", "Kd"), "RF26")
    table.do(1, pb.EndTurn())
    table.do(2, pb.EndTurn())
    table.do(1, strike("K", "Kd"))


def test_rf27_an_empty_deck_is_restocked_at_the_start_of_a_turn():
    table = Table()
    table.state.sides[2].deck, table.state.sides[2].discards = Pile(), Pile(cards("2c 3c"))
    table.do(1, pb.EndTurn(), card=card("3c"))
    assert (table.hand(2), table.state.sides[2].deck.known, table.discards(2)) == (
        cards("3c"),
        cards("2c"),
        [],
    )


def test_rf27_a_refresh_that_empties_the_deck_may_draw_its_own_discards():
    table = Table(hand="2c 3c")
    table.state.sides[1].deck = Pile(cards("9d"))
    events = table.do(1, pb.Refresh(cards=shown("2c 3c")), card=[card("9d"), card("2c")])
    assert [type(event) for event in events] == [
        pb.HandRefreshed,
        pb.CardsDrawn,
        pb.DeckRestocked,
        pb.CardsDrawn,
    ]
    assert table.hand(1) == cards("2c 9d")


def test_rf28_the_fourth_lock_wins_at_once():
    table = Table(own="Kh:a2 5c:e6").lock("b7", "h7", "k7", "b1")
    table.do(1, move("e6", "e7"))
    assert table.result == MatchEnded(winners=[1], ending=Ending.ENDING_RULES, condition="zones_locked")


def test_rf28_g2_the_last_turn_ends_in_a_draw():
    table = Table(max_turns=2)
    table.do(1, pb.EndTurn())
    assert table.result is None
    table.do(2, pb.EndTurn())
    assert table.result == MatchEnded(drawn=[1, 2], ending=Ending.ENDING_CAP, condition="turn_limit")
