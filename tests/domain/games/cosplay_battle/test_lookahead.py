"""The search and the analysis in plain positions, with every card known."""

from dataclasses import replace
from random import Random

import pytest

from match_api.cosplay_battle.v1 import cosplay_battle_pb2 as pb
from match_domain.analysis.bots import greedy
from match_domain.analysis.knowledge import Knowledge, asked_in
from match_domain.analysis.mistakes import judge
from match_domain.analysis.position import Position
from match_domain.analysis.search import search
from match_domain.analysis.win_chances import win_chances
from match_domain.engine.pile import Pile
from match_domain.match.opening import draft_opening
from tests.domain.games.cosplay_battle.cards import DICE, HEAL, LOSS, POWER, SHIELD, SWAP
from tests.domain.games.cosplay_battle.judge import VARIANTS
from tests.domain.games.cosplay_battle.table import BASIC, END, SPECIAL, Table, second
from tests.support.matches import plan_for


def known(table):
    return Knowledge(table.match.spec, table.match.setup, 1, table.game, tuple)


def turn_of(table):
    """Let the search play seat 1's turn, and give its actions."""
    actions = []
    while table.asked == {1: "turn"}:
        actions.append(search(known(table), 1, Random(0)))
        table.do(1, actions[-1])
    return actions


def chance(table):
    return win_chances(table.match.spec).of(table.game)[0]


@pytest.mark.parametrize("version", [1, 2])
def test_the_search_takes_a_win_with_no_roll_that_could_spoil_it(version):
    table = Table([DICE, HEAL, LOSS, POWER, POWER], turn=3, rules_version=version).set_hp(2, 70, 0, 0, 0)
    assert turn_of(table) == [pb.Attach(card=POWER)] * 2 + [pb.Play(card=LOSS), SPECIAL]
    assert table.game.result.winners == [1]


def test_the_search_borrows_the_attack_that_wins():
    table = second([SWAP], own="Robot Robot Sprite Robot").set_hp(2, 50, 0, 0, 0)
    assert turn_of(table) == [pb.SwapAttack(card=SWAP, slot=3), BASIC]


def test_the_search_keeps_what_its_next_active_will_need():
    table = second([SHIELD, LOSS], own="Knight Witch Witch Witch", attached=[POWER] * 2).set_hp(1, 10)
    table.own.team[1].ability_used, table.enemy.attached = True, Pile([POWER] * 2)
    assert turn_of(table.rearranged()) == [pb.Play(card=LOSS), SPECIAL]


def test_the_search_does_not_fell_its_own_team():
    table = Table(["Heatwave"], own="Witch Knight Robot Knight").set_hp(1, 10, 0, 0, 0)
    assert pb.Play(card="Heatwave") not in turn_of(table)


@pytest.mark.parametrize("variant", VARIANTS[2])
def test_the_search_plays_legally_under_any_options(variant):
    plan = plan_for("cosplay-battle", rules_version=2, **VARIANTS[2][variant] | {"max_turns": 7})
    position, rng = Position.dealt(draft_opening(plan), {}, b"key"), Random(0)
    while (asked := asked_in(position.game)) and not position.game.state.round_winners:
        seat = asked[0]
        position.apply(seat, (search if seat == 1 else greedy)(position.seen_by(seat), seat, rng))
    assert position.game.state.round_winners


def test_passing_up_a_win_is_charged():
    table = second([POWER], attached=[POWER] * 2).set_hp(1, 10, 0, 0, 0).set_hp(2, 60, 0, 0, 0)
    table.own.team[1].ability_used = True
    best, loss = judge(known(table.rearranged()), END, Random(0))
    assert best == SPECIAL
    assert loss > 0.9


def test_a_sound_roll_that_went_badly_is_no_mistake():
    table = second([DICE]).set_hp(1, 10, 0, 0, 0).set_hp(2, 60, 0, 0, 0)
    table.own.team[1].ability_used = True
    assert judge(known(table.rearranged()), pb.Play(card=DICE), Random(0)).loss == 0
    before = chance(table)
    table.rolls(3)
    assert chance(table) < before


def test_a_lead_counts_for_more_as_the_turn_limit_nears():
    hand = [POWER, POWER, LOSS]
    early, late = (second(hand, hand, max_turns=limit).set_hp(2, 100, 50, 90, 70) for limit in (200, 4))
    assert 0.5 < chance(early) < chance(late)


def test_an_action_that_leaves_the_better_one_open_is_charged_only_for_the_delay():
    """This bot never attacks, so a trial that left the rest of the turn to it would blame the healing."""
    table = second([HEAL], attached=[POWER] * 2).set_hp(2, 10, 0, 0, 0).set_hp(1, 10, 0, 0, 0)
    idle = replace(
        table.match.spec, greedy=lambda game, seat, legal, rng: END if END in legal and seat == 1 else legal[0]
    )
    knowledge = replace(known(table), spec=idle)
    assert judge(knowledge, END, Random(0)).loss > 0.05
    assert judge(knowledge, pb.Play(card=HEAL), Random(0)).loss == 0
