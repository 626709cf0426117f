"""An organiser's commands, from the roster to the close."""

import stat

import pytest

from match_domain.games import newest_game
from tests.cli.commands.tournament.calls import GAME, cup, opened, paired, points, ready_deck
from tests.support.processes import matchctl


def test_a_paper_tournament_runs_to_its_placings(where_alone):
    made = cup("new", "--game", GAME, "--paper", "--rounds", 1, "--cut", 2, "--best-of", 3, "--json").record
    assert (made["name"], made["status"], made["rules_version"]) == ("Cup", "open", newest_game(GAME).rules_version)
    cup("add", "Ada", "Bo", "Cy")
    table, bye = cup("pair", "--json").records
    assert (table["round"], table["table"], table["match"], bye["table"], bye["bye"]) == (1, 1, None, None, 3)
    assert f"table 1: {' v '.join(table['players'])}" in cup("pair", code=2).err
    result = cup("report", "--table", 1, "--win", table["numbers"][1], "--score", "2-1", "--json").record["result"]
    assert (result["winners"], result["score"], result["source"]) == (table["numbers"][1:], [2, 1, 0], "reported")
    assert set(cup("pair", "--json").record["players"]) == {table["players"][1], *bye["players"]}
    assert "tournament close" in cup("report", "--win", bye["players"][0].upper()).out
    assert "matchctl export" in cup("close").out
    lines = cup("standings", "--json").records
    assert [line["player"] for line in lines] == [*bye["players"], *reversed(table["players"])]
    assert (lines[0]["placing"], list(lines[0]["tie_breaks"])) == ("Winner", ["omw", "gw", "ogw"])
    assert matchctl("tournament", "list", "--json").record["status"] == "closed"


def test_a_longer_roster_doubles_nobody_and_registers_decks(tmp_path):
    opened(players=(), game="friends")
    sheet = tmp_path / "roster.csv"
    sheet.write_text("Name;Email\nAda;ada@example.org\nBo;bo@example.org\n")
    first = cup("add", "--from", sheet, "--json").records
    cup("rename", "Bo", "Bob")
    sheet.write_text("Name,Deck\nAda,\nBo,\nCy,cy.txt\n")
    assert "line 4" in cup("add", "--from", sheet, code=2).err
    assert len(points()) == 2
    (tmp_path / "cy.txt").write_text(ready_deck("friends"))
    again = cup("add", "--from", sheet, "--json").records
    assert [(one["player"], one["existed"]) for one in again] == [("Ada", True), ("Bob", True), ("Cy", False)]
    assert [one["link"] for one in again[:2]] == [one["link"] for one in first]
    matchctl("tournament", "deck", first[0]["link"], tmp_path / "cy.txt")
    assert [one["has_deck"] for one in cup("show", "--json").record["roster"]] == [True, False, True]


def test_byes_drops_and_an_own_pairing_that_leaves_someone_out(tmp_path):
    opened("--paper", players=("Ada", "Bo", "Cy", "Di", "Eve", "Fay"))
    cup("bye", "Cy", "--as", "draw")
    cup("bye", "Di")
    cup("bye", "Di", "--cancel")
    cup("drop", "Eve")
    cup("drop", "Fay")
    cup("return", "Fay")
    assert "Left out, with no table and no points: Di; Fay." in paired(tmp_path, "Ada,Bo").err
    cup("report", "--table", 1, "--draw", "--forfeit")
    assert points() == {"Cy": 1, "Ada": 0, "Bo": 0, "Di": 0, "Eve": 0, "Fay": 0}
    assert "meet again at table 1" in paired(tmp_path, "Bo,Ada").err
    assert cup("unpair", "--json").record["round"] == 1
    assert cup("rounds", 7, "--json").record["rounds"] == 7


def test_a_sheet_of_slips_is_all_or_nothing_and_can_be_given_again(tmp_path):
    opened("--paper")
    paired(tmp_path, "Ada,Bo", "Cy,Di")
    sheet = tmp_path / "slips.csv"
    sheet.write_text("table,winner\n1,Bo\n2,Ada\n")
    assert "line 3: Nobody at table 2" in cup("report", "--from", sheet, code=2).err
    assert set(points().values()) == {0}
    sheet.write_text("table,winner\n1,Bo\n2,\n")
    assert cup("report", "--from", sheet, "--json").record["table"] == 1
    sheet.write_text("table,winner\n1,Bo\n2,draw\n")
    assert cup("report", "--from", sheet, "--json").record["table"] == 2
    assert points() == {"Bo": 3, "Cy": 1, "Di": 1, "Ada": 0}


def test_a_pod_is_drawn_among_some():
    opened("--paper", "--seats", 4, game="rex")
    cup("pair")
    cup("report", "--draw", "--among", "Di", "--among", "Bo")
    assert points() == {"Bo": 1, "Di": 1, "Ada": 0, "Cy": 0}


def test_judging_shows_in_a_rank_and_under_the_judges_name(tmp_path, monkeypatch):
    monkeypatch.setenv("MATCHCTL_ORGANISER", "Jo")
    links = opened("--round-minutes", 50)
    paired(tmp_path, "Ada,Bo", "Cy,Di")
    matchctl("tournament", "call", links["Cy"])
    assert "Cy has called a judge to table 2" in cup("show").out
    cup("answer")
    assert cup("show", "--json").record["calls"] == []
    assert "10 more minutes to table 2 of round 1" in cup("time", "--extend", 10, "--table", 2).out
    assert cup("time", "--table", 2, "--json").record["seconds_used"] == [0, 0]
    cup("time", "--call")
    assert "Time has been called" in cup("time").out
    cup("penalty", "Di", "Match loss", "--reason", "Late")
    cup("lift", cup("penalty", "Ada", "warning", "--reason", "Slow", "--json").record["entry"], "--reason", "Mistake")
    cup("report", "--win", "Bo")
    cup("report", "--win", "Ada", "--round", 1, "--reason", "Misread")
    assert points() == {"Ada": 3, "Cy": 3, "Bo": 0, "Di": 0}
    rank = cup("show", "--player", "ada").out
    for words in ("Won (reported) against Bo", "Before: Bo wins (reported).", "(omw): 33.00%", "lifts the warning"):
        assert words in rank
    assert any("gives Di a match loss" in act["text"] for act in cup("show", "--judge", "Jo", "--json").records)
    assert max(len(line) for line in (cup("show").out + cup("standings").out).splitlines()) <= 80


def test_a_judge_is_told_when_a_loss_waits_and_when_lifting_one_leaves_a_result(tmp_path):
    opened()
    paired(tmp_path, "Ada,Bo", "Cy,Di")
    assert "next table" not in cup("penalty", "Ada", "match-loss", "--reason", "Late").err
    assert "next table" in cup("penalty", "Bo", "game-loss", "--reason", "Late").err
    assert "result stands" in cup("lift", 4, "--reason", "Mistake").err
    assert points()["Bo"] == 3


def test_links_go_into_private_files_and_names_stay_text(tmp_path):
    links = opened(players=("=SUM(A1)", "[red]<b>Bo"))
    sheet, cards, page = tmp_path / "links.csv", tmp_path / "cards.html", tmp_path / "round.html"
    cup("link", "--csv", sheet, "--html", cards)
    assert {stat.S_IMODE(path.stat().st_mode) for path in (sheet, cards)} == {0o600}
    assert f"1,'=SUM(A1),,{links['=SUM(A1)']}" in sheet.read_text()
    assert "[red]<b>Bo" in cup("pair").out
    cup("show", "--html", page)
    assert "[red]&lt;b&gt;Bo" in page.read_text()
    assert ",'=SUM(A1)," in cup("standings", "--csv", "-").out
    assert "not a sheet of links" in cup("link", 1, "--replace", "--csv", page, code=2).err
    assert cup("link", 1, "--json").record["link"] == links["=SUM(A1)"]


def test_players_enter_themselves_and_confirm_a_slip(tmp_path):
    opened("--paper", players=())
    invitation = cup("sign-up", "--json").record["invitation"]
    ada, bo = (matchctl("tournament", "enter", invitation, name, "--json").record["link"] for name in ("Ada", "Bo"))
    cup("pair")
    assert "counts once" in matchctl("tournament", "report", ada, "--win", "Ada").out
    assert "Ada says Ada won" in matchctl("tournament", "show", bo).out
    assert "(reported)" in matchctl("tournament", "report", f"http://hall/me#{bo}", "--win", "Ada").out
    matchctl("tournament", "drop", bo)
    lines = matchctl("tournament", "standings", bo, "--json").records
    assert [(one["points"], one["dropped"]) for one in lines] == [(3, False), (0, True)]


def test_bad_input_gets_a_sentence_and_changes_nothing(tmp_path):
    opened("--paper")
    paired(tmp_path, "Ada,Bo", "Cy,Di")
    before = cup("show", "--judge", "local organiser", "--json").records
    assert len(before) == 3
    for words, sentence in {
        "add": "Name the players",
        "add eve@example.org": "email address",
        "report --table 1": "--win PLAYER and --draw",
        "report --draw": "which table",
        "report --table 3 --draw": "no table 3",
        "report --table 1 --win Cy": "Nobody at table 1",
        "report --win Ada --score lots": "not a score",
        "report --round 4 --win Ada": "Round 4 has not been paired",
        "penalty Ada fine --reason Rude": "game-loss",
        "bye Ada --as maybe": "a win, a draw or a loss",
        "deck Ada deck.txt": "no deck",
        "drop": "Name the player",
        "drop Adda": "Ada",
        "answer": "No call",
        "call": "with their link",
        "close": "2 tables still out",
        "new --game rex --format ladder": "round-robin",
    }.items():
        assert sentence in " ".join(cup(*words.split(), code=2).err.split()), words
    assert cup("show", "--judge", "local organiser", "--json").records == before


@pytest.mark.parametrize("form", ["round-robin", "knockout"])
def test_a_simulation_repeats_with_its_seed(form):
    flags = ("--game", GAME, "--players", 3, "--seed", 5, "--format", form, "--json")
    made = [matchctl("tournament", "simulate", *flags).record for _ in range(2)]
    assert [(one["status"], one["format"]) for one in made] == [("closed", form)] * 2
    first, second = (matchctl("tournament", "standings", one["id"], "--json").records for one in made)
    assert first == second
