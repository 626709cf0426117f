"""Excel workbooks, wherever a table is read."""

import csv
import io
import subprocess
import sys
import zipfile

import pytest
from openpyxl import Workbook

from match_domain.engine.errors import MatchError
from match_domain.games import all_games, find_game
from match_domain.match.envelopes import unwrap
from matchctl.files.board_file import read_board
from matchctl.files.card_sets import Format, card_set_text, read_card_set
from matchctl.files.decks import read_deck
from matchctl.files.pairings import read_pairings

ROUND = [["Table", "White", "Result", "Black"], [1, "King, Ada", None, 'Bo "Ace"\nLee'], [2.0, "Łucja", 0.5, "BYE"]]
READ = [(("King, Ada", 'Bo "Ace" Lee'), {"table": "1"}, 1), (("Łucja",), {"table": "2"}, 0.5)]
SHEET = "xl/worksheets/sheet1.xml"


def workbook(rows):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    return book


@pytest.fixture
def save(tmp_path):
    def save(book, change=lambda xml: xml, method=zipfile.ZIP_DEFLATED):
        """`change` rewrites the first sheet's XML, as another program would have saved it."""
        book.save(whole := io.BytesIO())
        with zipfile.ZipFile(whole) as source, zipfile.ZipFile(path := tmp_path / "book.xlsx", "w", method) as copy:
            for name in source.namelist():
                copy.writestr(name, change(source.read(name).decode()) if name == SHEET else source.read(name))
        return path

    return save


def pairings(path):
    return [(one.players, one.labels, one.points) for one in read_pairings(path).pairings]


def test_numbers_and_text_read_as_they_show(save):
    assert pairings(save(workbook(ROUND))) == READ


def test_a_sheet_that_states_too_small_a_size_is_read_whole(save):
    assert pairings(save(workbook(ROUND), lambda xml: xml.replace('ref="A1:D3"', 'ref="A1:D2"'))) == READ


def test_a_problem_has_the_cells_own_row_and_column(save):
    with pytest.raises(MatchError, match="line 4, column 3: #N/A is a formula that failed"):
        pairings(save(workbook([[], [None, "White", "Black"], [], [None, "Ada", "#N/A"]])))


def test_a_formula_gives_its_saved_value_and_without_one_makes_no_bye(save):
    book = workbook([["White", "Black"], ["Ada", "Bo"], ["Cy", "=Z9"]])
    with pytest.raises(
        MatchError, match="line 3, column 2: This formula in the sheet 'Sheet' was saved without its value"
    ):
        pairings(save(book))
    for value, players in (("Di", ("Cy", "Di")), ("", ("Cy",))):
        saved = f' t="str"><f>Z9</f><v>{value}</v>'
        assert pairings(save(book, lambda xml, saved=saved: xml.replace("><f>Z9</f><v />", saved)))[1][0] == players


def test_of_several_sheets_the_only_visible_one_with_a_header_is_read(save):
    book = workbook(ROUND)
    book.create_sheet("Read me", 0).append(["Doors open", "at ten"])
    book.create_sheet("Round 2").append(["White", "Black"])
    with pytest.raises(MatchError, match=r"2 sheets that could be meant: 'Sheet', 'Round 2'\. Hide all but"):
        pairings(save(book))
    book["Round 2"].sheet_state = "hidden"
    assert pairings(save(book)) == READ


def rows(xml):
    return lambda sheet: sheet.replace("</sheetData>", xml + "</sheetData>")


HOSTILE = {
    "packed small": (lambda xml: xml + " " * 10_000_000, "over the limit of 10 MB"),
    "wide empty rows": (rows("".join(f'<row r="{n}"><c r="XFD{n}"/></row>' for n in range(5, 200))), "2,000,000 cells"),
    "a far row": (rows('<row r="900000"><c r="A900000"><v>1</v></c></row>'), "below row 20,000"),
    "a far column": (rows('<row r="5"><c r="ZZ5"><v>1</v></c></row>'), "line 5, column 702: .* at most 200 columns"),
    "long text": (rows(f'<row r="5"><c r="A5" t="str"><v>{"a" * 1_000_001}</v></c></row>'), "too much text"),
    "entities": (lambda xml: '<!DOCTYPE a [<!ENTITY b "c">]>' + xml, "damaged Excel workbook"),
    "cut short": (lambda xml: xml[:-100], "damaged Excel workbook"),
}


@pytest.mark.parametrize(("change", "told"), HOSTILE.values(), ids=HOSTILE)
def test_a_huge_or_damaged_workbook_is_refused(save, change, told):
    with pytest.raises(MatchError, match=told):
        pairings(save(workbook(ROUND), change))


def test_a_packing_that_has_no_bound_is_refused(save):
    with pytest.raises(MatchError, match="damaged Excel workbook"):
        pairings(save(workbook(ROUND), method=zipfile.ZIP_BZIP2))


@pytest.mark.parametrize(
    ("start", "named"),
    [
        (b"\xd0\xcf\x11\xe0", r"\(.xls, .doc\)"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "with a password"),
        (b"PK\x03\x04 xl/worksheets/sheet1.bin xl/workbook.bin", r"\(.xlsb\)"),
        (b"\xef\xbb\xbf\r\n<html><table>", r"\(.html\)"),
        (b'<?xml version="1.0"?><Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet">', r".fods\)"),
    ],
)
def test_another_kind_of_workbook_is_named(tmp_path, start, named):
    (path := tmp_path / "book.xlsx").write_bytes(start)
    with pytest.raises(MatchError, match=rf"{named}\. Open it, save a copy as CSV"):
        pairings(path)


def test_a_card_set_a_deck_and_a_board_can_be_workbooks(save):
    spec = find_game("cosplay-battle")
    house = spec.materials.house()
    table = csv.reader(io.StringIO(card_set_text(spec, house, Format.CSV).removeprefix("\ufeff")))
    numbered = [[int(text) if text.isdigit() else text for text in row] for row in table]
    assert unwrap(read_card_set(save(workbook(numbered)), spec)).cards == house.cards
    deck = read_deck(save(workbook([["Qty", "Card"], [36, "Power Attack"], [4, "Neon Moth"]])), spec, house)
    assert {line.card: line.count for line in deck.cards} == {"Power Attack": 36, "Neon Moth": 4}
    spec = next(spec for spec in all_games() if spec.materials and not spec.materials.card_text)
    board = spec.materials.house()
    assert unwrap(read_board(save(workbook(map(list, board.rows))), spec)).rows == board.rows


def test_the_library_is_loaded_only_for_a_workbook(tmp_path):
    (path := tmp_path / "round.csv").write_text("Ada,Cy\n")
    program = (
        "import pathlib, sys; from matchctl.files.pairings import read_pairings;"
        " read_pairings(pathlib.Path(sys.argv[1])); print('openpyxl' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program, path], text=True).strip() == "False"
