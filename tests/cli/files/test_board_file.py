"""Board files, typed or saved from a spreadsheet."""

from string import ascii_lowercase

import pytest

from match_domain.engine.errors import MatchError
from match_domain.games import all_games, find_game
from match_domain.match.envelopes import unwrap
from matchctl.files.board_file import read_board
from matchctl.files.materials import takes_cards
from tests.support.processes import matchctl

SPEC = find_game("royal-four-ces")
ROWS = list(SPEC.materials.house().rows)


def drawn(separator, rows=ROWS, plain="."):
    return "".join(separator.join(plain if cell == "." else cell for cell in row) + "\n" for row in rows)


def labelled(separator, plain="."):
    numbered = [[str(len(ROWS) - index), *row] for index, row in enumerate(ROWS)]
    return drawn(separator, [["", *ascii_lowercase[:12]], *numbered], plain)


@pytest.fixture
def read(tmp_path):
    def read(saved):
        path = tmp_path / "board.txt"
        path.write_bytes(saved.encode() if isinstance(saved, str) else saved)
        return list(unwrap(read_board(path, SPEC)).rows)

    return read


SAVED = {
    "spaces": drawn(" "),
    "no separators": drawn(""),
    "capitals in UTF-16": drawn(" ").upper().replace("\n", "\r\n").encode("utf-16"),
    "double spaced": drawn("\xa0 ").replace("\n", " \n\n"),
    "ellipses": drawn("").replace("...", "…"),
    "commas": drawn(","),
    "padded commas": ",,,\n" + drawn(",,").replace("\n", ",\n,,,\n"),
    "empty cells": drawn(",", plain=""),
    "empty cells and tabs": drawn("\t", plain=""),
    "empty cells and decimals": drawn(";", plain="").replace("4", "4,0"),
    "some cells empty": drawn(",", plain="").replace(",", ".,", 1),
    "title and legend": "Spring Open, map 2\n\n" + drawn(" ") + "\nm = mark, # = gap\n",
    "comment": "# My board\n" + drawn(""),
    "title in a sheet with a margin": ",Spring Open,,\n,,,\n" + drawn(",", [["", *row] for row in ROWS], ""),
    "labels": labelled(" "),
    "labels in a sheet": labelled(",", ""),
    "numbered columns below": drawn(" ") + " ".join(map(str, range(1, 13))),
}


@pytest.mark.parametrize("saved", SAVED.values(), ids=SAVED)
def test_a_board_reads_the_same_however_it_was_drawn(read, saved):
    assert read(saved) == ROWS


def test_zones_down_the_edge_are_not_taken_for_row_numbers(read):
    side = ["1mmm", "2mmm", "3mmm", "4mmm"]
    assert read(drawn(" ", side + side[::-1])) == side + side[::-1]


def test_every_wrong_space_is_reported_with_its_place(read):
    rows = ["x" + ROWS[0][1:], ROWS[1][:-1], ROWS[2], "#.o" + ROWS[3][3:], *ROWS[4:]]
    with pytest.raises(MatchError) as refused:
        read("A title\n" + drawn(" ", rows))
    places = [line.partition(" is ")[0].partition(" has ")[0] for line in str(refused.value).splitlines()[1:]]
    assert places == ["line 2, column 1: a7", "line 3: Row 6", "line 5, column 3: c4"]


@pytest.mark.parametrize(
    ("saved", "told"),
    [
        (drawn(",", plain="").replace("," * 11, ""), "line 3: This empty line could be a row"),
        (drawn(",", plain="").replace("m", "mm", 1), "line 2, column 1: A cell holds one symbol"),
        (drawn(" ").replace("m", ".", 1), "has 11 Symbol Marks and needs 12"),
        ("Nothing but words\n", "no row of a board's symbols"),
        ("", "no row of a board's symbols"),
    ],
    ids=["blank line", "two symbols", "a mark short", "words", "empty"],
)
def test_an_unclear_or_unplayable_board_is_refused(read, saved, told):
    with pytest.raises(MatchError, match=told):
        read(saved)


def test_the_board_is_pinned_in_the_log(tmp_path):
    path = tmp_path / "board.csv"
    open_field = [row.replace("#", ".") for row in ROWS]
    path.write_text(drawn(",", open_field, ""))
    match = matchctl("simulate", SPEC.id, "--board", path, "--seed", 1, "--option", "max_turns=4", "--json").record
    path.unlink()
    assert ",".join(f'"{row}"' for row in open_field) in matchctl("export", match["id"]).out.replace(" ", "")
    matchctl("audit", match["id"])


@pytest.mark.parametrize("spec", all_games(), ids=lambda spec: spec.id)
def test_a_file_of_the_wrong_kind_for_the_game_is_refused_with_the_right_flag(spec):
    if spec.materials is None:
        wrong, told = ["--board", "--cards"], "takes no board and no card set"
    else:
        wrong, told = (["--board"], "with --cards FILE") if takes_cards(spec) else (["--cards"], "with --board FILE")
    for flag in wrong:
        assert told in matchctl("new", spec.id, flag, "mine.csv", code=2).err
    assert told in matchctl("new", spec.id, "--board", "a.csv", "--cards", "b.csv", code=2).err
