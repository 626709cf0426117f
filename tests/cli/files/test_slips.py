"""A round's results from a sheet, and the scores in it."""

import io
from datetime import datetime, time

import pytest
from openpyxl import Workbook

from match_domain.engine.errors import MatchError
from matchctl.files.problems import Upload
from matchctl.files.scores import parse_score
from matchctl.files.slips import read_slips


def read(text):
    return read_slips(Upload("slips.csv", text.encode()))


def results(slips):
    return [(one.table, one.winner, one.score, one.forfeit) for one in slips.rows]


def test_a_filled_in_sheet_of_pairings_gives_its_results(tmp_path):
    (path := tmp_path / "slips.csv").write_text(
        "Round 2\n\nTable #;Player 1;Player 2;WINNER (or draw);Score;Forfeit?\n"
        "1;King, Ada;Bo;King, Ada;2-1;\n2;Cy;Di;Draw;1-1-1;no\n3;Ed;Flo;;;\nTable 4;Gus;Hal;8.0;;x\n"
        "1;King, Ada;Bo;King, Ada;2:1;\n;Ivy;BYE;Ivy;;\n"
    )
    slips = read_slips(path)
    assert results(slips) == [(1, "King, Ada", (2, 1, 0), False), (2, "", (1, 1, 1), False), (4, "8", None, True)]
    assert (slips.rows[1].place, slips.notices) == ("line 5", ["Skipped, with no winner yet: table 3."])


@pytest.mark.parametrize("text", ["2-1", " 2 - 1 ", "2:1", "2\u20131", "2-1-0", "'2-1", "2 to 1"])
def test_a_score_is_read_as_it_is_typed(text):
    assert parse_score(text) == (2, 1, 0)


@pytest.mark.parametrize("text", ["", "2", "2-", "-2-1", "2-1-1-1", "two-one", "1-Feb", "2.5-1"])
def test_anything_else_is_no_score(text):
    with pytest.raises(MatchError, match=r"is not a score\. Give the winner's games"):
        parse_score(text)


@pytest.mark.parametrize(
    ("winner", "dates", "score"),
    [
        ("Ada", "1-Feb|02-Jan|02. Jan|01-févr|Feb 1|2/1/2026|01.02.26|2026-01-02|1/2", (2, 1, 0)),
        ("Ada", "Feb-00", (2, 0, 0)),
        ("Ada", "Jan-00|2000-01-01", (1, 0, 0)),
        ("Ada", "2/1/2001|2001-01-02|2002-01-01", (2, 1, 1)),
        ("draw", "1-Jan|2000-01-01", (1, 1, 0)),
        ("draw", "1/1/2001|01/01/01", (1, 1, 1)),
    ],
)
def test_a_date_that_only_one_score_gives_is_read_as_that(winner, dates, score):
    for date in dates.split("|"):
        slips = read(f"table,winner,score\n1,{winner},{date}")
        assert slips.rows[0].score == score, date
        assert parse_score(slips.notices[0].split()[-1].rstrip(".")) == score


@pytest.mark.parametrize("row", ["Ada,2000-02-01,", "Ada,46054,", "draw,1-Feb,", "Ada,1-Feb,yes"])
def test_any_other_date_is_refused_with_how_to_type_a_score(row):
    with pytest.raises(MatchError, match=r"line 2, column 3: A spreadsheet made a date.*after an apostrophe"):
        read(f"table,winner,score,forfeit\n1,{row}")


def test_a_workbooks_dates_times_and_ticks():
    book = Workbook()
    for row in [
        ["Table", "Winner", "Score", "Forfeit"],
        [1, "Ada", datetime(2026, 2, 1), False],
        [2, 7, time(2, 0), True],
    ]:
        book.active.append(row)
    book.save(saved := io.BytesIO())
    slips = read_slips(Upload("slips.xlsx", saved.getvalue()))
    assert results(slips) == [(1, "Ada", (2, 1, 0), False), (2, "7", (2, 0, 0), True)]


@pytest.mark.parametrize(
    ("rows", "sentence"),
    [
        ("", "It has no results"),
        ("one,Ada,,", "line 2, column 1: This result needs its table's number"),
        ("1,Ada,,\n1,Bo,,", "line 3: Table 1 has another result on line 2"),
        ("1,Ada,1-2,", "has the winner behind"),
        ("1,Ada,won,", "'won' is not a score"),
        ("1,Ada,,Bo", "'Bo' does not say whether it is a forfeit"),
        ("1,King, Ada,2-1,no", "more cells than the header"),
    ],
)
def test_a_bad_row_is_refused_in_a_sentence(rows, sentence):
    with pytest.raises(MatchError, match=sentence):
        read(f"table,winner,score,forfeit\n{rows}")


@pytest.mark.parametrize(
    ("header", "sentence"),
    [("table,result", "the columns Table and Winner"), ("table,winner,Winner", "already gives the winner")],
)
def test_a_bad_header_is_refused_in_a_sentence(header, sentence):
    with pytest.raises(MatchError, match=sentence):
        read(f"{header}\n1,Ada")
