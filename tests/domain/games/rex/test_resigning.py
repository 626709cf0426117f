from copy import deepcopy
from random import Random

import pytest

from match_api.rex.v1 import rex_pb2 as pb
from match_api.v1.games_pb2 import Ending
from tests.domain.games.rex.judge import check_cards
from tests.domain.games.rex.table import ATTACK, BITES, CARDS, DECLINE, MISS, PASS, A, B, C, D, Table, auction
from tests.support.matches import of_kind
from tests.support.scenario import Scenario


def test_g1_the_draft_goes_on_without_the_seat():
    scenario = Scenario("rex").begin(order_die=[6, 1, 1, 1])
    scenario.resign(A)
    assert (scenario.asked, [seat for seat, _ in scenario.state.picks]) == ({B: "weapon"}, [B, C, D, D, C, B])


def test_g1_the_seat_in_turn_leaves_with_its_monsters_and_the_next_plays():
    table = Table()
    table.resign(A)
    assert (table.asked, list(table.state.monsters)) == ({B: "turn"}, [2, 3, 4])


def test_g1_the_round_ends_if_the_last_monsters_leave_with_their_owner():
    table = Table({C: "Ogre"}, gold={B: 1})
    table.resign(C)
    assert table.asked == {B: "bid"}


def test_g1_an_invasion_is_broken_off_if_the_monster_s_owner_resigns():
    table = Table({B: "Ogre", C: "Ogre"}, hands={A: "Ward"})
    table.fight(1, MISS, BITES)
    table.resign(B)
    assert (table.hp(A), table.asked) == ((20,), {C: "turn"})


def test_g1_an_onlooker_cannot_stop_a_blow_by_resigning():
    table = Table(hands={C: "Ward"}, interfere="always")
    table.fight(1, MISS, BITES)
    table.resign(C)
    assert (table.hp(A), table.asked) == ((15,), {B: "turn"})


def test_g1_a_resignation_in_pvp_brings_no_curse_and_no_auction():
    table = Table(pvp=True, hands={A: "Ward", B: "Hex"})
    table.duel(B, ATTACK, ATTACK)
    events = table.resign(B)
    assert (table.hp(A), table.asked, of_kind(events, pb.AuctionOpened)) == ((20,), {C: "turn"}, [])


@pytest.mark.parametrize(("leaver", "asked"), [(A, {B: "turn"}), (B, {A: "turn"}), (C, {B: "terms"})])
def test_g1_a_trade_is_off_if_either_party_resigns(leaver, asked):
    table = Table(gold={A: 2})
    table.do(A, pb.ProposeTrade(partner=B))
    table.do(A, pb.StateTerms(gold=2))
    table.resign(leaver)
    assert (table.asked, table.gold(B)) == (asked, (0,))


def test_g1_if_the_high_bidder_resigns_the_next_bid_stands_and_the_others_are_asked_again():
    table = auction("Bolt", {A: 5, B: 5, C: 5, D: 5})
    table.bid(A, 1)
    table.bid(B, 4)
    table.do(C, PASS)
    table.resign(B)
    assert table.legal(C, pb.Bid)[0].gold == 2
    table.do(C, PASS)
    table.do(D, PASS)
    assert (table.hand(A), table.gold(A)) == (["Bolt"], (4,))


def test_g1_an_upgrade_leaves_with_its_buyer():
    table = auction("Gem", {A: 1})
    table.bid(A, 1)
    table.resign(A)
    assert (table.state.auction_deck.used.known, table.state.round) == (["Gem"], 2)


@pytest.mark.parametrize(("leaver", "roller"), [(B, A), (A, C)], ids=["the dead seat", "its killer"])
def test_g1_cursing_ends_if_either_seat_resigns(leaver, roller):
    table = Table(pvp=True, hands={B: "Hex"}, hp={B: 1})
    table.duel(B, ATTACK, MISS)
    assert of_kind(table.resign(leaver), pb.AuctionDieRolled)[0].seat == roller


def test_g1_a_dead_seat_s_resignation_changes_nothing_and_it_cannot_win_by_another_s():
    table = Table(pvp=True, hands={B: "Hex"}, hp={B: 1})
    table.duel(B, ATTACK, MISS)
    table.do(B, DECLINE, order_die=[6, 2, 1])
    table.resign(B)
    assert table.asked == {A: "turn"}
    table.resign(A)
    table.resign(C)
    assert (list(table.result.winners), table.result.ending) == ([D], Ending.ENDING_RESIGNATION)


@pytest.mark.parametrize(("version", "seats"), [(1, 4), pytest.param(2, 4, marks=pytest.mark.slow), (2, 3)])
def test_g1_every_seat_can_resign_at_every_question_and_the_rest_play_on(version, seats):
    tried, options = set(), {"start_hp": 25, "max_pve_rounds": 2, "interfere": "always"}
    for seed in range(12):
        rng = Random(seed)
        scenario = Scenario("rex", rules_version=version, seats=seats, materials=CARDS, **options).begin()
        while scenario.result is None:
            ((asked, question),) = scenario.asked.items()
            for leaver in scenario.game.seats:
                moment = question, (leaver - asked) % seats, scenario.state.pvp, leaver in scenario.state.living
                if moment not in tried:
                    tried.add(moment)
                    resign_and_play_on(scenario, leaver, rng)
            scenario.do(asked, rng.choice(scenario.legal(asked)))
    assert len({question for question, *_ in tried}) == 10


def resign_and_play_on(original, leaver, rng):
    shared = (original.state.cards, original.match.spec, original.match.setup)
    scenario = deepcopy(original, {id(part): part for part in shared})
    scenario.resign(leaver)
    for _ in range(25):
        check_cards(scenario.game)
        if scenario.result is not None:
            assert leaver not in [*scenario.result.winners, *scenario.result.drawn]
            return
        (asked,) = scenario.asked
        assert asked != leaver
        scenario.do(asked, scenario.match.spec.greedy(scenario.game, asked, scenario.legal(asked), rng))
