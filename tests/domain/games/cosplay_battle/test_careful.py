"""Version 2's greedy bot."""

from random import Random

import pytest

from match_api.cosplay_battle.v1 import cosplay_battle_pb2 as pb
from match_domain.engine.pile import Pile
from tests.domain.games.cosplay_battle.cards import DICE, LOSS, POWER, SWAP
from tests.domain.games.cosplay_battle.table import second


def turn_of(table):
    """Let the bot play seat 1's turn, and give the cards that it played."""
    played, rng = [], Random(0)
    while table.asked == {1: "turn"}:
        action = table.match.spec.greedy(table.game, 1, table.legal(1), rng)
        played += [action.card] if isinstance(action, pb.Play | pb.SwapAttack) else []
        table.do(1, action)
    return played


def test_its_one_event_is_the_best_in_hand():
    assert turn_of(second(["Padding", "Trip", "Lunch", "Crowd"])) == ["Lunch"]


def test_it_keeps_what_helps_only_an_attack_through_the_first_turn():
    assert turn_of(second(["Cheers", SWAP, LOSS, POWER], own="Robot Knight Witch Knight", turn=1)) == [LOSS]


def test_it_spends_no_more_on_a_defeat_that_is_certain():
    assert turn_of(second([LOSS, LOSS, LOSS]).set_hp(2, 40)) == [LOSS]
    assert turn_of(second([DICE]).set_hp(2, 30)) == []


@pytest.mark.parametrize(("hp", "played"), [(10, []), (20, ["Heatwave"])])
def test_it_does_not_fell_its_own_team(hp, played):
    assert turn_of(second(["Heatwave"], own="Witch Knight Robot Knight").set_hp(1, hp, 0, 0, 0)) == played


@pytest.mark.parametrize(("own_hp", "runs_out"), [(300, True), (20, False)])
def test_it_runs_out_of_cards_when_it_is_well_ahead_and_only_then(own_hp, runs_out):
    table = second([POWER, POWER], turn=7).set_hp(1, own_hp)
    table.own.deck = Pile()
    turn_of(table.rearranged())
    table.passes()
    assert (table.result and list(table.result.winners)) == ([1] if runs_out else None)
