"""What offers promise, and the reasons that the story gives."""

import re

import pytest

from match_api.friends.v1 import friends_pb2 as pb
from match_domain.games import scene_class
from match_domain.log.replay import sights
from match_domain.match.envelopes import unwrap
from match_domain.review.story import Narrator
from match_domain.scenes.parts import Legend
from matchctl.terminal.screens.drawing import Table
from tests.domain.games.friends.table import CONFIRM, PASS, at, idea, play, position, swap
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


def rows_of(scene, seat):
    return {part.title: part for part in scene.table() if part.seat == seat}


def test_a_friend_is_tapped_and_then_its_choice_unless_that_is_itself():
    taps = scene(position("Coach Four", "Slam", hand="Patron")).taps
    assert taps(1, play("Patron", at(1, 2))) == ("hand:1:Patron", "friend:1:2")
    assert taps(1, play("Patron", at(1, 3))) == ("hand:1:Patron",)
    assert taps(1, idea(1, at(1, 2))) == ("friend:1:1", "friend:1:2")
    assert taps(1, idea(1, at(1, 1))) == ("friend:1:1",)


def test_a_seat_that_swaps_is_shown_all_the_cards_that_it_has_yet_to_choose():
    table = position("Four", "Seven", hand="Extra Extra", sideboard="Two Jab")
    table.pass_out()
    table.do(1, swap("Extra", "Two"))
    rows = rows_of(scene(table), 1)
    assert [face.label for face in rows["Deck"].cards] == ["Extra", "Four"]
    assert [face.label for face in rows["Sideboard"].cards] == ["Jab"]
    assert scene(table).taps(1, swap("Four", "Jab")) == (rows["Deck"].cards[1].piece, rows["Sideboard"].cards[0].piece)


def test_the_legend_explains_the_marks_and_a_terminal_keeps_it_with_the_cards_texts():
    parts = scene(position("Four", "Slam")).table()
    (legend,) = (dict(part.values) for part in parts if isinstance(part, Legend))
    assert [legend[mark] for mark in ("P:", "S:", "R:")] == ["Prestige", "Strike", "Resilience"]
    drawn = Table(parts, (), ["Ada", "Bo"])
    assert ("Marks" in str(drawn.rows(80, 24, 24)), "Marks" in str(drawn.card_rows(80))) == (False, True)


@pytest.mark.parametrize(
    ("card", "chosen", "note"),
    [
        ("Muse", None, "+1 R itself"),
        ("Coach", at(1, 1), "+2 S itself"),
        ("Critic", None, "-5 P other lines"),
        ("Damper", at(2, 1), "S=1 Slam"),
        ("Mirror", at(2, 1), "P↔S Slam"),
        ("Decoy", None, "↓P other lines"),
    ],
)
def test_with_more_than_two_seats_an_effect_is_in_marks_and_its_text_has_the_words(card, chosen, note):
    table = position(card, "Slam", "Four")
    table.do(1, idea(1, chosen))
    (face,) = rows_of(scene(table), 0)["Effects, newest first"].cards
    assert (face.note, face.text.startswith("In effect: ")) == (note, True)


def test_with_more_than_two_seats_a_hidden_hand_is_only_a_figure():
    seen = sights(played("friends", seats=4), 1)
    narrator = Narrator(seen[0])
    for sight in seen[:12]:
        narrator.tell(sight)
    rows, held = rows_of(narrator.scene, 2), len(narrator.scene.state.sides[2].hand)
    assert (list(rows), dict(rows["Standing"].values)["Hand"]) == (["Standing", "Line"], held)
    assert held
    assert "Hand" in rows_of(narrator.scene, 1)
