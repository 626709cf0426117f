"""The search and the analysis in plain positions."""

from random import Random

import pytest

from match_api.royal_four_ces.v1 import royal_four_ces_pb2 as pb
from match_domain.analysis.knowledge import Knowledge
from match_domain.analysis.mistakes import judge
from match_domain.analysis.search import search
from match_domain.engine.pile import Pile
from match_domain.engine.playing_cards import KING, PACK, TEN
from match_domain.games.royal_four_ces.lookahead.firepower import lands, payable
from match_domain.games.royal_four_ces.lookahead.races import REACH, routes_of
from tests.domain.games.royal_four_ces.table import HEARTS, SPADES, Table, move, strike


def table_of(shown="", **position):
    """With the other cards in the decks, and these spaces face up."""
    table = Table(**position)
    for seat, lent in ((1, SPADES), (2, HEARTS)):
        side = table.state.sides[seat]
        held = [*side.hand.known, *(unit.card for unit in table.state.grid.values() if unit.seat == seat)]
        side.deck = Pile(card for card in PACK if card not in held and (card.rank < TEN or card.suit != lent))
    for space in shown.split():
        table.state.grid[space].face_up = True
    return table.rearranged()


def seen(table):
    """What seat 1 knows."""
    game = table.game.copy()
    for unit in game.state.grid.values():
        if unit.seat == 2 and not unit.face_up:
            unit.card = None
    enemy = game.state.sides[2]
    enemy.hand, enemy.deck = Pile(unknown=len(enemy.hand)), Pile(unknown=len(enemy.deck))
    return Knowledge(table.match.spec, table.match.setup, 1, game, tuple)


def last_zone():
    """Each seat is a step from its fourth lock."""
    table = table_of(own="Kh:a2 5c:b6", enemy="Ks:l6 9d:k2 Qs:h3", actions=1)
    return table.lock("e7", "h7", "k7", "b1", "e1", "h1")


def test_the_search_locks_the_last_zone():
    assert search(seen(last_zone()), 1, Random(0)) == move("b6", "b7")


def test_passing_up_the_last_zone_is_charged():
    best, loss = judge(seen(last_zone()), move("b6", "c6"), Random(0))
    assert (best, loss > 0.5) == (move("b6", "b7"), True)


def last_royal(actions):
    """Only a strike from the grid can fell the King before the enemy locks its fourth zone."""
    table = table_of(own="Kh:a2 6c:c2 7c:d2 9c:l2", enemy="Ks:l6:3 9d:j1", shown="l6", actions=actions)
    return table.lock("b1", "e1", "h1")


def test_the_search_pays_from_the_grid_where_the_greedy_bot_would_not():
    table = last_royal(actions=0)
    assert table.match.spec.greedy(table.game, 1, table.legal(1), Random(0)) == pb.EndTurn()
    assert search(seen(table), 1, Random(0)) == pb.StrikeFromGrid(striker=KING)


def test_a_strike_that_is_not_made_is_charged_to_the_end_of_the_turn_and_not_to_a_move_before_it():
    assert judge(seen(last_royal(actions=1)), move("c2", "c3"), Random(0)).loss < 0.05
    best, loss = judge(seen(last_royal(actions=0)), pb.EndTurn(), Random(0))
    assert (best, loss > 0.5) == (pb.StrikeFromGrid(striker=KING), True)


def test_a_sound_strike_is_not_charged_though_it_may_miss():
    table = table_of(own="Kh:a2", enemy="Ks:l6 9d:j1", shown="l6", hand="Kd", actions=0).lock("b1", "e1", "h1")
    assert judge(seen(table), strike("K", "Kd"), Random(0)).loss == 0


def test_the_greedy_bot_does_not_see_through_a_card_of_a_whole_state():
    choices = []
    for enemy in ("Ks:b6 2d:k6", "2d:b6 Ks:k6"):
        table = table_of(own="9c:b5 9d:k5 Kh:a1", enemy=enemy, actions=1)
        choices.append([table.match.spec.greedy(table.game, 1, table.legal(1), Random(seed)) for seed in range(6)])
    assert choices[0] == choices[1]


def test_a_race_sends_one_card_to_each_zone_and_counts_weakness_only_where_the_way_is_barred():
    routes, zones, attacks = routes_of(Table().state.board), ("b7", "k7"), {"b5": 4, "c5": 9, "k3": 13}
    taken = sum(routes.bits[space] for space in attacks)
    assert routes.race(zones, attacks, taken) == (["b5", "k3"], 6, 0, 2)
    taken += sum(routes.bits[f"{column}6"] for column in "abcdefghijkl")
    assert routes.race(zones, attacks, taken) == (["k3", "c5"], 7, 6, REACH + 1)


def test_a_card_pays_for_one_strike_only():
    assert payable((5, 6, 7), ((4, 13), (3, 12))) == 4
    assert payable((6, 7, 12), ((4, 13), (3, 12))) == 7


def test_a_counter_lowers_the_chance_of_a_strike():
    assert lands(4, 0, 0) == pytest.approx(0.9)
    # Rolls of 1 to 6 are countered, and are beaten by 8 to 3 faces.
    assert lands(4, 1, 0) == pytest.approx(0.9 - sum(range(3, 9)) / 100)
