"""What offers promise, and the reasons that the story gives."""

import re

import pytest

from match_api.friends.v1 import friends_pb2 as pb
from match_domain.games import scene_class
from match_domain.log.replay import sights
from match_domain.match.envelopes import unwrap
from match_domain.review.story import Narrator
from tests.domain.games.friends.table import CONFIRM, PASS, at, play, position
from tests.support.matches import played


def scene(table):
    return scene_class("friends")(table.state, ["Ada", "Bo", "Cy"])


@pytest.mark.parametrize("seats", [2, 3])
def test_an_offer_names_the_prestige_that_the_engine_then_calculates(seats):
    seen, checked = sights(played("friends", bots="random", seats=seats), 1), set()
    narrator = Narrator(seen[0])
    for sight in seen:
        action = unwrap(sight.cause.action.choice)
        promised = action and re.search(r"→ (\d+) Prestige against (\d+)$", narrator.scene.offer(1, action)[1])
        lines = [line.text for line in narrator.tell(sight).lines]
        if promised:
            sums = next(line for line in lines if line.startswith(("As it stands", "Prestige:"))).split(".")[0]
            own, *others = map(int, re.findall(r"(\d+) for", sums))
            assert (own, max(others)) == tuple(map(int, promised.groups()))
            checked.add(type(action))
    assert checked >= {pb.PlayFriend, pb.ImplementIdea}


def test_a_friend_that_would_be_abandoned_is_marked_and_left_out_of_an_offer():
    table = position("Four", "Slam", stacks=(3, 2), hand="Two")
    assert scene(table).offer(1, play("Two"))[1] == "Two (P1 S0 R1 ↑P, cost 2) → 1 Prestige against 1"
    table.do(1, play("Two"))
    line = next(part for part in scene(table).table() if (part.title, part.seat) == ("Line", 1))
    assert [face.note for face in line.cards] == ["P4 S0 R3 ↑P, struck 3, at risk", "P1 S0 R1 ↑P"]


@pytest.mark.parametrize(
    ("stacks", "words"),
    [
        ((3, 2, 1), "Your stack of 3 is largest, so you cannot pass."),
        ((3, 3, 1), "Your stack of 3 is joint largest, so you cannot pass."),
        ((2, 3, 1), "Your stack of 2 is the most that you can pay."),
        ((1, 3, 2), "Your stack of 1 is smallest, so you cannot play a Friend or draw."),
        ((0, 0, 0), "Your stack is empty."),
    ],
)
def test_a_turn_says_what_the_stack_allows(stacks, words):
    table = position("Muse", "Four", "Seven", stacks=stacks)
    assert scene(table).situation(1) == f"You have 1 Prestige against 7. {words}"


def test_a_seat_that_can_only_pass_or_finish_is_told_why():
    table = position("Extra", "Four", hand="Two")
    assert table.legal(1) == [PASS]
    assert scene(table).why_no_choice(1) == "You have no card to draw, and no Friend or idea that is free."
    table = position("Two", "Four", hand="Two", sideboard="Two")
    table.pass_out()
    assert table.legal(1) == [CONFIRM]
    assert "a copy of itself" in scene(table).why_no_choice(1)


def test_a_forced_turn_gives_its_reason_and_a_chosen_one_none():
    def reason(event, *stacks):
        return scene(position("Extra", "Extra", stacks=stacks, hand="")).tell(event).reason

    assert reason(pb.Passed(seat=1, forced=True), 1, 2).startswith("The smallest stack may not play or draw")
    assert reason(pb.Passed(seat=1, forced=True), 0, 0).startswith("Stack and hand are empty")
    assert reason(pb.CardsDrawn(seat=1, count=1, reason=pb.DRAW_REASON_FORCED), 2, 1).startswith("The largest stack")
    assert reason(pb.Passed(seat=1), 0, 0) == ""


def test_the_end_of_a_round_gives_its_reasons():
    table = position("Four", "Slam", stacks=(3, 2), hand="Two")
    table.do(1, play("Two"))
    totals = [pb.Total(seat=1, prestige=2), pb.Total(seat=2, prestige=9)]
    for event, reason in [
        (pb.FriendsAbandoned(friends=[at(1, 1)]), "Strikes have reached its Resilience: 3 against 3."),
        (pb.RoundScored(totals=totals, leader=2, gain=7), "The gain is the lead: 9 - 2."),
        (pb.SwapsOffered(seat=1, limit=2), "That is one for each point of the lead."),
        (pb.SwapsOffered(seat=1, limit=5), "That is the whole sideboard."),
    ]:
        assert scene(table).tell(event).reason == reason
