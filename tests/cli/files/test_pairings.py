"""Pairings as organisers save them."""

import pytest

from match_domain.engine.errors import MatchError
from matchctl.files.pairings import Pairing, read_pairings

ROUND = [(("Ada", "Zoë"), {"table": "1"}), (("Cy", "Di"), {"table": "2"})]


@pytest.fixture
def read(tmp_path):
    def read(saved, *label_columns):
        path = tmp_path / "pairings.csv"
        path.write_text(saved, encoding="utf-8")
        return read_pairings(path, label_columns).pairings

    return read


def plain(pairings):
    return [(pairing.players, pairing.labels) for pairing in pairings]


@pytest.mark.parametrize(
    "saved",
    [
        "Table,Player 1,Player 2\n1,Ada,Zoë\n2,Cy,Di\n",
        "PLAYER B;table no.;Player A\nZoë;1,0;Ada\nDi;2,0;Cy\n",
        "Board\tBlack\tWhite\n1\tZoë\tAda\n2\tDi\tCy\n",
        "No.,Home,,Away,Result,Notes\n1,Ada,vs,Zoë,2-1,late\n2,Cy,vs,Di,\n",
        "#,Seat 1,vs,Seat 2\nTable 1,Ada,vs,Zoë\nTable 2,Cy,vs,Di\n",
        "Table,Player,Player\n1,Ada,Zoë\n2,Cy,Di\n3,,\n",
        "Table,First player,Player 2 name\n1,Ada,Zoë\n2,Cy,Di\n",
        "Bo.,No.,White,Rtg,Pts.,Result,Pts.,Black,Rtg,No.\n1,4,Ada,1900,1,,1,Zoë,1850,7\n2,1,Cy,1700,0,,0,Di,1600,2\n",
        "Table,Player,Opponent\n1,Ada,Zoë\n2,Cy,Di\n2,Di,Cy\n1,Zoë,Ada\n",
        "Spring Open, round 3\n\nTable,Player 1,Player 2\n1,Ada,Zoë\n\n2,Cy,Di\n\nPrinted at noon\n",
        "Tisch,Weiss,Schwarz\n1,Ada,Zoë\n2,Cy,Di\n",
        "Nr.;Spieler 2;Spieler1\n1;Zoë;Ada\n2;Di;Cy\n",
        "Ech.;Pts;Blancs;Res.;Noirs;Pts\n1;2;Ada;1 - 0;Zoë;2\n2;1;Cy;;Di;1\n",
        "Mesa,Negras,Blancas\n1,Zoë,Ada\n2,Di,Cy\n",
        "Tavolo;Giocatore A;Giocatore B\n1;Ada;Zoë\n2;Cy;Di\n",
        "Bord;Wit;Zwart;Uitslag\n1;Ada;Zoë\n2;Cy;Di\n",
        "Stół;Białe;Czarne\n1;Ada;Zoë\n2;Cy;Di\n",
        "Стол;Белые;Черные\n1;Ada;Zoë\n2;Cy;Di\n",
        "Table,Name,Team,Name,Team\n1,Ada,Rooks,Zoë,Pawns\n2,Cy,Rooks,Di,Pawns\n",
        "Bo.,,Name,,Name\n1,WGM,Ada *),,Zoë\n2,,Cy,II,Di\nChess-Tournament-Results-Server: Chess-Results\n",
        "White,Black,,Board\nAda,Zoë,GM,1\nCy,Di,,2\n",
        "Table,P1,P2\n1,Ada (3 pts),Zoë (1 Point)\n2,Cy (0 Points),Di\n",
        "Table,P1,P2\n1,Ada (2-0-1),Zoë (2/1/0 (6) - MA)\n2,Cy (1850 2.0),Di (0-3)\n",
        "1,Ada,Zoë\n2,Cy,Di\n",
        "Spring Open\n1;Ada;1-0;Zoë\n2;Cy;½-½;Di\n",
    ],
)
def test_the_usual_layouts_give_the_same_round(read, saved):
    assert plain(read(saved)) == ROUND


@pytest.mark.parametrize("saved", ["Ada,Zoë\nCy,Di\nEve\n", "Round 1\nAda vs Zoë\nCy vs. Di\nEve vs BYE\n"])
def test_names_alone_are_enough(read, saved):
    assert plain(read(saved)) == [(("Ada", "Zoë"), {}), (("Cy", "Di"), {}), (("Eve",), {})]


def test_bo_is_a_player_unless_boards_are_numbered_below(read):
    assert [one.players for one in read("Ada, Bo\nCy, Di\nEd, bye")] == [("Ada", "Bo"), ("Cy", "Di"), ("Ed",)]
    assert plain(read("Bo,Ada\n")) == [(("Bo", "Ada"), {})]
    with pytest.raises(MatchError, match="does not name two columns of players"):
        read("Bo,Heim,Gegenseite\n1,Ada,Cy\n")


def test_commas_in_names_do_not_make_a_semicolon_sheet_wider(read):
    assert read("King, Ada;Roy, Zoë\nLee, Cy;Orr, Di\n")[0].players == ("King, Ada", "Roy, Zoë")


@pytest.mark.parametrize("row", ["Eve,BYE", "Eve,(bye)", "Eve,** Bye **", "Eve,-", "Eve,", "Eve", "bye,Eve"])
def test_a_bye_has_one_player(read, row):
    game, bye = read(f"White,Black\nAda,Bye Bye Birdie\n{row}\n")
    assert (game.bye, bye) == (False, Pairing(("Eve",), {}, True, 3))


def test_tables_of_up_to_four_may_have_empty_seats(read):
    pairings = read("Pod,P1,P2,P3,P4\n1,Ada,Bo,Cy,Di\n2,Eve,Fay,-,Gus\n")
    assert [(one.players, one.bye) for one in pairings] == [
        (("Ada", "Bo", "Cy", "Di"), False),
        (("Eve", "Fay", "Gus"), False),
    ]


def test_a_column_that_is_asked_for_is_a_label_and_merged_cells_carry_down(read):
    saved = "Tournament,Rd,Table,Player 1,Player 2,Judge\nOpen,1.0,1,Ada,Bo,Max\n,,2,Cy,Di,\n,Round 2,1,Ada,Cy,\n"
    assert [pairing.labels for pairing in read(saved, "JUDGE")] == [
        {"event": "Open", "round": "1", "table": "1", "judge": "Max"},
        {"event": "Open", "round": "1", "table": "2"},
        {"event": "Open", "round": "2", "table": "1"},
    ]


def test_no_other_column_becomes_a_label(tmp_path):
    path = tmp_path / "pairings.csv"
    path.write_text("Pool,Table,White,Phone,Black,Phone,Email,Bye,Notes\nA,1,Ada,555,Bo,556,a@example.org,yes,ill\n")
    sheet = read_pairings(path)
    assert plain(sheet.pairings) == [(("Ada", "Bo"), {"pool": "A", "table": "1"})]
    assert sheet.left_out == ["Phone", "Email", "Bye"]


@pytest.mark.parametrize(
    ("saved", "told"),
    [
        ("White,Black,Room\nAda,Bo,1\n", "headed 'Judge', and there are 0. Columns beside the players: 'Room'"),
        ("White,Judge,Black,Judge\nAda,Max,Bo,Kim\n", "there are 2"),
        ("Ada,Bo\n", "there is no header"),
    ],
)
def test_a_label_column_must_be_there_once(read, saved, told):
    with pytest.raises(MatchError, match=told):
        read(saved, "Judge")


def test_headings_between_rounds_are_not_players(read):
    pairings = read("Round 1\nWhite,Black\nAda,Bo\n\nRound 2\nWhite,Black\nBo,Ada\n")
    assert plain(pairings) == [(("Ada", "Bo"), {"round": "1"}), (("Bo", "Ada"), {"round": "2"})]


def test_every_problem_is_reported_at_once_with_its_place(read):
    with pytest.raises(MatchError) as refused:
        read(f"Table,Player 1,Player 2\n1,Ada,Bo\n1,Cy,ADA\n3,Di,Di\n4,#N/A,{'x' * 101}\n5,King, Eve,Fay\n")
    told = str(refused.value).splitlines()[1:]
    expected = [
        "line 3, column 1: Table '1' is already taken, on line 2.",
        "line 3, column 3: 'ADA' is already paired, on line 2.",
        "line 4, column 3: 'Di' is already paired, on line 4.",
        "line 5, column 2: #N/A is a formula that failed.",
        "line 5, column 3: A player's name must have 1 to 100 characters",
        "line 6, column 4: 'Fay' is in a column with no heading.",
    ]
    assert [line[: len(start)] for line, start in zip(told, expected, strict=True)] == expected


@pytest.mark.parametrize(
    ("saved", "told"),
    [
        ("Table,Player 1,Player 2\n", "pairs no players"),
        ("White,Black\n,Ada\n,Bo\n", "pairs no players"),
        ("Round,White,Black\n,Ada,Bo\n1,Cy,Di\n", "line 2: This pairing has no round"),
        ("White,Black\nO'Neil,Bo\nCy,O\u2019Neil\n", "already paired"),
        ("Ada,ada@example.org,Cy,cy@example.org\n", "email address would be published"),
        ("Ada\nBo\n", "No row has two players"),
        ("1,1,Ada,Bo\n1,2,Cy,Di\n", "not clear which columns"),
        ("Meza,Nyeupe,Nyeusi\n1,Ada,Bo\n", "'Meza' is not a table's number"),
        ("Mchezaji 1,Mchezaji 2\nAda,Bo\n", "does not name two columns"),
        ("Hunter,Prey\nAda King,Bo Lee\nCy Orr,Di Roy\n", "'Hunter' and 'Prey' could be players, or headings"),
        ("Name,Team\nAda,Rooks\nBo,Knights\n", "a list of players"),
        ("First name,Last name\nAda,King\nBo,Lee\n", "a list of players"),
        ("Spieler;Mannschaft\nAda;Türme\nBo;Springer\n", "a list of players"),
        ("Nom;Prénom\nKing;Ada\nLee;Bo\n", "a list of players"),
        ("Entrant,Deck\nAda,Burn\nBo,Elves\n", "a list of players"),
        ("Table,,White,Black\n1,late,Ada,Bo\n", "'late' is in a column with no heading"),
        ("Player,Rival\nAda,Bo\n", "does not name two columns"),
        ("Eve\nAda,Bo\n", "could be a title or a player with a bye"),
        ("Player 1,Player 2,Playr 3\nAda,Bo,Cy\n", "Did you mean 'Player 3'"),
        ("Player 1,Player 3\nAda,Bo\n", "leaves out seat 2"),
        ("P1,P2,P3,P4,P5\nAda,Bo,Cy,Di,Eve\n", "2 to 4 columns of players, not 5"),
        ("White,Black\nAda,Bo\nCy;Di\n", "looks like two players"),
        ("Table,White,Black\n1,Ada,Bo\n2;Cy;Di\n", "line 3: This row has no player"),
        ("Player,Opponent\nAda,Bo\nBo,Ada\nCy,Di\n", "'Bo' is already paired"),
    ],
)
def test_an_unclear_sheet_is_not_guessed_at(read, saved, told):
    with pytest.raises(MatchError, match=told):
        read(saved)


@pytest.mark.parametrize(
    "rows",
    [
        [("Weiss", "Meier"), ("Ada", "Bo")],
        [("Ada", "Eve"), ("Weiss", "Schwarz"), ("Cy", "Di")],
        [("Chess Club", "Old School"), ("Ada", "Bo")],
        [("Sam (1850)", "Sam (1-2)"), ("Sam (Jr)", "Bo")],
    ],
)
def test_names_that_look_like_headings_or_scores_stay_names(read, rows):
    assert [one.players for one in read("\n".join(map(",".join, rows)))] == rows


def test_rounds_are_told_apart_in_other_languages(read):
    expected = [(("Ada", "Bo"), {"round": "1"}), (("Bo", "Ada"), {"round": "2"})]
    assert plain(read("Ronde;Blancs;Noirs\n1;Ada;Bo\n2;Bo;Ada\n")) == expected
    assert plain(read("1. Runde\nWeiß;Schwarz\nAda;Bo\nRunde 2\nBo;Ada\n")) == expected


def test_a_sheet_keeps_the_labels_and_cells_by_which_its_matches_are_known_again(read):
    (pairing,) = read("Runde,Tisch,Player 1,Player 2\n1,4,Ada (3 Points),Bo (0 Points)\n")
    assert (pairing.labels, pairing.written) == ({}, ("Ada (3 Points)", "Bo (0 Points)"))


def test_the_limit_is_2000_rows(read):
    sheet = "Table,White,Black\n" + "".join(f"{table},w{table},b{table}\n" for table in range(1, 2001))
    assert len(read(sheet)) == 2000
    with pytest.raises(MatchError, match="limit of 2,000 rows"):
        read(sheet + "2001,Ada,Bo\n")
