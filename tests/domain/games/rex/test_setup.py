import pytest

from match_api.rex.v1 import rex_pb2 as pb
from tests.domain.games.rex.table import ATTACK, CARDS, MISS, SEATS, A, B, C, D, Table
from tests.support.matches import of_kind
from tests.support.scenario import Scenario


def draft(scenario, **dice):
    """Play the draft out, and say who was asked what. The dice are for round 1."""
    asked = []
    while scenario.state.picks:
        ((seat, question),) = scenario.asked.items()
        asked.append((question, seat))
        scenario.do(seat, scenario.legal(seat)[0], **(dice if len(scenario.state.picks) == 1 else {}))
    return asked


def test_rx1_seats_start_with_their_hp_and_nothing_else():
    mats = Scenario("rex", start_hp=33).begin().state.mats.values()
    assert [(mat.hp, mat.gold, len(mat.hand)) for mat in mats] == [(33, 0, 0)] * 4


def test_rx2_weapons_go_clockwise_from_the_highest_roll_and_armours_back():
    asked = draft(Scenario("rex").begin(order_die=[2, 6, 3, 1]))
    assert asked == [("weapon", seat) for seat in (B, C, D, A)] + [("armour", seat) for seat in (A, D, C, B)]


def test_rx2_rx24_five_of_each_lie_face_up_even_if_the_set_has_more():
    (laid,) = of_kind(Scenario("rex").begin().seen_by(0), pb.GearLaidOut)
    assert (len(set(laid.weapons)), len(set(laid.armours))) == (5, 5)


def test_rx2_a_pick_must_be_a_weapon_that_is_still_there():
    scenario = Scenario("rex", materials=CARDS).begin(order_die=[6, 1, 1, 1])
    scenario.do(A, pb.PickGear(card="Sword 8"))
    scenario.refused(B, pb.PickGear(card="Sword 8"), "RX2")
    scenario.refused(B, pb.PickGear(card="Mail 5"), "RX2")
    assert len(scenario.legal(B)) == 4


@pytest.mark.parametrize(
    ("dice", "order"),
    [
        ([6, 2, 1, 5], [A, D, C, B]),
        ([6, 5, 1, 2], [A, B, C, D]),
        ([6, 1, 6, 2, 3, 3, 2, 4], [C, D, A, B]),
        ([6, 3, 1, 3, 2, 5], [A, D, C, B]),
        ([6, 6, 1, 3, 4, 1], [A, B, C, D]),
    ],
    ids=[
        "right is higher",
        "left is higher",
        "tie for first",
        "neighbours tie",
        "neighbours' first rolls count",
    ],
)
def test_rx3_the_highest_starts_and_play_runs_toward_its_higher_neighbour(dice, order):
    scenario = Scenario("rex").begin()
    draft(scenario, order_die=dice)
    assert (scenario.state.order, scenario.asked) == (order, {order[0]: "turn"})


def test_rx3_the_dead_neither_roll_nor_count_as_neighbours():
    table = Table(pvp=True, hp={B: 1})
    table.duel(B, ATTACK, MISS, order_die=[6, 5, 2])
    assert table.state.order == [A, C, D]


def test_rx4_a_seat_draws_d4_monsters_in_its_first_turn_only():
    scenario = Scenario("rex", materials=CARDS).begin()
    draft(scenario, order_die=[6, 5, 1, 1], monster_count=3, monster=["Rat", "Ogre", "Rat"])
    (drawn,) = of_kind(scenario.seen_by(0), pb.MonstersDrawn)
    assert [(one.card, one.owner) for one in drawn.monsters] == [("Rat", A), ("Ogre", A), ("Rat", A)]
    assert (len(scenario.legal(A, pb.Fight)), scenario.state.monsters_of(B)) == (3, [])
    for seat in SEATS:
        events = scenario.do(seat, scenario.legal(seat)[0], player_die=MISS)
        assert bool(of_kind(events, pb.MonstersDrawn)) == (seat != D)
