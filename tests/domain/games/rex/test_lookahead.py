from random import Random

import pytest

from match_api.rex.v1 import rex_pb2 as pb
from match_domain.analysis.mistakes import judge
from match_domain.analysis.search import search
from match_domain.analysis.win_chances import win_chances
from tests.domain.games.rex.table import ATTACK, CONFIRM, DECLINE, MISS, MISSES, PASS, A, B, C, D, cast, seat
from tests.domain.games.rex.watched import WatchedTable

pytestmark = pytest.mark.parametrize("version", [1, 2])


def last_two(version, **plan):
    table = WatchedTable(rules_version=version, pvp=True, **plan)
    table.resign(C)
    table.resign(D)
    return table


def chances(table):
    return win_chances(table.match.spec).of(table.game)


def judged(table, number, action):
    return judge(table.known_to(number), action, Random(0))


def test_the_search_takes_a_win_and_the_analysis_charges_for_leaving_it(version):
    table = last_two(version, hands={A: "Bolt"}, hp={A: 4, B: 3})
    table.duel(B, MISS, ATTACK)
    bolt = cast("Bolt", seat(B))
    assert search(table.known_to(A), A, Random(0)) == bolt
    assert judged(table, A, DECLINE) == (bolt, 1)
    assert judged(table, A, bolt) == (bolt, 0)


def test_a_sound_reroll_is_no_mistake_although_it_fails(version):
    table = last_two(version, hands={A: "Again"}, hp={A: 1, B: 8})
    table.duel(B, MISS, ATTACK)
    again = cast("Again", seat(B))
    assert judged(table, A, again) == (again, 0)
    table.do(A, again, player_die=ATTACK)
    assert list(table.result.winners) == [B]


def test_the_search_buys_an_upgrade_that_nobody_else_can_pay_for(version):
    table = WatchedTable(rules_version=version, monsters={A: "Rat"}, hp={C: 6, D: 10}, max_pve_rounds=1)
    table.fight(1, ATTACK, MISSES, lot_count=1, lot="Edge")
    assert search(table.known_to(A), A, Random(0)) == pb.Bid(gold=1)
    assert judged(table, A, PASS).loss > 0.05


def test_a_bad_trade_is_charged_when_it_is_confirmed_and_not_before(version):
    table = last_two(version, hands={A: "Bolt Bolt Trip"}, gold={B: 1})
    for action in pb.ProposeTrade(partner=B), pb.OfferCards(cards=["Bolt", "Bolt", "Trip"]), pb.StateTerms(gold=0):
        assert judged(table, A, action) == (action, 0)
        table.do(A, action)
    table.offer(B, gold=1)
    best, loss = judged(table, A, CONFIRM)
    assert (best, loss > 0.2) == (DECLINE, True)
    assert search(table.known_to(A), A, Random(0)) == DECLINE


def test_the_last_two_seats_chances_are_near_the_exact_odds(version):
    """A must hit twice before B hits once: 2 in 5 for the first blow, and then an even chance."""
    assert chances(last_two(version, hp={A: 1, B: 5})) == pytest.approx((0.2, 0.8, 0, 0), abs=0.06)


def test_a_lead_is_worth_little_just_before_the_turn_limit(version):
    assert chances(last_two(version, hp={B: 9}))[0] > 0.8
    assert chances(last_two(version, hp={B: 9}, max_turns=2))[0] < 0.6
