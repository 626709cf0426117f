import pytest

from match_api.royal_four_ces.v1 import royal_four_ces_pb2 as pb
from tests.domain.games.royal_four_ces.table import Table, cards, move
from tests.support.playing_cards import card


def clash(attacker, defender, **options):
    """The attacker steps from c3 to c4. Each side keeps a Ten at home, so the match goes on."""
    (attacking, *own_hp), (defending, *enemy_hp) = attacker.split(":"), defender.split(":")
    own, enemy = ":".join([attacking, "c3", *own_hp]), ":".join([defending, "c4", *enemy_hp])
    table = Table(own=f"10h:a2 {own}", enemy=f"10s:l6 {enemy}", **options)
    table.do(1, move("c3", "c4"))
    return table


@pytest.mark.parametrize(
    ("attacker", "defender", "on_c3", "on_c4"),
    [("9c", "2d", None, "9c"), ("2c", "9d", None, "9d"), ("5c", "5d", None, None)],
)
def test_rf11_rf12_rf13_reserve_cards_clash_for_one_action(attacker, defender, on_c3, on_c4):
    table = clash(attacker, defender)
    assert (table.at("c3"), table.at("c4")) == (on_c3, on_c4 and card(on_c4))
    assert table.state.actions_left == 5
    assert table.discards(1) + table.discards(2) == [card(one) for one in (attacker, defender) if one != on_c4]


def test_rf11_both_cards_are_shown_and_the_survivor_stays_face_up():
    table = clash("9c", "2d")
    told = table.seen_by(0)[0]
    assert (told.attacker.card, told.defender.card) == (card("9c").shown, card("2d").shown)
    table.do(1, move("c4", "c5"))
    assert table.state.grid["c5"].face_up


def test_rf12_a_king_kills_a_seven_unhurt():
    table = clash("Kh", "7d")
    assert (table.at("c4"), table.hp(1, "K")) == (card("Kh"), 4)


@pytest.mark.parametrize(
    ("attacker", "defender", "hp_after"),
    [("Kh", "Qs", (4, 2)), ("Qh", "Qs", (2, 2)), ("Jh", "Qs", (1, 3)), ("Kh:1", "Qs", (1, 2))],
    ids=["king on queen", "equal queens", "jack on queen", "a wounded king keeps its level"],
)
def test_rf12_rf13_royals_lose_one_hp_and_nobody_moves(attacker, defender, hp_after):
    table = clash(attacker, defender)
    assert (table.hp(1, attacker[0]), table.hp(2, defender[0])) == hp_after
    assert (table.at("c3"), table.at("c4")) == (card(attacker[:2]), card(defender))


def test_rf12_queens_on_their_last_hp_both_fall():
    table = clash("Qh:1", "Qs:1")
    assert (table.at("c3"), table.at("c4"), table.hp(1, "Q"), table.hp(2, "Q")) == (None, None, 0, 0)


def test_rf13_an_equal_attacker_that_outlives_the_defender_takes_the_space():
    table = clash("Qh:2", "Qs:1")
    assert (table.at("c4"), table.hp(1, "Q")) == (card("Qh"), 1)


def test_rf14_an_attacking_ace_wounds_a_king_and_lives():
    table = clash("Ac", "Ks")
    assert (table.hp(2, "K"), table.at("c3")) == (3, card("Ac"))


@pytest.mark.parametrize("attacker", ["2c", "Ac"])
def test_rf14_a_defending_ace_falls_to_anything(attacker):
    table = clash(attacker, "Ad")
    assert (table.at("c4"), table.discards(2)) == (card(attacker), cards("Ad"))


def test_rf15_one_ace_fells_a_king_in_four_actions():
    table = clash("Ac", "Ks")
    for _ in range(3):
        table.do(1, move("c3", "c4"))
    assert (table.hp(2, "K"), table.at("c4"), table.state.actions_left) == (0, card("Ac"), 2)


def test_rf15_with_one_clash_a_card_it_may_still_move_and_attacks_again_next_turn():
    table = clash("Ac", "Ks", clashes_per_card=1)
    table.refused(1, move("c3", "c4"), "RF15")
    table.do(1, move("c3", "b3"))
    table.do(1, move("b3", "b4"))
    table.refused(1, move("b4", "c4"), "RF15")
    table.do(1, pb.EndTurn())
    table.do(2, pb.EndTurn())
    table.do(1, move("b4", "c4"))
    assert table.hp(2, "K") == 2


@pytest.mark.parametrize(
    ("own", "enemy", "winners", "drawn"),
    [("Kh:c3", "10s:c4", [1], []), ("10h:c3", "Ks:c4", [2], []), ("10h:c3", "10s:c4", [], [1, 2])],
)
def test_rf28_the_fall_of_the_last_royal_ends_the_match(own, enemy, winners, drawn):
    table = Table(own=own, enemy=enemy)
    table.do(1, move("c3", "c4"))
    assert (table.result.winners, table.result.drawn, table.result.condition) == (
        winners,
        drawn,
        "royals_felled",
    )
    assert table.asked == {}
