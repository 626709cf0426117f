import pytest

from match_api.rex.v1 import rex_pb2 as pb
from match_domain.engine.pile import Pile
from match_domain.games.rex.exchanges import attack_of, block_of
from match_domain.games.rex.pieces import ARMOUR, WEAPON, Fighter
from tests.domain.games.rex.table import ATTACK, MISSES, PASS, SEATS, A, B, C, D, Table, auction
from tests.support.matches import of_kind

RICH = dict.fromkeys(SEATS, 5)


def play_to_pvp(table):
    """Nobody bids or bleeds, and every attack hits. Gives the number of the first PvP round."""
    while not table.state.pvp:
        (seat,) = table.asked
        if PASS in table.legal(seat):
            table.do(seat, PASS)
        else:
            table.fight(table.legal(seat)[0].opponent.monster, ATTACK, MISSES)
    return table.state.round


def test_rx14_lots_are_sold_one_at_a_time_in_the_last_round_s_order():
    table = Table({A: "Rat"}, gold=RICH)
    table.state.order = [C, B, A, D]
    table.fight(1, ATTACK, MISSES, lot_count=2, lot=["Ward", "Bolt"])
    for lot in ("Ward", "Bolt"):
        for seat in (C, B, A, D):
            assert (table.state.auction.lot, table.asked) == (lot, {seat: "bid"})
            table.do(seat, PASS)


@pytest.mark.parametrize(("option", "gold"), [("lost", (4, 3)), ("refunded", (5, 3))])
def test_rx15_rx17_rx18_a_bids_1_b_bids_2_and_the_rest_pass(option, gold):
    table = auction("Bolt", RICH, losing_bids=option)
    assert table.bid(A, 1) == [pb.BidPlaced(seat=A, card="Bolt", gold=1, paid=1)]
    table.bid(B, 2)
    for seat in (C, D, A):
        assert table.hand(B) == []
        table.do(seat, PASS)
    assert (table.hand(B), table.gold(A, B), table.state.round) == (["Bolt"], gold, 2)


def test_rx16_a_bid_tops_the_high_bid_within_the_seat_s_means():
    table = auction("Bolt", RICH)
    table.refused(A, pb.Bid(gold=0), "RX16")
    table.refused(A, pb.Bid(gold=6), "RX16")
    table.bid(A, 3)
    table.refused(B, pb.Bid(gold=3), "RX16")
    assert [bid.gold for bid in table.legal(B, pb.Bid)] == [4, 5]


def test_rx16_raising_pays_the_difference():
    table = auction("Bolt", {A: 5, B: 4})
    table.bid(A, 3)
    table.bid(B, 4)
    assert table.bid(A, 5)[0].paid == 2
    assert (table.gold(A, B), table.hand(A)) == ((0, 0), ["Bolt"])


def test_rx16_a_seat_that_passed_may_bid_again_and_nobody_raises_itself():
    table = auction("Bolt", {A: 5, B: 5})
    table.do(A, PASS)
    table.bid(B, 1)
    table.bid(A, 2)
    assert of_kind(table.do(B, PASS), pb.LotSold) == [pb.LotSold(seat=A, card="Bolt", gold=2)]


def test_rx17_a_seat_that_cannot_outbid_passes_by_itself():
    table = auction("Bolt", {A: 5, B: 2, C: 0, D: 3})
    passes = of_kind(table.bid(A, 2), pb.BidPassed)
    assert (passes, table.asked) == ([pb.BidPassed(seat=seat, forced=True) for seat in (B, C)], {D: "bid"})


def test_rx17_a_lot_with_no_bid_goes_back_into_the_deck():
    table = auction("Smite", {A: 1})
    assert "Smite" not in table.state.auction_deck.cards.known
    assert of_kind(table.do(A, PASS), pb.LotUnsold) == [pb.LotUnsold(card="Smite")]
    assert "Smite" in table.state.auction_deck.cards.known


def test_rx17_when_nobody_has_gold_both_remaining_lots_go_back():
    table = auction("Bolt Smite Ward", {A: 1})
    assert of_kind(table.bid(A, 1), pb.AuctionClosed) == [pb.AuctionClosed(returned=["Smite", "Ward"])]
    assert {"Smite", "Ward"} <= set(table.state.auction_deck.cards.known)


def test_rx12_the_auction_deck_is_restocked_and_gives_what_it_has():
    table = Table({A: "Rat"})
    table.state.auction_deck.cards, table.state.auction_deck.used = Pile(["Ward"]), Pile(["Bolt"])
    table.fight(1, ATTACK, MISSES, lot_count=4)
    assert (table.state.auction.lot, table.state.auction.waiting) == ("Ward", ["Bolt"])


@pytest.mark.parametrize(("slot", "figures"), [(WEAPON, (5, 2)), (ARMOUR, (4, 4))])
def test_rx18_the_buyer_places_an_upgrade_at_once_and_in_public(slot, figures):
    table = auction("Gem Bolt", {A: 2})
    table.bid(A, 1)
    table.refused(A, PASS, "RX18")
    table.do(A, pb.PlaceUpgrade(slot=slot))
    assert table.seen_by(0)[0] == pb.UpgradePlaced(seat=A, card="Gem", slot=slot)
    assert (attack_of(table.state, Fighter(A)), block_of(table.state, A)) == figures


@pytest.mark.parametrize(
    ("lot", "on_weapon", "outcome"),
    [
        ("Edge", 0, pb.UpgradePlaced(seat=A, card="Edge", slot=WEAPON)),
        ("Gem", 3, pb.UpgradePlaced(seat=A, card="Gem", slot=ARMOUR)),
        ("Edge", 3, pb.UpgradeDiscarded(seat=A, card="Edge")),
    ],
    ids=["fits only a weapon", "the weapon is complete", "fits nowhere"],
)
def test_rx18_an_upgrade_with_one_place_or_none_needs_no_decision(lot, on_weapon, outcome):
    assert of_kind(auction(lot, {A: 1}, ["Gem"] * on_weapon).bid(A, 1), type(outcome)) == [outcome]


@pytest.mark.parametrize(
    ("options", "first_pvp_round"),
    [({}, 5), ({"pvp_delay": 0}, 3), ({"max_pve_rounds": 3}, 4), ({"upgrades_to_complete": 4}, 11)],
)
def test_rx19_a_card_completed_in_round_2_makes_round_5_pvp(options, first_pvp_round):
    table = auction("Edge", {A: 1}, ["Gem", "Gem"], round_number=2, **options)
    table.bid(A, 1)
    assert play_to_pvp(table) == first_pvp_round


def test_rx19_a_second_completed_card_does_not_move_the_countdown():
    table = auction("Edge", {A: 1}, ["Gem", "Gem"], round_number=3)
    table.state.pvp_round = 5
    table.bid(A, 1)
    assert play_to_pvp(table) == 5
