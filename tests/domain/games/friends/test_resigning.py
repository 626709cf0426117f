from random import Random

import pytest

from match_api.friends.v1 import friends_pb2 as pb
from match_api.v1.log_pb2 import Cause, Join, Resignation
from match_domain.log.replay import sights
from match_domain.review.story import Narrator
from tests.domain.games.friends import judge
from tests.domain.games.friends.table import CONFIRM, PASS, TEST_CARDS, at, idea, opened, position, swap
from tests.support.matches import START, action_cause, of_kind, open_match, plan_for


def test_g1_a_seat_that_resigns_on_its_turn_hands_it_on_and_its_friends_stop_striking():
    table = position("Slam", "Four", "Jab")
    table.resign(1)
    assert (table.asked, table.counters(2), table.line(1, "strike")) == ({2: "turn"}, [1], [])


def test_g1_its_effects_end_and_so_do_those_chosen_for_its_friends():
    table = position("Damper", "Critic", "Seven")
    table.do(1, idea(1, at(2, 1)))
    table.do(2, idea(1))
    table.resign(2)
    assert (table.state.effects, table.line(3, "prestige"), table.asked) == ([], [7], {3: "turn"})


def test_g1_its_stack_no_longer_counts():
    table = position("Extra", "Extra", "Extra", stacks=(5, 6, 4))
    assert PASS in table.legal(1)
    table.resign(2)
    table.refused(1, PASS, "FR5")


def test_g1_passes_are_counted_anew_since_the_table_has_changed():
    table = position("Extra", "Extra", "Extra")
    table.do(1, PASS)
    table.do(2, PASS)
    table.resign(3)
    assert not of_kind(table.do(1, PASS), pb.RoundScored)
    assert of_kind(table.do(2, PASS), pb.RoundScored)


def test_g1_setup_goes_on_without_the_seat_that_was_to_choose():
    table = opened("Rival", "Three", "Two")
    table.resign(1)
    assert (table.asked, table.stacks()[1:]) == ({3: "turn"}, [5, 6])


def test_g1_a_choice_in_setup_makes_itself_when_one_friend_is_left():
    table = opened("Rival", "Three", "Two")
    table.resign(2)
    assert (table.asked, table.line(3, "prestige")) == ({1: "turn"}, [0])


def test_g1_the_next_round_does_not_wait_for_its_swaps():
    table = position("Seven", "Four", "Four")
    table.pass_out()
    table.do(2, CONFIRM)
    table.do(3, swap("Four", "Jab"))
    events = table.resign(3)
    assert [event.seat for event in of_kind(events, pb.CardsSwapped)] == [2]
    assert [event.seat for event in of_kind(events, pb.FriendPlayed)] == [1, 2]


def test_g1_its_lasting_prestige_cannot_win():
    table = position("Extra", "Four", "Extra")
    table.state.round, table.state.sides[1].lasting_prestige = 3, 50
    table.resign(1)
    table.pass_out()
    assert table.result.winners == [2]


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.sweep
def test_g1_two_of_four_seats_resign_at_random_moments_and_the_story_is_told(seed):
    rng = Random(seed)
    signed_match, log = open_match(plan_for("friends", seats=4, materials=TEST_CARDS), rng)
    match, quitters = signed_match.match, rng.sample(range(1, 5), 2)
    moments = {rng.randrange(1, 9): quitters[0], rng.randrange(9, 60): quitters[1]}
    while match.result is None:
        if match.number in moments:
            cause = Cause(seat=moments[match.number], resignation=Resignation())
        elif match.awaited:
            cause = Cause(seat=match.awaited[0], join=Join(entropy=rng.randbytes(16)))
        else:
            seat = rng.choice(sorted(match.decisions))
            cause = action_cause(match, seat, rng.choice(match.legal_actions(seat)))
        log += signed_match.record(cause, START)
        judge.check_cards(match.game)
        assert match.resigned.isdisjoint(match.decisions)
    assert match.resigned.isdisjoint([*match.result.winners, *match.result.drawn])
    seen = sights([sealed.entry for sealed in log], quitters[0])
    narrator = Narrator(seen[0])
    for sight in seen:
        assert narrator.tell(sight).lines
        assert narrator.scene.table()
    judge.check_knowledge(match.game, narrator.match.game, quitters[0])
