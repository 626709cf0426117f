"""What the scene tells a player: offers, odds, what a decision is about, and reasons."""

import re
from collections import Counter
from copy import deepcopy
from itertools import product

import pytest

from match_api.rex.v1 import rex_pb2 as pb
from match_domain.games.rex.pieces import ARMOUR, WEAPON, Curse, Gear, fighter_of
from match_domain.games.rex.scene import RexScene
from tests.domain.games.rex.table import (
    ATTACK,
    BITES,
    BLOCK,
    MISS,
    MISSES,
    PASS,
    A,
    B,
    C,
    Table,
    auction,
    cast,
    monster,
    seat,
)
from tests.domain.games.rex.test_v2_spells import trade
from tests.support.matches import of_kind


def scene(table):
    return RexScene(table.state, table.match.players)


def reasons(table, play):
    """The reasons given for what `play` brings about, by kind of event."""
    shared = (table.state.cards, table.match.spec, table.match.setup)
    follower, given = deepcopy(table, {id(part): part for part in shared}), {}
    for event in play():
        if reason := scene(follower).tell(event).reason:
            given[type(event)] = reason
        follower.game.apply(event)
    return given


@pytest.mark.parametrize(
    ("plan", "opponent", "block", "phrase"),
    [
        ({"monsters": {A: "Rat"}}, monster(1), 2, "Rat #1 (1 HP): 33% to kill; 33% to lose 1 HP"),
        ({}, monster(1), 2, "Ogre #1 (9 HP): 33% to deal 4; 50% to lose 3 or 5 HP"),
        ({"hp": {A: 4}}, monster(1), 2, "Ogre #1 (9 HP): 33% to deal 4; 50% to lose 3 or 5 HP (33% to die)"),
        ({"pvp": True, "hp": {B: 3}}, seat(B), 5, "Indigo (3 HP): 33% to deal 2 or 4 (22% to kill); 22% to lose 4 HP"),
        ({"pvp": True, "hp": {A: 1, B: 1}}, seat(B), 2, "Indigo (1 HP): 33% to kill; 33% to die"),
    ],
)
def test_the_odds_of_a_fight_are_those_of_all_36_throws(plan, opponent, block, phrase):
    action, counts = pb.Fight(opponent=opponent), Counter()
    for own, theirs in product(range(1, 7), repeat=2):
        table = Table(**plan)
        table.state.mats[A].gear[ARMOUR] = Gear(f"Mail {block}")
        assert scene(table).offer(A, action)[1] == phrase
        events = table.duel(B, own, theirs) if opponent.seat else table.fight(1, own, theirs)
        for blow in of_kind(events, pb.ExchangeSettled)[0].blows:
            wound, death = ("lose", "die") if blow.target.seat == A else ("deal", "kill")
            counts.update({wound: blow.damage > 0, death: not blow.hp})
    stated = {what: int(percent) for percent, what in re.findall(r"(\d+)% to (\w+)", phrase)}
    assert stated == {what: round(100 * counts[what] / 36) for what in stated}
    assert {what for what in ("kill", "die") if counts[what]} <= set(stated)


@pytest.mark.parametrize(
    ("card", "target", "phrase", "hp"),
    [
        ("Ward", seat(A), "on yourself: then Ogre #1 loses 4 of 9 HP and you lose 3 of 10 HP", (7, 5)),
        ("Trip", monster(1), "on Ogre #1: then Ogre #1 loses 4 of 9 HP", (10, 5)),
        ("Rage", seat(A), "on yourself: then Ogre #1 loses 7 of 9 HP and you lose 5 of 10 HP", (5, 2)),
        ("Bolt", monster(1), "on Ogre #1: from 9 HP to 6, before the blows", (5, 2)),
        ("Salve", seat(A), "on yourself: from 10 HP to 14, before the blows", (9, 5)),
        ("Smite", monster(1), "on Ogre #1: a kill for 1 gold, and no blow lands", (10, None)),
    ],
)
def test_a_spell_is_offered_with_what_it_would_do(card, target, phrase, hp):
    table = Table(hands={A: card}, hp={A: 10})
    table.fight(1, ATTACK, BITES)
    assert scene(table).situation(A) == "With no further spell, Ogre #1 loses 4 of 9 HP and you lose 5 of 10 HP."
    assert scene(table).offer(A, cast(card, target))[1] == phrase
    table.do(A, cast(card, target))
    ogre = fighter_of(monster(1))
    assert (*table.hp(A), table.state.body(ogre).hp if table.state.stands(ogre) else None) == hp


def test_a_reroll_is_offered_with_the_odds_of_the_die():
    table = Table(hands={A: "Again"})
    table.fight(1, BLOCK, MISSES)
    assert [scene(table).offer(A, action)[1] for action in table.legal(A, pb.CastSpell)] == [
        "on yourself: 33% to miss, 33% to block, 33% to attack",
        "on Ogre #1: 50% to attack, 50% to miss",
    ]


@pytest.mark.parametrize(
    ("version", "phrase"),
    [(1, "3 gold, paying 2 more, leaving 2; Indigo can outbid"), (2, "3 gold, leaving 1; nobody can outbid")],
)
def test_a_bid_is_offered_with_its_cost_and_who_can_outbid(version, phrase):
    table = auction("Gem", {A: 5, B: 5}, rules_version=version)
    table.bid(A, 1)
    table.bid(B, 2)
    assert scene(table).offer(A, pb.Bid(gold=3)) == ("Bid on Gem (paid now, lost if outbid)", phrase)
    assert scene(table).situation(A) == (
        "Gem (upgrade): +1 attack on a weapon, or +2 block on an armour. You have 4 gold; the high bid is 2."
    )


def test_a_bidder_is_warned_of_an_upgrade_that_it_cannot_use():
    assert "It fits no gear of yours." in scene(auction("Edge", {A: 1}, ["Gem"] * 3)).situation(A)


def test_an_upgrade_that_would_start_the_countdown_says_so():
    table = auction("Gem", {A: 1}, ["Gem"], rules_version=2)
    table.bid(A, 1)
    assert [scene(table).offer(A, action)[1] for action in table.legal(A)] == [
        "on the weapon: +1 attack, upgrade 2 of 2, which brings PvP in round 4",
        "on the armour: +2 block, upgrade 1 of 2",
    ]
    assert of_kind(table.do(A, pb.PlaceUpgrade(slot=WEAPON)), pb.GearCompleted)[0].pvp_round == 4


def test_a_trading_partner_keeps_the_offer_in_view():
    table = Table(gold={A: 2, B: 1})
    table.do(A, pb.ProposeTrade(partner=B))
    table.do(A, pb.StateTerms(gold=2), "Peace")
    assert scene(table).situation(B) == "Amber offers 2 gold with a promise, which binds nobody. You have 1 gold."


@pytest.mark.parametrize(
    ("version", "hand", "given", "why"),
    [
        (1, "Hex", "", "You hold no spell. A seat with any card"),
        (2, "Hex Ward", "Ward", "You hold no spell, but after a trade"),
        (2, "Filch", "", "No spell of yours has a target"),
    ],
)
def test_a_seat_that_can_cast_nothing_is_told_why(version, hand, given, why):
    table = Table(hands={A: hand}, rules_version=version)
    trade(table, B, given)
    table.fight(1, MISS, MISSES)
    assert table.game.can_only_decline(A)
    assert scene(table).why_no_choice(A).startswith(why)


def test_a_dead_seat_with_no_curse_is_told_why():
    table = Table(pvp=True, hands={B: "Ward"}, hp={B: 1})
    table.duel(B, ATTACK, MISS)
    assert scene(table).situation(B) == "You are out. Your killer, Amber, has 20 HP."
    assert scene(table).why_no_choice(B).startswith("You hold no curse.")


def test_the_story_says_why_an_auction_went_as_it_did():
    table = Table({A: "Rat"}, gold={A: 4, B: 2}, rules_version=2)
    table.state.mats[A].gear[WEAPON].upgrades = ["Gem"]
    opening = reasons(table, lambda: table.fight(1, ATTACK, MISSES, lot_count=1, lot="Edge"))
    assert opening == {pb.AuctionDieRolled: "The first to clear rolls."}
    table.bid(A, 1)
    table.bid(B, 2)
    assert reasons(table, lambda: table.bid(A, 3)) == {
        pb.BidPlaced: "Amber pays each bid in full.",
        pb.BidPassed: "That takes 4 gold.",
        pb.LotSold: "Nobody else had the gold to outbid.",
        pb.UpgradePlaced: "It fits only a weapon.",
        pb.GearCompleted: "The first complete gear leaves 2 more monster rounds.",
    }


def test_a_sale_that_a_seat_let_go_is_not_put_down_to_its_gold():
    table = auction("Bolt", {A: 5, C: 5})
    table.bid(A, 1)
    assert pb.LotSold not in reasons(table, lambda: table.do(C, PASS))


@pytest.mark.parametrize(
    ("options", "upgrades", "why"),
    [({"max_pve_rounds": 1}, [], "the limit is 1 monster round"), ({"pvp_delay": 0}, ["Gem"] * 2, "the countdown")],
)
def test_the_story_says_why_pvp_begins(options, upgrades, why):
    table = auction("Edge", {A: 1}, upgrades, **options)
    assert why in reasons(table, lambda: table.bid(A, 1))[pb.TurnOrderSet]


@pytest.mark.parametrize(("hp", "given"), [(5, "A curse never takes the last HP."), (6, None)])
def test_the_story_says_when_a_curse_is_held_back(hp, given):
    table = Table(pvp=True, hands={B: "Hex"}, hp={A: hp, B: 1})
    table.duel(B, ATTACK, MISS)
    told = reasons(table, lambda: table.do(B, pb.PlayCurse(card="Hex")))
    assert (told.get(pb.HpLost), told[pb.AuctionDieRolled]) == (given, "The killer rolls.")


@pytest.mark.parametrize("given", ["Hex", "Ward"])
def test_g4_the_reason_that_a_silenced_seat_cast_nothing_does_not_depend_on_its_hand(given):
    table = Table(hands={A: "Hex Ward"}, rules_version=2)
    table.state.mats[A].curses.append(Curse("Hush", 1))
    trade(table, B, given)
    assert reasons(table, lambda: table.fight(1, MISS, BITES)) == {
        pb.ExchangeSettled: "A curse kept Amber from casting."
    }
