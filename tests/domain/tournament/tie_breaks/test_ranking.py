"""The order of the players, head to head, and the tie-breaks' names."""

from fractions import Fraction

import pytest

from match_domain.engine.errors import MatchError
from match_domain.tournament.tie_breaks import DEFAULT, NAMES, Ranking, figure, tie_break_names
from tests.domain.tournament.tie_breaks.crosstables import MAGIC, crosstable, explain, rank, seeded_swiss


def places(rows, names, rounds=None):
    return [(one.number, one.rank) for one in rank(crosstable(rows), MAGIC, names, rounds or len(rows[0].split()))]


def test_equal_players_share_a_rank_and_are_listed_by_number():
    records = dict(reversed(crosstable(["-4", "=3", "=2", "+1"]).items()))
    assert [(one.number, one.rank) for one in rank(records, MAGIC, DEFAULT, 1)] == [(4, 1), (2, 2), (3, 2), (1, 4)]


def test_before_any_result_everyone_is_first():
    ranked = rank({number: [] for number in range(1, 2049)}, MAGIC, NAMES, 0)
    assert {(one.rank, one.points, *one.tie_breaks.values()) for one in ranked} == {(1, *[0] * 8)}
    assert rank({}, MAGIC, NAMES, 0) == []


def test_tie_breaks_apply_in_the_order_given():
    rows = ["+2:2-1-0 -3:0-2-0", "-1:1-2-0 +4:2-0-0", "+4:2-0-0 +1:2-0-0", "-3:0-2-0 -2:0-2-0"]
    assert places(rows, ["gw", "head-to-head"]) == [(3, 1), (2, 2), (1, 3), (4, 4)]
    assert places(rows, ["head-to-head", "gw"]) == [(3, 1), (1, 2), (2, 3), (4, 4)]
    assert places(rows, []) == [(3, 1), (1, 2), (2, 2), (4, 4)]


def test_later_rounds_are_left_out():
    assert places(["+2 -2 -2", "-1 +1 +1"], DEFAULT, rounds=1) == [(1, 1), (2, 2)]


def test_head_to_head_counts_the_tied_players_below():
    records = crosstable(["+2 +3 -4 -4", "-1 BYE +3 -5", "BYE -1 -2 BYE", "+5 BYE +1 +1", "-4 -- -- +2"])
    first, second, third, alone = (explain(number, records, MAGIC, ["head-to-head"], 4)[0] for number in (1, 2, 3, 4))
    assert [one.value for one in (first, second, third, alone)] == [2, 1, 0, 0]
    assert [(term.round, term.opponent, term.value) for term in second.terms] == [(1, 1, 0), (3, 3, 3)]
    assert (second.formula, alone.formula) == ("players below in a tie of 3", "tied with nobody")


def test_head_to_head_in_a_pod_puts_its_winner_above_and_its_losers_level():
    rows = ["-2,3 BYE", "+1,3 --", "-1,2 BYE"]
    assert places(rows, ["head-to-head"]) == [(2, 1), (1, 2), (3, 2)]


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_each_working_adds_up_to_the_value_that_ranks(seats):
    records = crosstable(seeded_swiss(seats, players=23, rounds=6, seats=seats))
    ranking = Ranking(records, MAGIC, NAMES, 6)
    for one in rank(records, MAGIC, NAMES, 6):
        workings = ranking.explain(one.number)
        assert {working.name: working.value for working in workings} == one.tie_breaks
        for working in workings[:-1]:
            terms = [term.value for term in working.terms if term.counted]
            added, _, divisor = working.formula.removeprefix("the higher of ").partition(" / ")
            if " and " not in working.formula:
                assert sum(terms, Fraction(0)) / int(divisor or 1) == working.value
                assert added.strip("()") == (" + ".join(map(figure, terms)) or "0")


@pytest.mark.parametrize(
    ("value", "text"), [("2/3", "0.6667"), ("33/100", "0.33"), ("120", "120"), ("0", "0"), ("-1/32", "-0.0313")]
)
def test_a_figure_has_four_places_at_most(value, text):
    assert figure(Fraction(value)) == text


def test_names_are_taken_as_they_are_typed():
    assert tie_break_names([" OMW", "Buchholz_Cut1", "head to head"]) == ("omw", "buchholz-cut1", "head-to-head")


@pytest.mark.parametrize(
    ("typed", "sentence"),
    [(["bucholz"], "Did you mean 'buchholz'"), ([""], "Use omw, gw, "), (["gw", "GW"], "'gw' is listed twice")],
)
def test_an_unknown_or_repeated_name_is_refused(typed, sentence):
    with pytest.raises(MatchError, match=sentence):
        tie_break_names(typed)
