"""`omw`, `gw` and `ogw`. The first three tests have the records of the Magic Tournament Rules' Appendix C."""

from fractions import Fraction

import pytest

from match_domain.tournament.tie_breaks import Points, figure
from tests.domain.tournament.tie_breaks.crosstables import CHESS, MAGIC, crosstable, explain

FLOOR = Fraction(33, 100)


def working(name, rows, points=MAGIC):
    return explain(1, crosstable(rows, points), points, [name], 8)[0]


def row(wins, losses, draws):
    return " ".join((["+1"] * wins + ["-1"] * losses + ["=1"] * draws + ["--"] * 8)[:8])


OPPONENTS = [row(*map(int, record)) for record in ("440", "710", "131", "331", "620", "521", "431", "611")]


@pytest.mark.parametrize(
    ("opponent", "share"),
    [(row(5, 2, 1), Fraction(2, 3)), (row(1, 3, 0), FLOOR), ("BYE +1 +1 -1 -1 -- -- --", Fraction(3, 5))],
)
def test_a_match_win_share_is_over_the_rounds_that_were_played(opponent, share):
    assert working("omw", ["+2", opponent]).value == share


def test_omw_is_the_mean_of_the_floored_shares():
    omw = working("omw", ["+2 +3 +4 +5 +6 +7 +8 +9", *OPPONENTS])
    assert omw.formula == "(0.5 + 0.875 + 0.33 + 0.4762 + 0.75 + 0.6667 + 0.5417 + 0.7917) / 8"
    assert figure(omw.value) == "0.6164"
    assert {term.opponent: term.note for term in omw.terms if term.note} == {4: "raised to the floor of 0.33"}


def test_a_bye_is_no_opponent():
    omw = working("omw", ["BYE +3 +4 +5 +6 +7 +8 +9", *OPPONENTS])
    assert (figure(omw.value), omw.terms[0].opponent, omw.terms[0].counted) == ("0.633", 0, False)


@pytest.mark.parametrize(
    ("own", "share"),
    [
        ("+2:2-1-0 -2:1-2-0 =2:1-1-1", Fraction(13, 27)),
        ("BYE -2:0-1-0", Fraction(2, 3)),
        ("+R -2:0-1-0", Fraction(2, 3)),
        ("=R -R -- +2:2-1-0", Fraction(2, 3)),
        ("+F2 -2:1-2-0", Fraction(3, 5)),
        ("-F2 +2:2-1-0", Fraction(2, 5)),
        ("-F2:1-1-0", Fraction(1, 2)),
        ("+2 -2 =2", Fraction(4, 9)),
        ("-2:0-2-0", FLOOR),
        ("--", 0),
    ],
)
def test_gw_counts_games_whatever_the_points(own, share):
    for points in (MAGIC, CHESS):
        assert working("gw", [own, ""], points).value == share
        assert working("ogw", ["+2", own], points).value == max(share, FLOOR)


def test_the_formula_shows_the_floor():
    assert working("gw", ["-2:1-2-0 -2:0-2-0", ""]).formula == "the higher of (1 + 0) / 5 and 0.33"


@pytest.mark.parametrize(
    ("points", "opponent", "share"),
    [
        ((2, 1, 0), "+1 =1 -1", Fraction(1, 2)),
        ((3, 2, 1), "+1 =1 -1", Fraction(1, 2)),
        ((3, 2, 1), "+1 +1 -F1", Fraction(2, 3) - Fraction(1, 6)),
        ((3, 1, 0), "+1 =R -R", Fraction(2, 3)),
        ((1, 1, 1), "+1", FLOOR),
    ],
)
def test_a_share_runs_from_all_lost_to_all_won(points, opponent, share):
    assert working("omw", ["+2", opponent], Points(*map(Fraction, points))).value == share


def test_each_opponent_in_a_pod_counts_once_for_each_meeting():
    omw = working("omw", ["-2,3 -2,4", "+1,3 +1,4", "-1,2 BYE", "-- -1,2"])
    assert omw.formula == "(1 + 0.5 + 1 + 0.33) / 4"


def test_a_table_that_is_still_out_is_no_loss():
    assert working("omw", ["-2 BYE", "+1 ..."]).value == 1


def test_with_no_opponent_the_mean_is_0():
    omw = working("omw", ["BYE"])
    assert (omw.formula, omw.value) == ("0", 0)
