from match_api.friends.v1 import friends_pb2 as pb
from match_domain.games.friends.state import Phase
from tests.domain.games.friends.table import CONFIRM, DRAW, PASS, at, idea, play, position
from tests.support.matches import of_kind

ALL_FOUR = {pb.PlayFriend, pb.ImplementIdea, pb.DrawCard, pb.PassTurn}


def test_fr4_one_action_a_turn_in_seat_order_and_a_draw_is_one_card():
    table = position("Muse", "Muse", "Muse", stacks=(5, 5, 5))
    table.refused(1, CONFIRM, "FR4")
    table.do(1, DRAW)
    assert (table.stacks(), table.hands(), table.asked) == ([4, 5, 5], [2, 1, 1], {2: "turn"})
    table.do(2, play("Extra"))
    assert table.asked == {3: "turn"}
    table.do(3, idea(1))
    assert table.asked == {1: "turn"}


def test_fr4_a_seat_that_can_only_pass_or_only_draw_is_not_asked():
    table = position("Extra", "Extra", stacks=(6, 2))
    events = table.do(1, play("Extra"))
    assert of_kind(events, pb.Passed) == [pb.Passed(seat=2, forced=True)] * 2
    assert [(one.seat, one.reason) for one in of_kind(events, pb.CardsDrawn)] == [(1, pb.DRAW_REASON_FORCED)]
    assert table.asked == {1: "turn"}


def test_g4_a_seat_is_asked_even_if_it_can_afford_nothing_in_its_hand():
    table = position("Extra", "Extra", hand="Eight")
    table.do(1, PASS)
    assert table.legal(2) == [PASS]


def test_fr5_with_stacks_of_6_and_5_the_first_cannot_pass_and_the_second_cannot_play_or_draw():
    table = position("Muse", "Muse", stacks=(6, 5))
    assert table.kinds(1) == ALL_FOUR - {pb.PassTurn}
    table.refused(1, PASS, "FR5")
    table.do(1, idea(1))
    assert table.kinds(2) == {pb.ImplementIdea, pb.PassTurn}
    table.refused(2, play("Extra"), "FR5")
    table.refused(2, DRAW, "FR5")


def test_fr5_equal_stacks_may_play_or_draw_but_not_pass():
    table = position("Extra", "Extra", stacks=(5, 5))
    assert table.legal(1) == [play("Extra"), DRAW]
    table.refused(1, PASS, "FR5")


def test_fr5_fr7_with_empty_stacks_two_passes_end_the_round():
    table = position("Extra", "Extra")
    assert table.legal(1) == [play("Extra"), PASS]
    table.refused(1, DRAW, "FR5")
    assert not of_kind(table.do(1, PASS), pb.RoundScored)
    assert of_kind(table.do(2, PASS), pb.RoundScored)


def test_fr5_of_stacks_6_5_and_4_the_middle_one_has_all_four_actions():
    table = position("Muse", "Muse", "Muse", stacks=(6, 5, 4))
    table.do(1, idea(1))
    assert table.kinds(2) == ALL_FOUR
    assert table.default(2) == PASS


def test_fr6_a_stack_of_2_pays_a_cost_of_2_but_not_of_3():
    table = position("Sage", "Extra", stacks=(2, 2), hand="Two Three")
    table.refused(1, play("Three"), "FR6")
    table.refused(1, idea(1), "FR6")
    table.refused(1, play("Seven"), "FR2")
    table.do(1, play("Two"))
    assert (table.stacks()[0], table.state.sides[1].hand.known) == (0, ["Extra", "Extra", "Three"])


def test_fr6_a_new_friend_joins_the_end_of_the_line():
    table = position("Seven Extra", "Extra", hand="Four")
    assert table.do(1, play("Four"))[0] == pb.FriendPlayed(seat=1, card="Four")
    assert table.line(1, "prestige") == [7, 1, 4]


def test_fr6_the_cost_is_checked_before_the_on_play_action_and_paid_after_it():
    table = position("Extra", "Extra", stacks=(2, 2), hand="Spender")
    draws = of_kind(table.do(1, play("Spender")), pb.CardsDrawn)
    assert [(one.reason, one.count) for one in draws] == [
        (pb.DRAW_REASON_EFFECT, 1),
        (pb.DRAW_REASON_COST, 1),
    ]


def test_fr6_a_payment_that_finds_the_stack_emptied_is_still_recorded():
    table = position("Extra", "Extra", stacks=(1, 1), hand="Squanderer")
    draws = of_kind(table.do(1, play("Squanderer")), pb.CardsDrawn)
    assert draws[-1] == pb.CardsDrawn(seat=1, count=0, reason=pb.DRAW_REASON_COST)


def test_fr7_after_pass_idea_pass_the_round_goes_on():
    table = position("Extra", "Muse")
    table.do(1, PASS)
    table.do(2, idea(1))
    table.do(1, PASS)
    assert (table.state.phase, table.state.round, table.asked) == (Phase.TURNS, 1, {2: "turn"})
    assert of_kind(table.do(2, PASS), pb.RoundScored)


def test_fr7_a_draw_or_a_friend_starts_the_count_again():
    for action, stacks in ((DRAW, (0, 1)), (play("Extra"), (0, 0))):
        table = position("Muse", "Extra", stacks=stacks, hand="Extra Extra")
        table.do(1, PASS)
        table.do(2, action)
        assert not of_kind(table.do(1, PASS), pb.RoundScored)


def test_fr8_an_idea_is_paid_for_and_belongs_to_an_own_friend_in_play():
    table = position("Extra Sage", "Muse Muse Muse", stacks=(3, 3))
    table.refused(1, idea(1), "FR8")
    table.refused(1, idea(3), "FR8")
    table.do(1, idea(2))
    assert (table.stacks(), table.line(1, "prestige")) == ([0, 3], [1, 6])


def test_fr8_each_friend_has_its_idea_once_in_a_round():
    table = position("Muse Muse", "Extra")
    table.do(1, idea(1))
    table.do(2, PASS)
    table.refused(1, idea(1), "FR8")
    assert table.legal(1, pb.ImplementIdea) == [idea(2)]
    table.pass_out()
    table.do(2, CONFIRM, opener=["Muse", "Extra"])
    assert table.legal(1, pb.ImplementIdea) == [idea(1)]


def test_fr8_cards_go_back_to_the_stack_at_random_once_the_idea_is_paid_for():
    table = position("Saver", "Muse", stacks=(1, 0), hand="Four Seven")
    table.do(1, idea(1), returned_card=["Seven", "Extra"])
    assert (table.state.sides[1].stack.known, table.state.sides[1].hand.known) == (
        ["Extra", "Seven"],
        ["Four"],
    )
    assert of_kind(table.seen_by(2), pb.CardsReturned) == [pb.CardsReturned(seat=1, count=2)]
    table.do(2, PASS)
    table.refused(1, idea(1), "FR8")


def test_fr10_a_one_off_effect_happens_once_to_each_opponent_as_far_as_it_can():
    table = position("Extra", "Muse", "Muse", stacks=(5, 5, 1), hand="Hustler")
    table.do(1, play("Hustler"))
    assert table.stacks() == [5, 3, 0]
    table.do(2, idea(1))
    assert (table.stacks(), table.state.effects[1:]) == ([5, 3, 0], [])


def test_fr10_opponents_can_be_made_to_return_cards():
    table = position("Extra", "Muse", hand="Tidier")
    table.do(1, play("Tidier"))
    assert (table.stacks(), table.hands()) == ([0, 1], [0, 0])


def test_fr10_a_friend_is_chosen_exactly_where_the_card_says_so_and_may_choose_itself():
    table = position("Damper", "Extra", hand="Patron Extra")
    for wrong in (play("Patron"), play("Patron", at(2, 1)), play("Extra", at(1, 1)), idea(1, at(1, 1))):
        table.refused(1, wrong, "FR10")
    table.do(1, play("Patron", at(1, 2)))
    assert table.line(1, "prestige") == [1, 3]
