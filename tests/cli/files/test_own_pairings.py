"""A tournament's round from the organiser's own sheet."""

from pathlib import Path

import pytest

from match_domain.engine.errors import MatchError
from match_domain.tournament.plan import DRAW, LOSS, WIN
from matchctl.files.own_pairings import read_own_pairings
from matchctl.files.pairings import read_pairings
from matchctl.files.problems import Upload

ROUNDS = "Round,Player 1,Player 2\n1,Ada,Bo\n2,Bo,Ada"


def read(text, seats=2, **options):
    return read_own_pairings(Upload("round.csv", text.encode()), seats, **options)


def tables(own):
    return [one.players for one in own.tables]


def test_tables_come_in_the_order_of_their_numbers_and_players_in_that_of_their_seats():
    own = read("Table,Player 2,Player 1\n2,Alex (3),Alex (7)\n1,4,12")
    assert (tables(own), own.tables[0].place, own.notices) == ([("12", "4"), ("Alex (7)", "Alex (3)")], "line 3", [])


def test_a_bye_scores_as_a_win_a_draw_or_a_loss():
    own = read("White,Black\nAda,Bo\nCy,BYE\nDi,Half-point bye\nEd,Zero-point bye\nFlo,not paired")
    assert [(one.player, one.outcome) for one in own.byes] == [("Cy", WIN), ("Di", DRAW), ("Ed", LOSS)]
    assert own.not_paired == ["Flo"]


def test_a_pod_may_be_short():
    assert tables(read("P1,P2,P3,P4\nAda,Bo,Cy,Di\nEd,Flo,Gus,", seats=4)) == [
        ("Ada", "Bo", "Cy", "Di"),
        ("Ed", "Flo", "Gus"),
    ]


def test_a_workbook_gives_the_same_from_its_path_and_its_bytes():
    path = Path(__file__).with_name("samples") / "pairings.xlsx"
    own = read_own_pairings(path, 2)
    assert own == read_own_pairings(Upload(path.name, path.read_bytes()), 2)
    assert tables(own) == [one.players for one in read_pairings(path).pairings if not one.bye]


@pytest.mark.parametrize(
    ("text", "notice"),
    [
        (ROUNDS, "Only round 2 is used"),
        ("Round,Player 1,Player 2\n1,Bo,Ada", "says round 1, and is used for round 2"),
        ("Table,Player 1,Player 2\n5,Bo,Ada", "numbered from 1"),
    ],
)
def test_what_differs_from_the_sheet_is_said(text, notice):
    own = read(text, round=2)
    assert tables(own) == [("Bo", "Ada")]
    assert notice in own.notices[0]


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        (ROUNDS, "It has 2 rounds, and none is round 3"),
        ("Ada,Di,Cy", "line 1: This table has 3 players, and the tournament's have 2 seats"),
        ("Group,Player 1,Player 2\nA,Ada,Bo\nB,Cy,ada", "line 3: 'ada' is already paired, on line 2"),
    ],
)
def test_a_sheet_that_is_not_one_round_is_refused(text, sentence):
    with pytest.raises(MatchError, match=sentence):
        read(text, round=3)
