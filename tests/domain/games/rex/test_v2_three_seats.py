import pytest

from match_api.rex.v1 import rex_pb2 as pb
from match_api.v1.games_pb2 import Ending
from match_domain.engine.errors import MatchError
from tests.domain.games.rex.table import ATTACK, MISS, PASS, A, B, C, Table, auction
from tests.support.matches import of_kind
from tests.support.scenario import Scenario

THREE = {"rules_version": 2, "seats": 3}


def test_rx25_four_seats_are_the_default():
    assert len(Scenario("rex", rules_version=2).game.seats) == 4


@pytest.mark.parametrize(("version", "seats"), [(1, 3), (2, 2), (2, 5)])
def test_rx25_no_other_number_may_play(version, seats):
    with pytest.raises(MatchError, match="seats"):
        Scenario("rex", rules_version=version, seats=seats)


def test_rx25_rx2_three_seats_draft_from_five_of_each():
    state = Scenario("rex", **THREE).begin(order_die=[2, 6, 1]).state
    assert [len(cards) for cards in state.draft.values()] == [5, 5]
    assert [seat for seat, _ in state.picks] == [B, C, A, A, C, B]


@pytest.mark.parametrize(("dice", "order"), [([6, 5, 1], [A, B, C]), ([6, 1, 5], [A, C, B])])
def test_rx25_rx3_both_others_are_the_first_seat_s_neighbours(dice, order):
    table = auction("Bolt", {A: 1}, **THREE)
    table.bid(A, 1, order_die=dice)
    assert table.state.order == order


def test_rx25_rx17_two_passes_sell_a_lot():
    table = auction("Bolt", {A: 5, B: 5, C: 5}, **THREE)
    table.bid(A, 1)
    table.do(B, PASS)
    assert of_kind(table.do(C, PASS), pb.LotSold) == [pb.LotSold(seat=A, card="Bolt", gold=1)]


def test_rx25_rx22_rx23_the_first_death_brings_an_auction_and_the_second_a_winner():
    table = Table(pvp=True, hp={B: 1, C: 1}, **THREE)
    assert of_kind(table.duel(B, ATTACK, MISS, order_die=[6, 1]), pb.AuctionOpened)
    table.duel(C, ATTACK, MISS)
    assert (list(table.result.winners), table.result.ending) == ([A], Ending.ENDING_RULES)
