"""The one reader of tables, and the writer that it reads back."""

import csv
import io
import zipfile
from random import Random

import pytest

from match_domain.engine.errors import MatchError
from matchctl.files.problems import Cell, Problems
from matchctl.files.tables import csv_text, filled_rows, find_table, keyword, read_table_text, whole_number

CLEAN = 'name,cost\nZoë,3\n"Lee, ""Ace"" Jo",4\n'
CELLS = [["Zoë", "3"], ['Lee, "Ace" Jo', "4"]]


def is_heading(text):
    return keyword(text) in ("name", "cost")


@pytest.fixture
def read(tmp_path):
    def read(saved, name="table.csv"):
        path = tmp_path / name
        path.write_bytes(saved.encode() if isinstance(saved, str) else saved)
        problems = Problems(path, "a table")
        rows = filled_rows(read_table_text(problems), problems, is_heading, 100)
        problems.refuse()
        return find_table(rows, lambda row: sum(is_heading(cell.text) for cell in row.cells) == 2)

    return read


SAVED = {
    "clean": CLEAN,
    "no last line break": CLEAN.rstrip(),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    **{code: CLEAN.encode(code) for code in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")},
    "semicolons": 'name;cost\nZoë;3\nLee, "Ace" Jo;4\n',
    "tabs": 'name\tcost\nZoë\t3\nLee, "Ace" Jo\t4\n',
    "sep line": 'sep=;\nname;cost\nZoë;3\nLee, "Ace" Jo;4\n',
    "all quoted": '"NAME","Cost"\n"Zoë","3"\n"Lee, ""Ace"" Jo","4"\n',
    "spaces": ' name\xa0, cost\n\u200bZoë ,\xa03\n\xa0"Lee,\xa0 ""Ace"" Jo" , 4\n',
    "empty rows and columns": ',,,,\n,name,,cost,\n\n,Zoë,,3,\n,,,,\n,"Lee, ""Ace"" Jo",,4,\n,,,,\n',
    "title": "Spring; summer; autumn\n\n" + CLEAN,
    "fenced": f"```csv\n{CLEAN}```\n",
    "header again": CLEAN.replace("3\n", "3\nName,Cost\n"),
    "decomposed accent": CLEAN.replace("ë", "e\u0308"),
    "text as a formula": CLEAN.replace(",3", ',="3"'),
}


@pytest.mark.parametrize("saved", SAVED.values(), ids=SAVED)
def test_a_table_reads_the_same_however_it_was_saved(read, saved):
    table = read(saved)
    assert [[cell.text for cell in row.cells] for row in table.body] == CELLS
    assert list(table.strays()) == []


def test_cells_know_their_place_past_a_sep_line_and_a_line_break_in_a_cell(read):
    body = read('sep=,\nTitle\n,name,cost\n,"Two\nlines",1\n\n,Bo,2\n').body
    assert [row.cells for row in body] == [
        [Cell("Two lines", 4, 2), Cell("1", 5, 3)],
        [Cell("Bo", 7, 2), Cell("2", 7, 3)],
    ]


def test_a_column_with_no_heading_is_a_stray_unless_it_numbers_the_rows(read):
    assert list(read(",name,cost\n0,Al,1\n1,Bo,2,extra\n").strays()) == [Cell("extra", 3, 4)]


def test_every_unclosed_quote_is_reported_and_swallows_no_row(read):
    with pytest.raises(MatchError, match=r"(?s)2 problems.*line 2, column 1: '\"Al'.*line 4, column 2"):
        read('name,cost\n"Al,1\nBo,2\nCy,"3\n')


def test_numbers_are_read_as_spreadsheets_save_them_and_never_guessed():
    assert {whole_number(text) for text in ("3", "3.0", "3,0", "3.00", "+3", "03", "3,00E+00", "'3")} == {3}
    assert whole_number("\N{MINUS SIGN}2") == -2
    assert {whole_number(text) for text in ("", "3.5", "3.5E+00", "1.000", "1,000", "three", "3 4", "9" * 5000)} == {
        None
    }


@pytest.mark.parametrize(
    ("member", "content", "named"),
    [("xl/workbook.xml", "", ".xlsx"), ("mimetype", "application/vnd.oasis.opendocument.spreadsheet", ".ods")],
)
def test_a_workbook_is_named_as_one_whatever_its_suffix(read, member, content, named):
    workbook = io.BytesIO()
    with zipfile.ZipFile(workbook, "w") as archive:
        archive.writestr(member, content)
    with pytest.raises(MatchError, match=rf"\({named}\)\. Open it, save a copy as CSV"):
        read(workbook.getvalue())


@pytest.mark.parametrize(
    ("saved", "told"),
    [(" \n,,\n", "is empty"), ("a,b\n" * 201, "100 rows"), ("a," * 201, "200 columns"), ("a" * 1_000_001, "1 MB")],
    ids=["empty", "rows", "columns", "bytes"],
)
def test_limits_are_stated(read, saved, told):
    with pytest.raises(MatchError, match=told):
        read(saved)


def test_written_text_never_starts_a_formula_and_reads_back_unchanged(read):
    rng = Random(1)
    names = ["=1+1", "+49", "-Ace-", "@bo", "'=x", "'Tis", '="7"', "a;=b"]
    names += ["".join(rng.choices("=+-@'\",;|aë1", k=rng.randint(1, 6))) for _ in range(150)]
    text = csv_text([("name", "cost"), *((name, -2) for name in names)])
    assert [(row[1].text, row[2].text) for row in read(text).body] == [(name, "-2") for name in names]
    opened = list(csv.reader(io.StringIO(text.removeprefix("\ufeff"))))[1:]
    assert {(name[0] in "=+-@", cost) for name, cost in opened} == {(False, "-2")}


def test_only_a_file_that_needs_the_mark_of_utf8_gets_it():
    assert csv_text([["Zoe", None, 1.5]]) == "Zoe,,1.5\r\n"
    assert csv_text([["Zoë"]]) == "\ufeffZoë\r\n"
