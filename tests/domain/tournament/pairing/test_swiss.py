import subprocess
import sys
from itertools import combinations
from random import Random

import pytest
import rustworkx

from match_domain.engine.errors import MatchError
from match_domain.tournament.pairing import (
    Entrant,
    Pairing,
    by_lot,
    check_swiss,
    pair_swiss,
    round_key,
    swiss,
    usual_rounds,
)
from tests.domain.tournament.pairing import specified
from tests.domain.tournament.pairing.fields import KEY, after, everyone_in, fresh, having_met, rematches


def test_small_fields_get_the_best_of_all_pairings():
    seen = set()
    for seed in range(40):
        rng = Random(seed)
        field, win, draw = (
            fresh(rng.randint(3, 8 if seed % 10 else 10)),
            *rng.choice([(300, 100), (100, 50), (10_000, 1)]),
        )
        for round in range(1, 9):
            key = round_key(bytes([seed]), round)
            pairing = pair_swiss(rng.sample(field, len(field)), key)
            assert (pairing.tables, pairing.byes) == specified.swiss(field, key), (seed, round)
            assert check_swiss(field, key, pairing) == ""
            seen |= {"rematch" for _ in rematches(field, pairing)}
            seen |= {"second bye" for one in field if one.byes and one.number in pairing.byes}
            field = after(field, pairing, rng, win, draw)
            if len(field) > 2 and rng.random() < 0.3:
                field.remove(rng.choice(field))
    assert seen == {"rematch", "second bye"}


def test_the_check_passes_one_pairing_of_all():
    rng, field = Random(1), fresh(7)
    for _ in range(2):
        field = after(field, pair_swiss(field, KEY), rng)
    ways = [
        Pairing(specified.seated(field, tables, KEY), (bye.number,))
        for tables, (bye,) in specified.every_pairing(field)
    ]
    assert [way for way in ways if not check_swiss(field, KEY, way)] == [pair_swiss(field, KEY)]


def test_pairings_of_equal_cost_both_pass(monkeypatch):
    monkeypatch.setattr(swiss, "pair_lot", lambda *_: 7)
    field = fresh(4)
    ways = [Pairing(specified.seated(field, tables, KEY)) for tables, _ in specified.every_pairing(field)]
    assert [check_swiss(field, KEY, way) for way in ways] == ["", "", ""]


@pytest.mark.parametrize(
    ("field", "tables", "byes", "fault"),
    [
        (fresh(4), [(1, 2)], [], "exactly once"),
        (fresh(4), [(1, 2), (3, 3)], [4], "exactly once"),
        (fresh(4), [(1, 2), (3, 9)], [], "exactly once"),
        (fresh(4), [(1, 2, 3)], [4], "tables of two"),
        (fresh(1), [], [1], "tables of two"),
        (fresh(4), [(1, 2)], [3, 4], "more byes than it needs"),
        (having_met(fresh(4), [(1, 2)]), [(1, 2), (3, 4)], [], "more rematches"),
        (having_met(fresh(3), [(1, 2), (1, 2), (1, 3), (2, 3)]), [(1, 2)], [3], "more often"),
        ([*fresh(2), Entrant(3, 0, byes=1)], [(1, 2)], [3], "has had more byes"),
        ([*fresh(2), Entrant(3, 300)], [(1, 2)], [3], "more points"),
        ([*fresh(2), Entrant(3, 300), Entrant(4, 300)], [(1, 3), (2, 4)], [], "apart in points"),
        ([*fresh(2), Entrant(3, 0, seats=(2,)), Entrant(4, 0, seats=(2,))], [(1, 2), (3, 4)], [], "the seats"),
    ],
)
def test_the_check_says_what_is_wrong(field, tables, byes, fault):
    assert fault in check_swiss(field, KEY, Pairing(tuple(tables), tuple(byes)))


def test_the_check_holds_lots_tables_and_seats_exactly():
    field = fresh(8)
    first, second, *rest = pair_swiss(field, KEY).tables
    assert "lot" in check_swiss(field, KEY, pair_swiss(field, round_key(b"another", 1)))
    assert "order" in check_swiss(field, KEY, Pairing((second, first, *rest)))
    assert "table 2 have each other's seats" in check_swiss(field, KEY, Pairing((first, second[::-1], *rest)))


def test_a_large_field_gets_the_cheapest_pairing_within_the_window():
    rng, field = Random(2), fresh(101)
    for round in range(1, 5):
        field = after(field, pair_swiss(field, round_key(b"large", round)), rng)
    order, bye = specified.ordered(field, KEY), len(field)
    graph = rustworkx.PyGraph()
    graph.add_nodes_from(range(bye + 1))
    for a, b in combinations(range(bye), 2):
        met, _, _, points, seats, lot = specified.aims([(order[a], order[b])], [], KEY)
        if b - a <= 24 and not met:
            graph.add_edge(a, b, 2**100 - (points << 60) - (seats << 45) - lot)
    for a, one in enumerate(order):
        graph.add_edge(a, bye, 2**110 - (one.byes << 105) - (one.points << 90) - specified.pair_lot(KEY, 0, one.number))
    pairs = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int, verify_optimum=True)
    tables = [(order[a], order[b]) for a, b in pairs if bye not in (a, b)]
    assert pair_swiss(field, KEY).tables == specified.seated(field, tables, KEY)


def test_the_check_refuses_a_cheaper_pairing_from_outside_the_window(monkeypatch):
    field = fresh(66)
    with monkeypatch.context() as patch:
        patch.setattr(swiss, "SMALL_FIELD", 66)
        unbounded = pair_swiss(field, KEY)
    assert "further apart in the round's order" in check_swiss(field, KEY, unbounded)


def test_the_window_widens_for_a_leader_who_has_met_the_next_29():
    field = [Entrant(number, 100 * (100 - number)) for number in range(1, 71)]
    field = having_met(field, [(1, other) for other in range(2, 31)])
    pairing = pair_swiss(field, KEY)
    assert set(pairing.tables[0]) == {1, 31}
    assert check_swiss(field, KEY, pairing) == ""


def test_the_bye_goes_up_the_order_as_far_as_it_must():
    field = [Entrant(number, 100 * (100 - number), byes=int(number > 3)) for number in range(1, 72)]
    assert pair_swiss(field, KEY).byes == (3,)


@pytest.mark.parametrize("players", [63, 2047])
def test_the_aims_keep_their_order_at_the_limits(players):
    """Half have won 29 rounds at 100 points and half have lost them, each in one seat. The halves cannot stay apart."""
    top = players // 2
    winners = [Entrant(number, 290_000 - (number == top), byes=2, seats=(1,) * 29) for number in range(1, top + 1)]
    losers = [Entrant(number, 0, byes=1, seats=(2,) * 29) for number in range(top + 1, players)]
    field = [*winners, *losers, Entrant(players, 290_000)]
    rng = Random(3)
    field = having_met(field, [rng.sample(range(1, players + 1), 2) for _ in range(4 * players)])
    pairing = pair_swiss(field, KEY)
    assert everyone_in(pairing) == list(range(1, players + 1))
    assert (rematches(field, pairing), pairing.byes) == ([], (players,))
    assert [min(table) for table in pairing.tables if min(table) <= top < max(table)] == [top]


def test_weights_that_would_overflow_are_refused():
    with pytest.raises(MatchError, match="too large"):
        pair_swiss([Entrant(number, number * 10**15) for number in range(1, 7)], KEY)


@pytest.mark.parametrize("players", [0, 1])
def test_too_few_players_are_refused(players):
    with pytest.raises(MatchError, match="A table needs 2 players"):
        pair_swiss(fresh(players), KEY)


def test_a_rematch_is_named():
    field = having_met(fresh(2), [(1, 2)])
    assert rematches(field, pair_swiss(field, KEY)) == [(1, 2)]


def test_the_usual_rounds():
    fields = {2: 1, 3: 2, 4: 2, 5: 3, 8: 3, 9: 5, 32: 5, 33: 6, 64: 6, 65: 7, 128: 7, 129: 8, 226: 8, 227: 9, 409: 9}
    assert {players: usual_rounds(players, 2) for players in fields} == fields
    assert usual_rounds(410, 2) == usual_rounds(2048, 2) == 10
    assert [usual_rounds(players, 4) for players in (3, 4, 5, 8, 9, 16, 17, 2048)] == [1, 1, 2, 2, 3, 3, 4, 10]


@pytest.mark.parametrize("players", range(2, 12))
def test_the_usual_rounds_need_no_rematch(players):
    for seed in range(5):
        rng, field = Random(seed), fresh(players)
        for round in range(1, usual_rounds(players, 2) + 1):
            pairing = pair_swiss(field, round_key(bytes([seed]), round))
            assert rematches(field, pairing) == []
            field = after(field, pairing, rng)
        assert max(one.byes for one in field) <= 1


def test_a_seeding_by_lot():
    assert by_lot(range(1, 9), KEY) == [one.number for one in specified.ordered(fresh(8), KEY)]


def test_the_matching_library_is_loaded_only_to_pair():
    code = "import sys, match_domain.tournament.pairing; print('rustworkx' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
