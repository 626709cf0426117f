import pytest

from match_api.friends.v1 import friends_pb2 as pb
from tests.domain.games.friends.table import PASS, at, idea, play, position, strikers
from tests.support.matches import of_kind


def test_fr9_fr11_strike_2_at_the_highest_of_4_4_1_leaves_2_2_0_after_any_number_of_calculations():
    table = position("Punch Muse Muse Muse", "Four Four Extra", stacks=(3, 0))
    for place in (2, 3, 4):
        table.do(1, idea(place))
        assert table.counters(2) == [2, 2, 0]


def test_fr9_effects_do_not_pile_up_and_are_not_paid_again():
    table = position("Sage", "Muse Muse", stacks=(4, 0))
    table.do(1, idea(1))
    table.do(2, idea(1))
    assert (table.line(1, "prestige"), table.stacks()) == ([6], [1, 0])


def test_fr9_every_step_of_a_calculation_is_an_event():
    events = position("Coach", "Four").do(1, idea(1, at(1, 1)))
    effect = pb.LastingEffect(source=at(1, 1), idea=True, chosen=at(1, 1))
    raised = pb.Figures(spot=at(1, 1), prestige=1, strike=2, resilience=1, target=pb.TARGET_HIGHEST_PRESTIGE)
    assert events == [
        pb.IdeaImplemented(seat=1, position=1),
        pb.EffectListed(effect=effect),
        pb.CalculationBegan(seat=1),
        pb.EffectApplied(effect=effect, results=[raised]),
        pb.FriendStruck(striker=at(1, 1), counters=2, targets=[at(2, 1)]),
        pb.CalculationEnded(),
        pb.TurnBegan(seat=2),
    ]


def test_fr10_an_older_set_to_1_overrules_a_newer_plus_2():
    table = position("Damper", "Slam Coach")
    table.do(1, idea(1, at(2, 1)))
    table.do(2, idea(2, at(2, 1)))
    assert table.line(2, "strike") == [1, 0]


def test_fr10_an_older_plus_2_adds_to_a_newer_set_to_1():
    table = position("Slam Coach", "Damper")
    table.do(1, idea(2, at(1, 1)))
    table.do(2, idea(1, at(1, 1)))
    assert table.line(1, "strike") == [3, 0]


def test_fr10_a_lasting_on_play_action_takes_its_place_in_the_same_list():
    table = position("Extra", "Critic", hand="Host Extra")
    table.do(1, play("Host"))
    table.do(2, idea(1))
    assert table.line(1, "prestige") == [1, 1]
    table = position("Critic", "Extra", hand="Host Extra")
    table.do(1, idea(1))
    table.do(2, play("Host"))
    assert table.line(2, "prestige") == [0, 0]


@pytest.mark.parametrize(
    ("action", "prestige"),
    [
        (play("Patron", at(1, 1)), [3, 1, 1, 7]),
        (play("Host"), [2, 2, 2, 8]),
        (play("Buddy"), [1, 2, 1, 8]),
    ],
)
def test_fr10_a_chosen_friend_is_fixed_but_a_group_takes_in_later_ones(action, prestige):
    table = position("Extra Extra", "Extra", hand="Patron Host Buddy Seven")
    table.do(1, action)
    table.do(2, PASS)
    table.do(1, play("Seven"))
    assert (table.line(1, "prestige"), table.line(2, "prestige")) == (prestige, [1])


def test_fr11_lines_of_3_and_1_strike_c1_o1_c2_c3():
    events = position("Jab Jab", "Jab", hand="Jab").do(1, play("Jab"))
    assert strikers(events) == [(1, 1), (2, 1), (1, 2), (1, 3)]


def test_fr11_strikes_go_round_from_the_current_seat():
    table = position("Jab Jab", "Jab", "Jab", hand="Jab")
    table.do(1, PASS)
    assert strikers(table.do(2, play("Jab"))) == [(2, 1), (3, 1), (1, 1), (2, 2), (1, 2)]


def test_fr11_the_last_to_pass_strikes_first_in_the_final_calculation():
    assert strikers(position("Jab", "Jab").pass_out()) == [(2, 1), (1, 1)]


@pytest.mark.parametrize(
    ("striker", "counters"),
    [
        ("highest_prestige", [1, 0, 0, 0]),
        ("lowest_prestige", [0, 0, 1, 1]),
        ("highest_strike", [0, 0, 0, 1]),
        ("lowest_strike", [1, 1, 0, 0]),
        ("highest_resilience", [1, 0, 0, 0]),
        ("lowest_resilience", [0, 0, 1, 0]),
    ],
)
def test_fr12_each_kind_of_target(striker, counters):
    table = position(striker, "Seven Four Punch Slam")
    table.do(1, play("Extra"))
    assert table.counters(2) == counters


def test_fr12_targets_ignore_counters():
    table = position("Slam lowest_resilience", "Four Punch")
    table.do(1, play("Extra"))
    assert table.counters(2) == [3, 1]


def test_fr12_targets_are_found_after_ideas():
    table = position("Jab Mirror", "Seven Four")
    table.do(1, idea(2, at(2, 1)))
    assert (table.line(2, "prestige"), table.line(2, "strike"), table.counters(2)) == ([0, 4], [7, 0], [0, 1])


def test_fr12_an_idea_can_change_a_target():
    table = position("Seven Decoy", "Slam")
    table.do(1, idea(2))
    assert table.counters(1) == [0, 3]


def test_fr12_no_figure_falls_below_0():
    table = position("Critic", "Seven Four")
    table.do(1, idea(1))
    assert table.line(2, "prestige") == [2, 0]


@pytest.mark.parametrize(("striker", "abandoned"), [("Slam", [at(2, 1)]), ("Punch", [])])
def test_fr13_resilience_3_is_abandoned_with_3_counters_and_stays_with_2(striker, abandoned):
    events = position(striker, "Four").pass_out()
    assert of_kind(events, pb.FriendsAbandoned) == [pb.FriendsAbandoned(friends=abandoned)]
    assert of_kind(events, pb.RoundScored)[0].totals[1].prestige == (0 if abandoned else 4)


def test_fr13_two_friends_can_abandon_each_other():
    events = position("Punch", "Punch").pass_out()
    assert of_kind(events, pb.FriendsAbandoned) == [pb.FriendsAbandoned(friends=[at(1, 1), at(2, 1)])]


def test_fr13_until_the_end_a_beaten_friend_strikes_and_is_a_target():
    table = position("Slam", "Punch", hand="Jab")
    assert not of_kind(table.do(1, play("Jab")), pb.FriendsAbandoned)
    assert (table.counters(1), table.counters(2)) == ([2, 2], [4])


def test_fr13_a_friend_with_no_resilience_left_is_abandoned_without_a_counter():
    table = position("Cynic", "Four Extra")
    table.do(1, idea(1))
    assert list(of_kind(table.pass_out(), pb.FriendsAbandoned)[0].friends) == [at(1, 1), at(2, 2)]
