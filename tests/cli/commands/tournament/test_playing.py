"""`play LINK`, and a bot of one's own with a link."""

import json
import os
import select
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import pytest

from match_api.v1.tournament_log_pb2 import TournamentClosed, TournamentEvent
from match_domain.games import newest_game
from match_service.auth.links import Link
from matchctl import Client
from tests.cli.commands.tournament.calls import GAME, cup, opened, ready_deck
from tests.support.processes import Server, finish, matchctl, spawn


@pytest.fixture
def hall(tmp_path, monkeypatch):
    with closing(Server(tmp_path / "server")) as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        yield server


def read_until(process, words):
    assert any(words in line for line in process.stdout), process.stderr.read()


def play_all(link):
    with Client() as client:
        return [(seat.number, seat.play().ending) for seat in client.tournament(link).seats()]


def test_a_bot_follows_its_link_through_all_that_an_organiser_does(hall, tmp_path):
    links = opened("--rounds", 2, "--best-of", 2, players=("Ada", "Bo"))
    own = {"MATCHCTL_HOME": str(tmp_path / "ada"), "MATCHCTL_SERVER": "", "MATCHCTL_TOKEN": ""}
    ada = spawn("play", f"http://hall/me#{links['Ada']}", "--bot", "greedy", env=own)
    try:
        read_until(ada, "Wait for round 1")
        hall.restart()
        cup("pair")
        read_until(ada, "Waiting for")
        cup("unpair")
        read_until(ada, "Wait for round 1")
        match = cup("pair", "--json").record["match"]
        read_until(ada, "Waiting for")
        matchctl("rule", "rewind", match, "--at", 1, "--reason", "Wrong table")
        cup("report", "--win", "Ada", "--forfeit")
        read_until(ada, "Wait for the next round")
        cup("pair")
        assert sorted(number for number, _ in play_all(links["Bo"])) == [1, 2]
        ending = finish(ada)
    finally:
        ada.kill()
    line = next(one for one in cup("standings", "--json").records if one["player"] == "Ada")
    assert f"Ada: rank {line['rank']} of 2, with {line['points']} points" in ending
    (kept,) = (tmp_path / "ada" / "receipts" / "tournaments").iterdir()
    kinds = [next(iter(json.loads(line)["event"])) for line in kept.read_text().splitlines()[1:]]
    assert (kinds[0], kinds.count("roundPaired"), kinds.count("roundUnpaired")) == ("opened", 3, 1)
    cup("close")
    assert (
        matchctl("audit", "Cup", "--receipts", tmp_path / "ada" / "receipts", "--json").records[0]["verdict"] == "clean"
    )


def test_a_client_runs_a_tournament_and_plays_it(threaded_server):
    organiser = threaded_server().organiser
    event = organiser.create_tournament("Cup", GAME, format="round-robin", points="2,1,0")
    links = [one.link for one in event.add(["Ada", "Bo"])]
    assert len(event.pair().tables) == 1
    with ThreadPoolExecutor() as pool:
        assert [len(games) for games in pool.map(play_all, links)] == [1, 1]
    event.record(TournamentEvent(closed=TournamentClosed()))
    assert sum(line.points for line in event.standings().standings) == 2
    assert [one.plan.name for one in organiser.tournaments()] == ["Cup"]


def test_a_link_that_names_another_key_joins_nothing():
    link = Link.parse(opened(players=("Ada", "Bo"))["Ada"])
    cup("pair")
    ran = matchctl("play", replace(link, fingerprint="0" * 32), "--bot", "greedy", code=1)
    assert "the key that the link names" in " ".join(ran.err.split())
    assert "Not begun" in cup("show").out


def test_a_link_that_is_replaced_in_a_game_says_so_and_the_new_one_plays_on(threaded_server, monkeypatch):
    server = threaded_server()
    monkeypatch.setenv("MATCHCTL_SERVER", server.address)
    monkeypatch.setenv("MATCHCTL_TOKEN", server.token)
    links = opened("--rounds", 1, players=("Ada", "Bo"))
    cup("pair")
    old = spawn("play", links["Ada"], "--bot", "greedy")
    try:
        read_until(old, "Waiting for")
        new = cup("link", "Ada", "--replace", "--json").record["link"]
        assert "This link is not valid, or was replaced" in old.communicate(timeout=60)[1]
    finally:
        old.kill()
    with Client() as browser:
        next(browser.tournament(new).seats(sign=False))
    with ThreadPoolExecutor() as pool:
        other = pool.submit(play_all, links["Bo"])
        ran = matchctl("play", new, "--bot", "greedy", "--json")
        other.result()
    assert "as from a browser" in ran.err
    game, standing = ran.records
    assert (game["status"], standing["player"]) == ("finished", "Ada")


def test_a_deck_is_registered_once_and_joins_by_itself(threaded_server, tmp_path):
    server = threaded_server()
    event = server.organiser.create_tournament(
        "Cup", "friends", rounds=1, rules_version=newest_game("friends").rules_version
    )
    ada, bo = (one.link for one in event.add(["Ada", "Bo"]))
    (tmp_path / "deck.txt").write_text(ready_deck("friends", 1))
    matchctl("tournament", "deck", ada, tmp_path / "deck.txt")
    event.pair()
    with Client() as client:
        player = client.tournament(ada)
        seat = next(player.seats())
        (joined,) = [update.sight.cause.join for update in seat.updates if update.sight.cause.HasField("join")]
        assert joined.deck.cards
        assert joined.deck == player.place().deck
    (tmp_path / "other.txt").write_text(ready_deck("friends", 0))
    ran = matchctl("play", ada, "--bot", "greedy", "--deck", tmp_path / "other.txt", code=2)
    assert "only a judge can replace it" in ran.err
    assert "--bot greedy" in matchctl("play", bo, code=2).err


def test_a_person_gets_the_screen_for_a_game_and_plain_lines_around_it():
    pty = pytest.importorskip("pty")
    link = opened("--rounds", 1, players=("Ada", "Bo"))["Ada"]
    ours, theirs = pty.openpty()
    env = {"TERM": "xterm", "COLUMNS": "100", "LINES": "30"}
    ada = spawn("play", link, env=env, stdin=theirs, stdout=theirs, stderr=theirs)

    def see(words):
        shown = b""
        while words.encode() not in shown:
            assert select.select([ours], [], [], 60)[0], shown
            shown += os.read(ours, 65536)
        return shown

    try:
        see("Wait for round 1")
        cup("pair")
        shown = see("Waiting for")
        cup("report", "--win", "Ada", "--forfeit")
        shown += see("go on with")
        assert (b"^R" in shown, b"^T" in shown) == (True, False), "A game against people offers no hint."
        os.write(ours, b"q")
        see("Ada: rank 1 of 2")
        assert ada.wait(60) == 0
    finally:
        ada.kill()
        os.close(ours)
        os.close(theirs)
