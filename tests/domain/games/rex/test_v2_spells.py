from functools import partial
from itertools import product
from random import Random

import pytest

from match_api.rex.v1 import rex_pb2 as pb
from match_domain.games.rex.spell_count import SpellCount, Trader
from tests.domain.games.rex import table as tables
from tests.domain.games.rex.table import BITES, CONFIRM, DECLINE, MISS, MISSES, SEATS, A, B, C, D, cast, monster

Table = partial(tables.Table, rules_version=2)


def trade(table, partner, given, returned=""):
    active = table.state.active
    table.do(active, pb.ProposeTrade(partner=partner))
    for seat, names in ((active, given), (partner, returned)):
        if table.hand(seat):
            table.do(seat, pb.OfferCards(cards=names.split()))
        table.do(seat, pb.StateTerms())
    table.do(active, CONFIRM)


def asked_for_spells(table):
    """The seats that are asked in the next exchange, if all decline."""
    table.fight(table.state.monsters_of(table.state.active)[0], MISS, MISSES)
    seats = []
    while "spell" in table.asked.values():
        seats += table.asked
        table.do(seats[-1], DECLINE)
    return seats


@pytest.mark.parametrize(("version", "asked"), [(1, [A, B, C]), (2, [B, C])])
def test_rx8_a_seat_that_holds_only_curses_is_not_asked(version, asked):
    table = Table(hands={A: "Hex", B: "Ward", C: "Bolt Rot"}, interfere="always", rules_version=version)
    assert asked_for_spells(table) == asked


@pytest.mark.parametrize(("lot", "asked"), [("Ward", [A]), ("Hex", []), ("Edge", [])])
def test_rx8_what_a_seat_buys_decides_whether_it_is_asked(lot, asked):
    table = tables.auction(lot, {A: 1}, rules_version=2)
    table.bid(A, 1, order_die=[6, 5, 4, 3])
    assert asked_for_spells(table) == asked


def test_rx8_a_seat_that_has_cast_its_last_spell_is_not_asked():
    table = Table(hands={A: "Ward Hex"}, interfere="always")
    table.fight(1, MISS, BITES)
    table.do(A, cast("Ward", tables.seat(A)))
    assert asked_for_spells(table) == []


def test_rx8_if_the_seat_in_turn_is_not_asked_nobody_may_interfere():
    assert asked_for_spells(Table(hands={A: "Hex", B: "Ward"})) == []


@pytest.mark.parametrize("given", ["Hex", "Ward"])
def test_rx8_g4_after_a_trade_both_parties_are_asked_whichever_card_moved(given):
    table = Table(hands={A: "Hex Ward"}, interfere="always")
    trade(table, B, given)
    assert asked_for_spells(table) == [A, B]


@pytest.mark.parametrize(
    ("hands", "given", "returned", "asked"),
    [
        ({A: "Hex Rot", B: "Rust"}, "Hex", "Rust", []),
        ({A: "Hex Ward"}, "Hex Ward", "", [B]),
        ({A: "Ward", B: "Hex"}, "Ward", "Hex", [B]),
        ({A: "Ward", B: "Hex Rot"}, "", "Hex", [A]),
        ({A: "Hex", B: "Ward"}, "", "", [B]),
    ],
    ids=["no holder", "the whole hand", "hands swapped", "a card from no holder", "no cards"],
)
def test_rx8_a_trade_that_leaves_no_doubt_adds_nobody(hands, given, returned, asked):
    table = Table(hands=hands, interfere="always")
    trade(table, B, given, returned)
    assert asked_for_spells(table) == asked


def test_rx8_g4_doubt_passes_on_through_a_seat_that_never_held_the_spell():
    table = Table(hands={A: "Hex Ward"}, interfere="always")
    trade(table, B, "Hex")
    table.idle(1)
    trade(table, C, "Hex")
    assert asked_for_spells(table) == [C, A]


def test_rx8_a_cast_by_one_party_clears_the_other():
    table = Table(hands={A: "Hex Ward", D: "Bolt"}, interfere="always")
    trade(table, B, "Hex")
    table.fight(1, MISS, MISSES)
    table.do(A, cast("Ward", monster(1)))
    assert table.asked == {D: "spell"}


def changed(spells, changes):
    return tuple(count + changes.get(seat, 0) for seat, count in enumerate(spells))


@pytest.mark.parametrize("seed", range(40))
def test_rx8_the_count_allows_just_what_some_dealing_of_the_traded_cards_allows(seed):
    rng, count = Random(seed), SpellCount.of_empty_hands(SEATS)
    # Every way in which the spells could lie, by seat.
    hands, ways = dict.fromkeys(SEATS, 0), {(0,) * 5}
    for _ in range(30):
        one, other = rng.sample(SEATS, 2)
        step = rng.choice(["spell", "curse", "cast", "trade", "trade"])
        if step == "trade":
            gives, gets = rng.randint(0, hands[one]), rng.randint(0, hands[other])
            first, second = Trader(one, hands[one] - gives, gives), Trader(other, hands[other] - gets, gets)
            count = count.after_trade(first, second)
            ways = {
                changed(way, {one: back - out, other: out - back})
                for way, out, back in product(ways, range(gives + 1), range(gets + 1))
                if 0 <= way[one] - out <= first.keeps and 0 <= way[other] - back <= second.keeps
            }
            hands[one], hands[other] = first.keeps + gets, second.keeps + gives
        elif step == "cast" and any(way[one] for way in ways):
            count, ways = count.after_cast(one), {changed(way, {one: -1}) for way in ways if way[one]}
            hands[one] -= 1
        elif step != "cast":
            hands[one] += 1
            if step == "spell":
                count, ways = count.after_purchase(one), {changed(way, {one: 1}) for way in ways}
        assert count.most == {group: max(sum(way[seat] for seat in group) for way in ways) for group in count.most}
