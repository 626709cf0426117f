"""`new --from`: rounds, as an organiser makes them."""

from tests.support.processes import matchctl

GAME = "royal-four-ces"
SHEET = "Winter Open\r\n\r\nTable;Player 1;Player 2\r\n1;Zoë;=SUM(A1)\r\n2;+Bo;@Cy\r\n3;-Di;BYE\r\n"


def test_a_round_is_made_once_with_a_ticket_for_each_player_and_a_bye(sheet, tmp_path):
    first, again = (matchctl("new", GAME, "--from", sheet, "--label", "round=1", "--json").records for _ in range(2))
    assert [(one["players"], one["labels"]["table"], one["status"]) for one in first] == [
        (["Zoë", "=SUM(A1)"], "1", "waiting"),
        (["+Bo", "@Cy"], "2", "waiting"),
        (["-Di", "(bye)"], "3", "finished"),
    ]
    assert again == [one | {"existed": True} for one in first]
    files = sorted((tmp_path / "round1-tickets").glob("*.txt"))
    assert {path.read_text().strip() for path in files} == {ticket for one in first for ticket in one["tickets"]}
    assert (len(files), {path.stat().st_mode & 0o777 for path in files}) == (4, {0o600})
    assert (
        "line 4: Zoë v =SUM(A1)" in matchctl("new", GAME, "--from", sheet, "--label", "round=1", "--hold", code=2).err
    )
    assert len(matchctl("list", "--json").records) == 3
    matchctl("new", GAME, "--from", sheet, "--label", "round=2")
    assert len(matchctl("list", "--json").records) == 6


def test_a_changed_row_points_out_the_match_that_it_leaves_behind(sheet):
    matchctl("new", GAME, "--from", sheet, "--label", "round=1")
    sheet.write_text(SHEET.replace("@Cy", "Eve"), encoding="utf-8")
    assert "+Bo v @Cy is still open" in matchctl("new", GAME, "--from", sheet, "--label", "round=1").err


def test_a_round_number_that_is_used_twice_is_pointed_out(sheet):
    matchctl("new", GAME, "--from", sheet, "--label", "round=1")
    matchctl("rule", "result", "--label", "table=1", "--win", 1, "--reason", "No-show")
    sheet.write_text("White,Black\nZoë,Eve\nFay,BYE\n", encoding="utf-8")
    told = matchctl("new", GAME, "--from", sheet, "--label", "round=1").err
    assert ("Zoë v =SUM(A1) already counts" in told, "-Di" in told) == (True, False)


def test_an_email_column_reaches_no_log(sheet):
    sheet.write_text("White,Black,Email,Room\nAda,Bo,ada@example.org,Attic\n")
    made = matchctl("new", GAME, "--from", sheet, "--label-column", "room", "--json")
    assert (made.record["labels"], "Columns left out: Email." in made.err) == ({"room": "Attic"}, True)
    assert "example.org" not in matchctl("export", made.record["id"]).out


def test_tickets_that_work_on_one_machine_only_are_pointed_out_and_can_be_readdressed(sheet):
    for address in ("", "localhost:1", "tls://0.0.0.0:1"):
        assert "this machine only" in matchctl("new", GAME, "--from", sheet, "--address", address).err
    there = ("--address", "tls://hall.example:50051", "--json")
    made = matchctl("new", GAME, "--from", sheet, *there)
    tickets = made.records[0]["tickets"]
    for ruling in (("reseat", "--seat", 1), ("rewind", "--at", 1)):
        tickets += matchctl("rule", *ruling, "--label", "table=1", "--reason", "Lost", *there).record["tickets"]
    assert ([ticket.partition("@")[2] for ticket in tickets], made.err) == ([there[1]] * 5, "")


def test_a_sheet_with_a_row_that_cannot_be_played_makes_no_match(sheet):
    sheet.write_text("Player 1,Player 2,Player 3\nA,B,\nC,D,E\n")
    assert "line 3: Royal Four-Ces is played by 2 seats, not 3" in matchctl("new", GAME, "--from", sheet, code=2).err
    assert matchctl("list", "--json").records == []
