"""Rosters as people type them, and as spreadsheets and forms save them."""

import io
from datetime import datetime
from pathlib import Path

import pytest
from openpyxl import Workbook

from match_domain.engine.errors import MatchError
from matchctl.files.problems import Upload
from matchctl.files.roster import RosterRow, read_roster

SAMPLES = Path(__file__).with_name("samples")
BOTH = ["Ada King", "Bo Lee"]


def read(text):
    return read_roster(Upload("entries.csv", text.encode()))


def names(roster):
    return [one.name for one in roster.players]


@pytest.mark.parametrize(
    ("sample", "expected"),
    [
        ("google-forms.csv", "Imogen Strathy|Kit Vandersloe|León Marabel|Nyx O'Dallow|Orla Penwith, Jr."),
        ("first-last.csv", "Anselm Birchenall|Mary Jo Cawthray|Dag van der Elst|Effie Birchenall|Gaël Fontenoy-Hart"),
        ("one-per-line.txt", "Hattie Loveridge-Ames|Ivo Kestrane|Jun Takamori|Lucía Obregal|Magnus|Nell Quarrington"),
    ],
)
def test_a_sample_gives_its_names_and_nothing_else(sample, expected):
    roster = read_roster(SAMPLES / f"roster-{sample}")
    assert [(one.name, one.member_id, one.deck) for one in roster.players] == [
        (name, "", "") for name in expected.split("|")
    ]
    assert roster.notices == []


def test_namesakes_stay_two_players():
    roster = read_roster(SAMPLES / "roster-same-name.csv")
    assert [one.member_id for one in roster.players] == ["1041", "1187", "2203", "2310", "2458"]
    assert roster.notices == ["Line 4: 'Alex Thornbury' is also on line 2. They are two players."]
    assert names(read("Ada King\nAda King")) == ["Ada King"] * 2


@pytest.mark.parametrize(
    "text",
    [
        "Ada King\r\nBo Lee",
        "PLAYERS\nAda King\nBo Lee\nTotal: 2",
        "Winter Cup entries\n\n1. Ada King\n2. Bo Lee",
        "Players\n\nName\nAda King\nBo Lee",
        "Participants,\nFriday,\nClub,Name\nA,Ada King\nClub,Name\nB,Bo Lee",
        "- Ada King\n- Bo Lee",
        "Ada King <ada@example.org>\nBo Lee (bo@example.org)",
        "1,Ada King,ada@example.org,yes\n2,Bo Lee,+44 7700 900123,no",
        "3/2/2026 6:04:11 PM\tAda King\n3/2/2026 7:04:11 PM\tBo Lee",
        "Surname;Given name\nKing;Ada\nLee;Bo",
        "Name (Last),Name (First)\nKing,Ada\nLee,Bo",
        "Name;Vorname;Verein\nKing;Ada;A\nLee;Bo;B",
        "Nombre,Apellidos\nAda,King\nBo,Lee",
        "Nom et prénom,Club\nAda King,A\nBo Lee,B",
        "First name,Full name\nAda,Ada King\nBo,Bo Lee",
        "Username,Deck name,What's your name? (It is public)\nada@example.org,Red,Ada King\nbo@example.org,Blue,Bo Lee",
        "Team name|First and last name|Member\nA|Ada King|yes\nB|Bo Lee|no",
        "No,Nickname,Paid\n1,Ada King,TRUE\n2,Bo Lee,FALSE\n3,,FALSE",
        "ID,Completion time,Email,Name,Name2\n1,3/2/26,anonymous,,Ada King\n2,3/2/26,anonymous,,Bo Lee",
        "Order ID,Attendee name\n77,Ada King\n77,Bo Lee",
    ],
)
def test_an_ordinary_layout_gives_the_names(text):
    assert [(one.name, one.member_id) for one in read(text).players] == [(name, "") for name in BOTH]


@pytest.mark.parametrize("header", ["", "Name\n"])
def test_a_typed_comma_stays_in_the_name(header):
    roster = read(f"{header}King, Ada\nBo Lee, Jr.\nNick")
    assert (names(roster), len(roster.notices)) == (["King, Ada", "Bo Lee, Jr.", "Nick"], 1)


@pytest.mark.parametrize(
    ("text", "expected", "notice"),
    [
        ("Friday night\n\nAda King\nBo Lee", ["Friday night", *BOTH], "stands apart as a title does"),
        ("Cy\nPlayer\nAda King\nBo Lee", BOTH, "Left out above it: line 1"),
        ("Club,Name\nA,Ada King\nB,\nC,Bo Lee", BOTH, "Line 3 has no name"),
    ],
)
def test_a_line_in_doubt_is_pointed_out(text, expected, notice):
    roster = read(text)
    assert names(roster) == expected
    assert notice in roster.notices[0]


def test_a_workbook_is_read_from_its_bytes():
    book = Workbook()
    for row in [["Timestamp", "Player", "Membership #", "Deck"], [datetime(2026, 3, 2), "Łucja", 1041.0, "red.txt"]]:
        book.active.append(row)
    book.save(saved := io.BytesIO())
    assert read_roster(Upload("a.xlsx", saved.getvalue())).players == [RosterRow("Łucja", "1041", "red.txt", "line 2")]


def test_an_encoding_in_doubt_is_asked_for():
    upload = Upload("a.csv", "Name\nPaweł Dębski".encode("cp1250"))
    with pytest.raises(MatchError, match="--encoding cp1250"):
        read_roster(upload)
    assert names(read_roster(upload, "cp1250")) == ["Paweł Dębski"]


@pytest.mark.parametrize(
    ("written", "kept"), [("007", "007"), ("1041.0", "1041"), ("1.041E+03", "1041"), ("AB-12", "AB-12"), ("n/a", "")]
)
def test_an_id_is_kept_as_it_was_meant(written, kept):
    assert read(f"Name,Player ID\nAda,{written}").players[0].member_id == kept


@pytest.mark.parametrize(
    "private", ["ada@example.org", "+44 7700 900123", "(555) 010-0199", "07700 900123", "5550100199", "3/2/2026 18:04"]
)
def test_nothing_private_becomes_a_name_or_an_id(private):
    roster = read(f"Name,ID,Phone\nAda,{private},5550100199")
    assert roster.players[0].member_id == ""
    assert "the id is left out" in roster.notices[0]
    assert private not in repr(roster)
    for text in (private, f"Bo\nAda {private}", f"Name,Club\n{private},A", f"First name,Last name\nAda,{private}"):
        with pytest.raises(MatchError, match="Names are public, and this one holds"):
            read(text)


def test_a_person_who_sent_the_form_twice_is_one_player():
    roster = read(
        "Name,Email,ID,Deck\nAda,a@example.org,,old.txt\nBo,a@example.org,2,\nada,A@example.org,1,new.txt\n"
        "Bo,b@example.org,2,\nAda,c@example.org,,"
    )
    assert [(one.name, one.member_id, one.deck) for one in roster.players] == [
        ("Ada", "1", "new.txt"),
        ("Bo", "2", ""),
        ("Ada", "", ""),
    ]
    assert roster.notices[:2] == [
        "Line 4: 'ada' is also on line 2, with the same email address, and is entered once.",
        "Line 5: 'Bo' is also on line 3, with the same id, and is entered once.",
    ]


def test_only_a_files_name_is_a_deck():
    roster = read("Name,Decklist\nAda,decks/ada.dek\nBo,Mono Red\nCy,https://example.org/cy.txt")
    assert [one.deck for one in roster.players] == ["decks/ada.dek", "", ""]
    assert "lines 3, 4" in roster.notices[0]


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        ("", "'entries.csv' cannot be used as a roster.*\nThe file is empty"),
        ("Name,Club", "It names no players"),
        ("Ada,King\nBo,Lee", "not clear which cell is the name"),
        ("Ada, Bo, Cy", "not clear which cell is the name"),
        ("Table,Player 1,Player 2\n1,Ada,Bo", "that of a round's pairings"),
        ("Name,Name\nAda,Bo", "Columns 1 and 2 could both"),
        ("Name,ID\nKing, Ada,1", "line 2: This row has more cells"),
        ("Name,ID\nAda,1\nBo,1", "line 3: The id '1' is also that of 'Ada'"),
        ("Name,Email\nAda,\n,bo@example.org", "line 3: This entry has no name"),
        ("Ada\n12", "'12' would be taken for a player's number"),
        ("Ada\nPawe? Nowak\nMi?osz", "may have lost a letter"),
        ("A" * 101, "1 to 100 characters"),
    ],
)
def test_a_bad_roster_is_refused_in_a_sentence(text, sentence):
    with pytest.raises(MatchError, match=sentence):
        read(text)


def test_the_limit_is_2048_players():
    def roster(count):
        return read("Name\n" + "".join(f"Player {number}\n" for number in range(count)))

    assert len(roster(2048).players) == 2048
    for count in (2049, 50_000):
        with pytest.raises(MatchError, match="2,048"):
            roster(count)
