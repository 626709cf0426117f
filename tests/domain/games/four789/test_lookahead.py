from itertools import combinations
from random import Random

import pytest

from match_api.four789.v1 import four789_pb2 as pb
from match_domain.analysis.mistakes import judge
from match_domain.analysis.search import search
from match_domain.analysis.trials import Line, Trials
from match_domain.analysis.win_chances import win_chances
from match_domain.games import lookahead_of
from match_domain.games.four789.dealing import strength
from match_domain.games.four789.lookahead.fights import deal_odds
from match_domain.games.four789.lookahead.forecast import Forecast
from match_domain.games.four789.odds import odds
from match_domain.games.four789.state import ROYALS, SEVENS, Phase
from tests.domain.games.four789.table import PAIRS, Table, cards, known_to, lane, move, row, unit, v2

every_version = pytest.mark.parametrize("version", [1, 2])


def searched(table, seat):
    return search(known_to(table, seat), seat, Random(0))


def judged(table, seat, action):
    return judge(known_to(table, seat), action, Random(0))


def royal_chance(table):
    return win_chances(table.match.spec).of(table.game)[0]


def test_the_search_takes_the_charge_that_wins_and_the_analysis_charges_for_leaving_it():
    table = Table("Qc:b3", "x / 7d 8d 9d / 7h", Phase.ADVANCE, lost="Qd Qh Qs Jc Jd Jh Js Kc Kd", sevens="7s")
    assert searched(table, ROYALS) == move("b3", "c1")
    best, loss = judged(table, ROYALS, move("b3", "a2"))
    assert best == move("b3", "c1")
    assert loss > 0.4


@every_version
def test_to_ignore_the_unit_that_would_end_the_match_is_a_blunder(version):
    table = Table("10c:b1 Jc:b3", "x / 7d / 7h 8h 9h", lost="Qc Qd Qh Kc Kd", sevens="7s", rules_version=version)
    assert searched(table, SEVENS) in (row(1), unit("b1"), lane("b"))
    table.do(SEVENS, row(3))
    best, loss = judged(table, SEVENS, pb.Fight())
    assert best == unit("b1")
    assert loss > 0.1


@every_version
def test_a_side_that_is_far_behind_has_at_least_its_chance_of_winning_at_once(version):
    def dealing(units, wall, lost):
        table = Table(units, wall, lost=f"Kc Kd {lost}", sevens="As", rules_version=version)
        table.declare(row(3))
        return table

    assert royal_chance(dealing("10c:b1 Jc:c3", "x / 7d / 7h 8h 9h", "Qc Qd Qh Qs")) > 0.85
    last_king = dealing("Ks:b3 Qc:a4 Qd:b4 Qh:c4", "7c / 7d / 7h", "8c 8d 8h 8s 9c 9d 9h 9s")
    assert royal_chance(last_king) < 1.02 - deal_odds(last_king.state).sevens


@every_version
def test_a_sound_fight_is_no_mistake_although_it_is_lost(version):
    table = Table("Ks:b2", PAIRS, lost="Kc Kd", rules_version=version)
    assert judged(table, SEVENS, row(2)) == (row(2), 0)
    before = royal_chance(table)
    table.fight(row(2), sevens="2c 2d 2h" + " 2s 3c 3d" * (version == 1), royals="6c 6d 6h")
    assert royal_chance(table) > before


def test_a_declaration_is_weighed_by_its_odds_although_its_cards_would_be_dealt_unasked():
    table = v2("Jc:a1")
    trials, effort = Trials(known_to(table, SEVENS), Random(0)), lookahead_of(table.match.spec).search
    assert len({trials.run([Line(unit("a1"))], effort)[0] for _ in range(8)}) == 1
    assert len({trials.run([Line(unit("a1"))], effort._replace(at_once=False))[0] for _ in range(8)}) > 1


def test_a_call_is_no_mistake_while_the_dice_deck_lasts():
    table = v2("Qc:a2 Qd:b2")
    table.declare(row(2))
    assert [judged(table, SEVENS, call) for call in table.legal(SEVENS)] == [(pb.Call(count=n), 0) for n in (1, 2, 3)]


@every_version
def test_the_turn_limit_leaves_no_hope_against_a_whole_wall(version):
    plan = {"max_turns": 12, "depth": 2 + version, "rules_version": version}
    early, late = (Table("Qc:a1 Qd:b1 Ks:c1", PAIRS, turn=turn, **plan) for turn in (4, 12))
    assert royal_chance(late) < 0.1 < royal_chance(early)


@pytest.mark.parametrize("units", ["Ks:b2 10c:a1 Jd:c3 Jh:b4 Qc:a2", "Ks:b2 Kc:b4 10c:a1 Js:c3 Jc:a3 Jh:b3"])
def test_the_forecast_gives_units_the_strength_that_the_rules_do(units):
    state = v2(units).state
    forecast = {f"{'abc'[one.lane]}{one.row}": one.strength for one in Forecast(state).units}
    assert forecast == {cell: strength(state, cell) for cell in state.units}


@every_version
@pytest.mark.parametrize(("royals", "sevens"), [("", ""), ("Kc 6h", "As"), ("Ks", "Ac Ah")])
def test_the_forecast_of_a_fight_is_near_the_odds_of_fair_dice(version, royals, sevens):
    table = Table("Qc:a1 Qd:b1 Jc:c1", PAIRS, royals=royals, sevens=sevens, rules_version=version)
    table.declare(row(1))
    exact, forecast = odds(table.state, table.state.engagements[0]), Forecast(table.state)
    assert forecast.hits == pytest.approx([exact.royals] * 3, abs=0.04)
    assert [1 - one.alive for one in forecast.units] == pytest.approx([exact.sevens] * 3, abs=0.04)


def test_the_odds_of_a_deal_count_the_cards_that_are_held_and_those_that_are_left():
    table, held, left = v2("Qc:a2"), "4c 4d 2c", "2d 3d 4h 4s 5c 5d 5h 6c 6d 6h 6s"
    table.leave_in_deck(f"{held} {left}")
    table.declare(row(2))
    table.do(SEVENS, pb.Call(count=3), card=cards(held))
    totals = [one.rank + other.rank for one, other in combinations(cards(left), 2)]
    assert deal_odds(table.state).royals == pytest.approx(sum(total > 10 for total in totals) / len(totals), abs=0.06)
