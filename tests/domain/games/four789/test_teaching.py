"""What the offers, the reasons and the situation tell a player."""

from collections import deque
from itertools import permutations
from random import Random

import pytest

from match_api.four789.v1 import four789_pb2 as pb
from match_domain.games.four789.declaring import engagement_of
from match_domain.games.four789.scene.odds import fight_odds, percent
from match_domain.games.four789.state import ROYALS, SEVENS, Phase
from match_domain.log.replay import sights
from match_domain.review.story import Narrator
from tests.domain.games.four789.table import (
    Table,
    appoint,
    cards,
    lane,
    move,
    muster,
    mustering,
    redraw,
    reinforce,
    row,
    smokescreen,
    unit,
    v2,
)
from tests.support.matches import played
from tests.support.scenario import ScriptedChance


def offered(table, seat, action):
    assert action in table.legal(seat)
    return ": ".join(table.scene.offer(seat, action))


@pytest.mark.parametrize(
    "position",
    [
        {"units": "Jc:a2"},
        {"units": "Qc:a2", "sevens": "Ac"},
        {"units": "Jc:a2", "royals": "Kh", "sevens": "As"},
        {"units": "Qc:a2", "royals": "Kc", "sevens": "Ah"},
    ],
)
def test_the_odds_of_a_fight_are_what_the_engine_gives_over_every_order_of_the_deck(position):
    deck = "2c 2d 3c 5c 6d"

    def table():
        one = v2(**position)
        one.leave_in_deck(deck)
        return one

    def winner(order):
        game = table().game
        game.chance = ScriptedChance({"card": deque(order)}, Random(0))
        game.act(SEVENS, unit("a2"), "")
        while not (decided := [one.full for one in game.emitted if isinstance(one.full, pb.EngagementDecided)]):
            if not game.take_forced_step():
                (seat,) = game.questions()
                game.act(seat, game.legal_actions(seat)[0], "")
        return decided[0].winner

    state = table().state
    winners = [winner(order) for order in permutations(cards(deck), 3)]
    expected = [winners.count(seat) / len(winners) for seat in (ROYALS, SEVENS)]
    assert list(fight_odds(state, engagement_of(state, unit("a2")))) == pytest.approx(expected)


def test_an_engagement_gives_its_cards_its_odds_and_what_a_loss_costs():
    table = v2("Qc:a1 Jc:b3 10c:b4")
    # Of the 24 x 23 deals of a card each, 24 x 3 are draws, and each side wins half of the rest.
    assert (
        offered(table, SEVENS, unit("b3"))
        == "Engage a unit: battlement b against J♣ on b3: 1 card to 1, win 43%, lose 43%"
    )
    assert offered(table, SEVENS, unit("a1")).endswith("; a loss damages a")
    assert "lane b (J♣ 10♣): 1 card to 2" in offered(table, SEVENS, lane("b"))
    table.do(SEVENS, row(4))
    assert offered(table, SEVENS, unit("b3")).endswith("; it leaves the row")


def test_an_engagement_names_the_points_that_each_side_is_sure_of():
    assert "1 card (+2 points) to 2 (+2 points)," in offered(v2("Qc:a2", sevens="Ah", royals="Kc"), SEVENS, unit("a2"))


def test_the_odds_count_the_discards_in_if_the_deck_will_not_last_and_leave_redraws_out():
    table = v2("Jc:a2", royals="Kd")
    table.leave_in_deck("6c")
    assert offered(table, SEVENS, unit("a2")).endswith("win 43%, lose 43% before redraws")


def test_a_fight_of_more_cards_than_there_are_has_no_odds():
    table = Table("Kc:a2 Kd:b2 Kh:c2", "7c 8c 9c / 7d 8d 9d / 7h 8h 9h", royals="6s", sevens="7s")
    assert offered(table, SEVENS, row(2)).endswith("12 cards to 12")


def test_a_taunt_gives_the_royals_their_own_odds():
    table = v2("10c:a4 10d:b4 10h:c4")
    table.state.revealed = ["a4", "b4", "c4"]
    table.rearranged().leave_in_deck("2c 2d 2h 2s 3c 3d 3h")
    assert offered(table, ROYALS, pb.Taunt()).endswith("3 cards to 4, win 3%, lose 97%")


def test_only_a_certainty_reads_as_one():
    assert list(map(percent, (0, 0.004, 0.5, 0.996, 1))) == ["0%", "under 1%", "50%", "over 99%", "100%"]


def test_a_redraw_gives_the_shares_of_the_deck_above_and_below_its_card():
    table = v2("Qc:a2", royals="Kd")
    table.leave_in_deck("4c 3c 5c 2d 3d 6d 6h")
    table.duel(unit("a2"), sevens="4c", royals="3c 5c")
    assert "3♣ for a new card (higher 50%, lower 25%)" in offered(table, ROYALS, redraw("3c"))
    assert table.scene.situation(ROYALS) == "Battlement a against Q♣: you have 8 points to 4."


def test_a_smokescreen_says_what_it_lets_through():
    table = v2("10c:a1 Qc:b3").fight(row(3), sevens="Ad 3c 4c", royals="5d 6d")
    assert offered(table, SEVENS, smokescreen("Ad", "a")).endswith("lane a goes free and hits a")
    assert offered(table, SEVENS, smokescreen("Ad", "b")).endswith("lane b goes free")


def test_a_new_unit_says_what_losing_it_would_mean():
    table = v2(phase=Phase.MUSTER, lost="Kc Kd")
    assert offered(table, ROYALS, muster("Ks", "a4")).endswith("you lose if he is slain")
    assert offered(table, ROYALS, muster("10c", "a4")).endswith("lost if beaten")
    assert offered(table, ROYALS, muster("10s", "a4")).endswith("returns if beaten")


@pytest.mark.parametrize(("version", "earns", "idle"), [(1, "2 cards", False), (2, "1 card", True)])
def test_a_reinforcement_says_what_it_adds_in_that_version(version, earns, idle):
    table = Table(phase=Phase.REINFORCE, rules_version=version)
    assert offered(table, SEVENS, reinforce("8c", "a")).endswith(f"8♣: {earns}, and falls at 2 damage")
    assert ("idle until the first damage" in offered(table, SEVENS, appoint("7s"))) == idle


@pytest.mark.parametrize(
    ("version", "target", "says"),
    [
        (1, "a1", "to a1, charging battlement a"),
        (2, "a1", "to a1, to attack battlement a from the next turn"),
        (1, "b1", "to b1, before a ruin"),
        (2, "b1", "to b1, before a ruin, where she is stuck for good"),
    ],
)
def test_a_move_to_the_wall_says_what_follows(version, target, says):
    table = Table("Qc:a2", "7c / x / 7h", Phase.ADVANCE, rules_version=version)
    assert offered(table, ROYALS, move("a2", target)) == f"Move Q♣ on a2: {says}"


def test_a_move_says_if_it_ends_next_to_a_king():
    table = v2("Jc:a4 Ks:b4", phase=Phase.ADVANCE)
    assert [offered(table, ROYALS, move("a4", cell)) for cell in ("a3", "a2")] == [
        "Move J♣ on a4: to a3, with +1 card from a King",
        "Move J♣ on a4: to a2",
    ]


def test_the_royals_are_told_where_the_next_unit_goes():
    assert mustering("Jc Qd").scene.situation(ROYALS).startswith("It goes on a4 or b4, hidden until")


def test_the_sevens_are_told_which_units_they_have_left_at_the_wall():
    table = v2("Qc:a1 Jc:b1 10c:c3")
    table.do(SEVENS, unit("a1"))
    assert table.scene.situation(SEVENS) == "Unless engaged, J♣ on b1 will hit the wall. Declared: a v a1."


def story(table):
    """Has the table note each event's line, with its reason, just before the event is applied."""
    lines, apply = [], table.game.apply

    def telling(event):
        if event.DESCRIPTOR.file is pb.DESCRIPTOR:
            lines.append(table.scene.tell(event).with_reason)
        apply(event)

    table.game.apply = telling
    return lines


@pytest.mark.parametrize(
    ("others", "units", "actions", "reason"),
    [
        ("Jc", "", [muster("Ks", "a4"), pb.Decline()], "Kings are optional, and the supply has 1 unit of other ranks."),
        ("Jc", "", [muster("Jc", "c4")], "Kings are optional, and the supply has 1 unit of other ranks."),
        ("Jc Jd", "Ks:a4 Qs:c4", [muster("Jc", "b4")], "The entry row is full."),
        ("Jc", "Kc:a1 Kd:a2 Kh:b1 Ks:b2", [muster("Jc", "a4")], "The supply has no more."),
        ("", "", [muster("Ks", "a4")], "Only one King may come in a turn."),
    ],
)
def test_the_story_says_why_a_line_is_short(others, units, actions, reason):
    table = mustering(others, units)
    lines = story(table)
    for action in actions:
        table.do(ROYALS, action)
    assert lines[-1].endswith(f". {reason}")


def test_the_story_says_why_the_wall_is_unhurt():
    table = v2("10c:a1 Kc:b3")
    lines = story(table)
    table.fight(row(3), sevens="2c 3c 4c", royals="2d 3d 4d")
    assert "No unit hits the wall unopposed. A draw shields battlement a for this turn." in lines
    table = v2("Qc:a2")
    lines = story(table)
    table.duel(unit("a2"), sevens="2c", royals="Ac 5d")
    assert "Amber wins the fight, 6 to 2. No damage, as no unit in it stands at a manned battlement." in lines


def test_the_story_says_when_the_commander_waits_and_when_it_is_roused():
    table = v2("Qc:a1", phase=Phase.REINFORCE, sevens_per_turn=1)
    lines = story(table)
    table.do(SEVENS, appoint("7s"))
    table.duel(unit("a1"), sevens="2c", royals="5c 5d")
    assert lines[0].endswith("It has no effect until the wall first takes damage.")
    assert (
        lines[-1]
        == "Battlement a loses 8♣. This first damage rouses the commander, 7♠ (+1 card for each engaged battlement)."
    )


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("seed", range(3))
def test_g4_everyone_is_given_the_same_reasons_and_nobody_is_asked_only_to_decline(version, seed):
    entries = played("4789", seed, ["random", "random"], rules_version=version)
    reasons = []
    for viewer in (ROYALS, SEVENS):
        seen = sights(entries, viewer)
        narrator = Narrator(seen[0])
        reasons.append([])
        for sight in seen:
            reasons[-1] += [line.reason for line in narrator.tell(sight).lines]
            assert not narrator.match.game.can_only_decline(viewer)
    assert reasons[0] == reasons[1]
    assert any(reasons[0])
