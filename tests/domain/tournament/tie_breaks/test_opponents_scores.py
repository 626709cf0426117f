"""Buchholz and Sonneborn-Berger, where the tests against gacrux do not reach."""

from fractions import Fraction

import pytest

from tests.domain.tournament.tie_breaks.crosstables import CHESS, MAGIC, crosstable, explain

NAMES = ["buchholz", "buchholz-cut1", "sonneborn-berger"]
# The Swiss of Mario Held's "Exercises in Tie-Breaking" (FIDE Technical Commission, 2024).
EXERCISE = [
    *("+9 =13 =2 +15 =4", "+10 +7 =1 +16 =3", "=11 +6 +8 =4 =2", "+12 =R +13 =3 =1"),
    *("-13 -15 +11 =7 +10", "-14 -3 BYE +10 +8", "+15 -2 -16 =5 -11", "=16 +14 -3 +13 -6"),
    *("-1 -10 =R -F11 BYE", "-2 +9 -15 -6 -5", "=3 -16 -5 +F9 +7", "-4 BYE +F14 -- --"),
    *("+5 =1 -4 -8 -14", "+6 -8 -F12 -- +13", "-7 +5 +10 -1 -16", "=8 +11 +7 -2 +15"),
]


def workings(rows, number=1, points=MAGIC):
    return explain(number, crosstable(rows, points), points, NAMES, len(rows[0].split()))


@pytest.mark.parametrize(
    ("number", "figures"),
    [
        # As the paper has them.
        (1, "12.5 11 8"),
        (9, "9 7.5 2.25"),
        (12, "11.5 9.5 4"),
        (14, "11 9 4.5"),
        # The edition of 2026 caps the stand-in, which changes these. They are from gacrux 1.11.65.
        (4, "14 11.5 9.25"),
        (6, "11.5 10.5 6"),
        (11, "12.5 11 4.75"),
    ],
)
def test_the_figures_of_fides_exercise(number, figures):
    assert [one.value for one in workings(EXERCISE, number, CHESS)] == list(map(Fraction, figures.split()))


def test_the_working_says_why_a_term_is_not_an_opponents_points():
    buchholz, cut, sonneborn_berger = workings(EXERCISE, 4, CHESS)
    assert buchholz.formula == "3 + 2.5 + 1.5 + 3.5 + 3.5"
    assert buchholz.terms[0].note == "has 2, and each round missed at the end counts as a draw"
    assert [term.note for term in cut.terms if not term.counted] == [
        "a stand-in for the requested bye: a draw in every round; cut as the lowest round that the player gave up"
    ]
    assert sonneborn_berger.terms[3].note == "3.5 x 0.5 scored"


def test_a_pod_gives_the_mean_of_its_opponents_and_is_cut_whole():
    rows = ["+2,3,4 =5,6", "-1,3,4 +3,4", "-1,2,4 -2,4", "-1,2,3 -2,3", "+6 =1,6", "-5 =1,5"]
    buchholz, cut, sonneborn_berger = workings(rows)
    assert (buchholz.formula, buchholz.terms[0].note) == ("1 + 0 + 0 + 2 + 0.5", "3 / 3 opponents")
    assert [term.counted for term in cut.terms] == [False, False, False, True, True]
    assert (buchholz.value, cut.value, sonneborn_berger.value) == (3.5, 2.5, 5.5)


@pytest.mark.parametrize(("last", "counted"), [("...", 3), ("--", 5), ("-F3", 4), ("-3", 3)])
def test_an_opponent_whose_table_is_still_out_has_not_left(last, counted):
    assert workings(["-2 BYE BYE", f"+1 -- {last}", ""])[0].terms[0].value == counted
