from functools import partial
from random import Random

import pytest

from match_api.rex.v1 import rex_pb2 as pb
from tests.domain.games.rex import table as tables
from tests.domain.games.rex.table import PASS, A, B, C, D
from tests.support.matches import of_kind

auction = partial(tables.auction, rules_version=2)


def bidding(table, *bids):
    for seat, gold in bids:
        events = table.bid(seat, gold) if gold else table.do(seat, PASS)
    return events


def test_rx16_a_seat_that_bids_again_pays_the_whole_new_bid():
    table = auction("Bolt", {A: 5, B: 2})
    events = bidding(table, (A, 1), (B, 2), (A, 3))
    assert events[0] == pb.BidPlaced(seat=A, card="Bolt", gold=3, paid=3)
    assert of_kind(events, pb.LotSold) == [pb.LotSold(seat=A, card="Bolt", gold=3)]
    assert (table.gold(A, B), table.hand(A)) == ((1, 0), ["Bolt"])


def test_rx16_outbid_gold_does_not_count_toward_what_a_seat_can_bid():
    table = auction("Bolt", {A: 5, B: 2})
    bidding(table, (A, 1), (B, 2))
    assert [bid.gold for bid in table.legal(A, pb.Bid)] == [3, 4]
    table.refused(A, pb.Bid(gold=5), "RX16")
    table.refused(A, pb.Bid(gold=2), "RX16")


@pytest.mark.parametrize("losing_bids", ["lost", "refunded"])
def test_rx16_rx17_a_seat_that_could_only_pay_the_increase_passes_unasked(losing_bids):
    table = auction("Bolt", {A: 5, B: 4}, losing_bids=losing_bids)
    assert pb.BidPassed(seat=A, forced=True) in bidding(table, (A, 3), (B, 4))
    assert table.hand(B) == ["Bolt"]


def test_rx16_a_seat_that_passed_may_bid_and_the_high_bidder_is_not_asked():
    table = auction("Bolt", {A: 9, B: 9})
    table.refused(A, pb.Bid(gold=0), "RX16")
    bidding(table, (A, 0), (B, 1), (A, 2), (B, 0))
    assert (table.hand(A), table.gold(A, B)) == (["Bolt"], (7, 8))


@pytest.mark.parametrize(
    ("losing_bids", "refunds", "gold"), [("lost", {}, (11, 14)), ("refunded", {A: 4, B: 6}, (15, 20))]
)
def test_rx15_refunded_returns_every_losing_bid_and_so_the_buyer_s_earlier_ones(losing_bids, refunds, gold):
    table = auction("Bolt", {A: 20, B: 20}, losing_bids=losing_bids)
    bidding(table, (A, 1), (B, 2), (A, 3), (B, 4), (A, 5))
    assert table.gold(A, B) == (11, 14)
    assert {event.seat: event.gold for event in of_kind(table.do(B, PASS), pb.BidRefunded)} == refunds
    assert table.gold(A, B) == gold


def test_rx15_a_refund_is_of_this_lot_s_bids_only():
    table = auction("Bolt Ward", {A: 9, B: 9}, losing_bids="refunded")
    bidding(table, (A, 1), (B, 2), (A, 0), (A, 1), (B, 0))
    assert table.gold(A, B) == (8, 7)


@pytest.mark.parametrize(("losing_bids", "gold"), [("lost", 5), ("refunded", 6)])
def test_rx16_g1_if_the_high_bidder_resigns_the_next_bid_stands_and_is_not_paid_twice(losing_bids, gold):
    table = auction("Bolt", {A: 9, B: 9}, losing_bids=losing_bids)
    bidding(table, (A, 1), (B, 2), (A, 3), (B, 4))
    assert of_kind(table.resign(B), pb.LotSold) == [pb.LotSold(seat=A, card="Bolt", gold=3)]
    assert table.gold(A, B) == (gold, 0)


def test_rx19_two_upgrades_complete_a_piece_of_gear():
    events = auction("Edge", {A: 1}, ["Gem"], round_number=2).bid(A, 1)
    assert of_kind(events, pb.GearCompleted) == [pb.GearCompleted(seat=A, slot=pb.SLOT_WEAPON, pvp_round=5)]


def choice(table, seat):
    return table.match.spec.greedy(table.game, seat, table.legal(seat), Random(0))


def test_the_bot_bids_again_while_the_whole_new_bid_is_worth_it():
    table = auction("Edge", {A: 9, B: 2})
    bidding(table, (A, 1), (B, 2))
    assert choice(table, A) == pb.Bid(gold=3)
    table = auction("Edge", {A: 9, B: 6})
    bidding(table, (A, 1), (B, 6))
    assert choice(table, A) == PASS


def test_the_bot_pays_no_more_than_shuts_the_others_out_and_nothing_for_what_it_cannot_use():
    assert choice(auction("Edge", {A: 9, B: 2, C: 1, D: 2}), A) == pb.Bid(gold=2)
    assert choice(auction("Edge", {A: 9}, ["Gem", "Gem"]), A) == PASS
