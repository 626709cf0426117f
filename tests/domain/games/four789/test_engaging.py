from collections import Counter
from itertools import combinations
from random import Random

import pytest

from match_api.four789.v1 import four789_pb2 as pb
from match_api.v1.games_pb2 import Ending
from match_domain.engine.pile import Pile
from match_domain.games.four789 import dealing
from match_domain.games.four789.state import ROYALS, SEVENS, Phase
from tests.domain.games.four789.table import Table, appoint, cards, lane, muster, row, unit
from tests.support.playing_cards import card
from tests.support.scenario import ScriptedChance

PAIRS = "7c 8c / 7d 8d / 7h 8h"
FULL = "7c 8c 9c / 7d 8d 9d / 7h 8h 9h"


def test_sv10_all_engagements_are_declared_first_and_fought_in_that_order():
    table = Table("Qc:a2 Qd:b3 Qh:c2", PAIRS)
    table.refused(SEVENS, pb.Fight(), "SV10")
    table.do(SEVENS, unit("c2"))
    table.refused(SEVENS, pb.Call(count=1), "SV10")
    table.fight(unit("a2"), sevens="6c 6d", royals="2c 2d").deal("5c 5d", "3c 3d")
    assert [list(one.battlements) for one in table.told(pb.EngagementBegan)] == [["c"], ["a"]]


def test_sv10_no_battlement_and_no_unit_is_in_two_engagements():
    table = Table("Qc:a2 Jc:a3 Qd:b3 Qh:c2")
    table.do(SEVENS, unit("a2"))
    table.refused(SEVENS, lane("a"), "SV10")
    table.refused(SEVENS, row(2), "SV10")
    table.do(SEVENS, row(3))
    table.refused(SEVENS, unit("b3"), "SV10")


def test_sv10_a_declared_row_keeps_at_least_one_battlement():
    table = Table("Qc:a2 Qd:b2 Qh:c2 Jc:a4 Jd:b4", "7c / 7d / 7h")
    table.declare(row(4), unit("a2"), unit("b2"))
    assert [one.battlements for one in table.state.engagements] == [["c"], ["a"], ["b"]]


def test_sv11_a_unit_behind_another_and_a_lane_from_another_battlement_are_refused():
    table = Table("Qc:a2 Jc:a3 Qd:b3")
    table.refused(SEVENS, unit("a3"), "SV11")
    table.refused(SEVENS, pb.EngageLane(battlement="b", lane="a"), "SV11")
    table.refused(SEVENS, lane("c"), "SV11")
    table.refused(SEVENS, row(1), "SV11")


@pytest.mark.parametrize(
    ("engagements", "due"),
    [([unit("a2")], (2, 2)), ([lane("a")], (2, 3)), ([row(3)], (6, 3)), ([row(3), unit("a2")], (4, 3))],
)
def test_sv4_sv11_who_fights_a_unit_a_lane_and_a_row(engagements, due):
    assert Table("Qc:a2 Jc:a3 Qd:b3", PAIRS).declare(*engagements) == due


def test_sv11_one_row_a_turn():
    table = Table("Qc:a2 Qd:b3")
    table.do(SEVENS, row(3))
    table.refused(SEVENS, row(2), "SV11")


def test_sv11_only_a_row_reaches_the_lane_of_a_destroyed_battlement():
    table = Table("Qc:a2 Qd:b3", "x / 7d / 7h")
    table.refused(SEVENS, unit("a2"), "SV11")
    assert table.declare(row(2)) == (2, 2)


@pytest.mark.parametrize(("text", "due"), [("10c", 1), ("Jc", 1), ("Qc", 2), ("Kc", 3)])
def test_sv12_each_rank_deals_its_cards(text, due):
    assert Table(f"{text}:a2", PAIRS).declare(unit("a2")) == (2, due)


def test_sv12_three_lone_sevens_against_a_queen_and_two_kings_deal_3_against_8():
    assert Table("Qc:a2 Kc:b2 Kd:c2").declare(row(2)) == (3, 8)


@pytest.mark.parametrize(
    ("others", "due"),
    [("Ks:b2", 2), ("Ks:b3", 2), ("Ks:c2", 1), ("Ks:b2 Kc:c4", 1), ("Kh:b2 Kc:c4", 2), ("Kh:b2 Kc:a3", 2)],
)
def test_sv13_a_king_leads_an_adjacent_ten_but_among_several_only_of_its_suit(others, due):
    assert Table(f"10h:a2 {others}", PAIRS).declare(unit("a2")) == (2, due)


@pytest.mark.parametrize(("text", "due"), [("Jh", 2), ("Qh", 2)])
def test_sv13_the_bonus_is_for_jacks_too_and_not_for_queens(text, due):
    assert Table(f"{text}:a2 Ks:a3", PAIRS).declare(unit("a2")) == (2, due)


def test_sv14_the_sides_call_in_turn_sevens_first_and_never_more_than_is_due():
    table = Table("Qc:a2 Kc:b2", PAIRS)
    assert table.declare(row(2)) == (6, 5)
    table.refused(SEVENS, pb.Call(count=0), "SV14")
    table.refused(SEVENS, pb.Call(count=4), "SV14")
    for seat, count in ((SEVENS, 1), (ROYALS, 3), (SEVENS, 1)):
        assert table.asked == {seat: "call"}
        table.do(seat, pb.Call(count=count))
    table.refused(ROYALS, pb.Call(count=3), "SV14")
    for seat, count in ((ROYALS, 2), (SEVENS, 1), (SEVENS, 2)):
        table.do(seat, pb.Call(count=count))
    # The last card needs no call.
    assert table.told(pb.CardsCalled)[-1] == pb.CardsCalled(seat=SEVENS, count=1)


def test_sv14_three_cards_against_three_win_45_5_and_draw_8_9_in_a_hundred():
    table = Table("Kc:a2", FULL)
    state, deck = table.state, list(table.state.deck.known)
    exact = Counter()
    for hand, ways in Counter(tuple(one.rank for one in hand) for hand in combinations(deck, 3)).items():
        rest = (Counter(one.rank for one in deck) - Counter(hand)).elements()
        for other in combinations(rest, 3):
            exact[(sum(hand) > sum(other)) - (sum(hand) < sum(other))] += ways
    assert [round(100 * exact[outcome] / exact.total(), 1) for outcome in (1, 0)] == [45.5, 8.9]

    table.declare(unit("a2"))
    seen, rng, deals = Counter(), Random(1), 10_000
    for _ in range(deals):
        table.game.chance, table.game.emitted = ScriptedChance({"card": []}, rng), []
        state.deck = Pile(deck)
        for seat, side in state.sides.items():
            side.dealt = []
            dealing.call(table.game, seat, pb.Call(count=3))
        royals, sevens = (dealing.total(side, state.engagements[0]).points for side in state.sides.values())
        seen[(sevens > royals) - (sevens < royals)] += 1
    assert [seen[outcome] / deals for outcome in (1, 0)] == pytest.approx([0.455, 0.089], abs=0.012)


@pytest.mark.parametrize(
    ("text", "lost", "returns"),
    [("10h", "", True), ("10h", "Ks", True), ("10h", "Kh", False), ("Jh", "", False)],
)
def test_sv15_sv25_only_a_beaten_ten_whose_king_lives_returns(text, lost, returns):
    table = Table(f"{text}:a2", PAIRS, lost=lost).fight(unit("a2"), sevens="2c 2d", royals="3c")
    royals = table.state.sides[ROYALS]
    assert (card(text) in royals.supply.known, card(text) in royals.lost.known) == (returns, not returns)
    assert not table.state.units


def test_sv15_sv25_all_engaged_units_fall_and_a_ten_beaten_with_its_king_is_lost():
    table = Table("10h:a2 Kh:a4 Qc:b4", FULL).fight(lane("a"), sevens="6c 6d 6h", royals="2c 2d 2h 2s")
    assert (table.state.sides[ROYALS].lost.known, list(table.state.units)) == (cards("10h Kh"), ["b4"])


def test_sv4_sv16_winning_royals_damage_from_the_front_row_the_top_unit_of_their_own_lane():
    table = Table("Qc:a1 Jc:c1", "7c 8c / 7d / 7h 8h").fight(row(1), sevens="2c 2d 2h 2s 3c", royals="6c 6d 5c")
    assert list(table.state.wall.values()) == [cards("7c"), cards("7d"), cards("7h")]
    assert (table.state.sides[SEVENS].lost.known, len(table.state.units)) == (cards("8c 8h"), 2)


@pytest.mark.parametrize(("siege", "left"), [("front_row", 2), ("any_range", 1)])
def test_sv16_a_win_from_further_back_does_damage_only_at_any_range(siege, left):
    table = Table("Kc:a3 Kd:b3", PAIRS, siege=siege)
    table.fight(row(3), sevens="2c 2d 2h 2s 3c 3d", royals="6c 6d 6h 5c 5d 5h")
    assert [len(stack) for stack in table.state.wall.values()] == [left] * 3


def test_sv5_sv17_an_unengaged_front_unit_hits_after_the_engagements_and_may_destroy():
    table = Table("10c:a1 Qc:b3", "7c / 7d 8d / 7h")
    table.declare(unit("b3"))
    assert table.stack("a") == cards("7c")
    table.deal("6c 6d", "2c 2d")
    assert (table.stack("a"), table.state.destroyed) == ([], {"a"})


def test_sv17_a_battlement_takes_one_damage_a_turn():
    table = Table("10c:a1 Kc:b4 Kd:c4", PAIRS, siege="any_range")
    table.fight(row(4), sevens="2c 2d 2h 2s 3c 3d", royals="6c 6d 6h 5c 5d 5h").do(SEVENS, pb.Decline())
    assert (table.stack("a"), table.asked) == (cards("7c"), {ROYALS: "advance"})


def test_sv18_equal_totals_bring_no_damage_and_no_advance_but_others_go_on():
    table = Table("Qc:a1 Jc:a3 Qd:c4", PAIRS).fight(lane("a"), sevens="4c 5c", royals="2c 3c 4d")
    assert (table.stack("a"), table.asked) == (cards("7c 8c"), {ROYALS: "advance"})
    assert {action.origin for action in table.legal(ROYALS)} == {"c4"}
    table.refused(ROYALS, pb.Move(origin="a3", target="a2"), "SV18")


def test_sv19_an_empty_deck_is_restocked_in_the_middle_of_a_call():
    table = Table("Kc:a2", FULL)
    table.leave_in_deck("6c")
    table.declare(unit("a2"))
    events = table.do(SEVENS, pb.Call(count=3), card=cards("6c 2c 2d"))
    assert [type(event) for event in events] == [
        pb.CardsCalled,
        pb.CardsDealt,
        pb.DeckRestocked,
        pb.CardsDealt,
    ]
    assert (len(table.state.deck), len(table.state.discards)) == (21, 0)


def test_sv19_with_no_discards_the_dealt_cards_go_back_and_keep_their_values():
    table = Table("Kc:a2 Kd:b2 Kh:c2", FULL, royals="Ks 6c 6d", sevens="7s Ac Ad")
    assert table.declare(row(2)) == (12, 12)
    while not table.told(pb.DealtCardsReturned):
        table.do(*table.asked, pb.Call(count=3))
    sides = table.state.sides.values()
    assert (sum(len(side.returned) for side in sides), len(table.state.deck)) == (20, 19)
    table.do(ROYALS, pb.Call(count=3))
    while not table.told(pb.EngagementDecided):
        table.do(*table.asked, pb.Decline())
    decided = table.told(pb.EngagementDecided)[0]
    dealt = sum(one.rank for event in table.told(pb.CardsDealt) for one in event.cards)
    assert decided.royals.from_cards + decided.sevens.from_cards == dealt


def revealed(line):
    """A new line before three lone 7s. The Sevens' reinforcement is a commander of Clubs."""
    table = Table(wall="7s / 7d / 7h", phase=Phase.MUSTER)
    for text, cell in zip(line.split(), ("a4", "b4", "c4"), strict=True):
        table.do(ROYALS, muster(text, cell))
    table.do(SEVENS, appoint("7c"))
    return table


def test_sv20_a_taunt_accepted_by_three_lone_sevens_deals_4_against_3():
    table = revealed("10c 10d 10h")
    table.do(ROYALS, pb.Taunt())
    table.refused(SEVENS, row(4), "SV20")
    began = table.do(SEVENS, pb.AcceptTaunt())[-1]
    assert (began.sevens_due, began.royals_due, list(began.battlements)) == (4, 3, ["a", "b", "c"])


def test_sv20_declining_a_taunt_costs_nothing():
    table = revealed("10c 10d 10h")
    table.do(ROYALS, pb.Taunt())
    table.do(SEVENS, pb.Decline())
    assert table.declare(row(4)) == (3, 3)


def test_sv20_the_taunt_is_optional_and_needs_three_new_tens():
    table = revealed("10c 10d 10h")
    table.do(ROYALS, pb.Decline())
    assert table.asked == revealed("10c Jd 10h").asked == {SEVENS: "engage"}
    assert Table("10c:a4 10d:b4 10h:c4").asked == {SEVENS: "engage"}


def test_sv30_the_third_slain_king_wins_before_the_next_engagement():
    table = Table("Kh:a2 Qc:b1", FULL, lost="Kc Kd").fight(unit("a2"), unit("b1"), sevens="6c 6d 6h", royals="2c 2d 2h")
    assert (list(table.result.winners), table.result.condition) == ([SEVENS], "kings_slain")
    assert len(table.told(pb.EngagementBegan)) == 1


@pytest.mark.parametrize(("target", "sevens", "royals"), [(row(1), "2c 2d 2h", "6c 6d"), (unit("c3"), "6c 6d", "2c")])
def test_sv30_the_second_destroyed_battlement_wins_by_a_fight_or_unopposed(target, sevens, royals):
    table = Table("Qc:b1 Jc:c3", "x / 7d / 7h 8h").fight(target, sevens=sevens, royals=royals)
    assert (list(table.result.winners), table.result.condition) == ([ROYALS], "battlements_destroyed")


@pytest.mark.parametrize("seat", [ROYALS, SEVENS])
def test_sv30_either_side_may_surrender(seat):
    table = Table("Qc:a2 Kc:b2 Kd:c2")
    table.resign(seat)
    assert (list(table.result.winners), table.result.ending) == ([3 - seat], Ending.ENDING_RESIGNATION)


@pytest.mark.parametrize(("turn", "over"), [(29, False), (30, True)])
def test_sv31_the_sevens_win_by_holding_through_the_last_turn(turn, over):
    table = Table("Kc:a4", phase=Phase.ADVANCE, turn=turn)
    table.do(ROYALS, pb.EndAdvance())
    assert (table.result and (list(table.result.winners), table.result.ending)) == (
        ([SEVENS], Ending.ENDING_CAP) if over else None
    )
