"""Every command, on the local store and through a server."""

import json
import re

import pytest

from tests.support.processes import matchctl, spawn
from tests.support.wire import Table

GAME = "royal-four-ces"


@pytest.fixture(params=["local", "server", "postgres"])
def where(request, monkeypatch):
    if request.param == "server":
        for name, value in request.getfixturevalue("server").env.items():
            monkeypatch.setenv(name, value)
    if request.param == "postgres":
        monkeypatch.setenv("MATCHCTL_STORE", request.getfixturevalue("new_database")())
    return request.param


@pytest.fixture
def finished(where):
    return matchctl("simulate", GAME, "--seed", 1, "--player", "Ada", "--player", "Zoë", "--json").record


def finish(process):
    out, err = process.communicate(timeout=120)
    assert process.returncode == 0, err
    return out


def test_the_demo_does_it_all_in_two_screens_and_its_suggestions_work(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shown = finish(spawn("demo"))
    assert re.search(r"(?s)over gRPC.*Replay.*Fork.*: clean, all.*The copy: faulty.*Try next", shown)
    assert len(shown.splitlines()) < 64
    for line in shown.partition("Try next\n")[2].splitlines():
        assert matchctl(*line.replace("-n 100", "-n 2").split()[1:]).out
    assert matchctl("token", "--list").out == ""


def test_games_lists_options_with_their_rules(where):
    game = matchctl("games", GAME, "--json").record
    assert (game["seats"], game["rules_version"]) == ([2], 1)
    assert {"name": "max_turns", "default": "300", "allowed": "1 to 2000", "rule": "RF28"} in game["options"]
    assert "lock=permanent" in matchctl("games").out


def test_a_token_works_until_it_is_revoked(server):
    token = matchctl("token", "Second judge", env=server.env).out.strip()
    theirs = server.env | {"MATCHCTL_TOKEN": token}
    assert "Second judge" in matchctl("token", "--list", env=theirs).out
    matchctl("token", "--revoke", "Second judge", env=server.local)
    assert "unknown or revoked" in matchctl("list", env=theirs, code=2).err
    assert "needs an organiser's token" in matchctl("list", "--server", server.address, code=2).err


def test_two_bots_play_a_new_match_and_keep_its_log(where, tmp_path):
    made = matchctl("new", GAME, "--player", "Ada", "--json").record
    assert (made["status"], made["entries"], made["players"]) == ("waiting", 1, ["Ada", "Seat 2"])
    # Through a server, a player needs the ticket and nothing else.
    own = (
        {"MATCHCTL_HOME": str(tmp_path / "player"), "MATCHCTL_SERVER": "", "MATCHCTL_TOKEN": ""}
        if where == "server"
        else {}
    )
    players = [spawn("play", ticket, "--bot", "greedy", "--json", env=own) for ticket in made["tickets"]]
    results = [json.loads(finish(player)) for player in players]
    assert [(result["seat"], result["status"]) for result in results] == [(1, "finished"), (2, "finished")]
    assert len(matchctl("replay", made["id"][:6], "--json", env=own).records) == results[0]["entries"]
    matchctl("audit", made["id"], "--server-key", matchctl("key").out.strip(), env=own)


def test_the_same_seed_gives_the_same_games_and_a_summary(where):
    def games(seed):
        played = matchctl("simulate", GAME, "-n", 2, "--seed", seed, "--json").records
        return [[line["events"] for line in matchctl("replay", match["id"], "--json").records] for match in played]

    first = games(5)
    assert first == games(5) != games(6)
    assert first[0] != first[1]
    summary = matchctl("simulate", GAME, "-n", 4, "--seed", 1, "--bot", "greedy", "--bot", "random").out
    assert re.search(
        r"(?s)Wins +Seat 1 100.0%, Seat 2 0.0%, drawn 0.0%.*Entries +median.*Endings +\w+ \w+ \(rules\)",
        summary,
    )


def test_list_filters_by_label_and_counts_entries(where, tmp_path):
    label = f"event={tmp_path.name}"
    done = matchctl("simulate", GAME, "--label", label, "--option", "max_turns=2", "--json").record
    waiting = matchctl("new", GAME, "--label", label, "--label", "round=2", "--json").record
    matchctl("new", GAME)
    listed = matchctl("list", "--label", label, "--game", GAME, "--json").records
    assert [(one["id"], one["entries"]) for one in listed] == [
        (waiting["id"], 1),
        (done["id"], done["entries"]),
    ]
    assert (listed[1]["status"], listed[1]["winners"], listed[1]["ending"]) == ("finished", [], "cap")
    assert matchctl("list", "--label", label, "--label", "round=2", "--json").record["id"] == waiting["id"]
    assert "newest 1" in matchctl("list", "--limit", 1).out


def test_replay_stops_at_an_entry_and_shows_a_seat_only_its_own_cards(finished):
    def placed(*flags):
        lines = matchctl("replay", finished["id"], "--at", 29, "--json", *flags).records
        assert [line["entry"] for line in lines] == list(range(1, 30))
        return {e["seat"] for line in lines for e in line["events"] if e["type"] == "CardPlaced" and "card" in e}

    assert (placed(), placed("--as", 1), placed("--as", "zoë"), placed("--as", "Spectator")) == (
        {1, 2},
        {1},
        {2},
        set(),
    )
    shown = matchctl("replay", finished["id"], "--at", 29, "--as", "Ada").out
    assert ("as Ada saw it" in shown, "After entry 29" in shown, shown.count("▼(?)")) == (True, True, 12)


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["replay", "ID", "--at", "0"], "the log runs from 1 to N"),
        (["replay", "ID", "--at", "9999"], "the log runs from 1 to N"),
        (["fork", "ID", "--at", "9999"], "the log runs from 1 to N"),
        (["fork", "ID", "--at", "-1"], "the log runs from 1 to N"),
        (["replay", "ID", "--as", "3"], "Its seats are 1 (Ada), 2 (Zoë)"),
        (["replay", "0123456789ab"], "`matchctl list` shows the matches"),
        (["audit", "nonsense"], "`matchctl list` shows the matches"),
        (["replay", "missing.jsonl"], "missing.jsonl cannot be used: no such file"),
        (["new", "chess"], "The games are royal-four-ces"),
        (["new", GAME, "--option", "lock"], "--option takes NAME=VALUE"),
        (["new", GAME, "--option", "lock=off"], "takes permanent or lifts_on_death"),
        (["new", GAME, "--player", "\udcff"], "not valid text"),
        (["simulate", GAME, "--bot", "clever"], "The bots are greedy and random"),
        (["play", "seat1.cut", "--bot", "greedy"], "not a whole ticket"),
        (["audit", "ID", "--server-key", "abc"], "64 digits"),
        (["list", "--server", "no port"], "Write HOST:PORT"),
    ],
)
@pytest.mark.parametrize("where", ["local", "server"], indirect=True)
def test_a_wrong_call_is_told_what_would_be_right(finished, words, complaint):
    ran = matchctl(*(finished["id"] if word == "ID" else word for word in words), "--json", code=2)
    assert complaint.replace("to N", f"to {finished['entries']}") in ran.err
    # An audit gives a line even for a log that it cannot find.
    assert [record["verdict"] for record in ran.records] == [None] * (words == ["audit", "nonsense"])


def test_an_ambiguous_prefix_lists_the_candidates():
    ids = [match["id"] for match in matchctl("simulate", GAME, "-n", 17, "--option", "max_turns=1", "--json").records]
    digit = max("0123456789abcdef", key=[one[0] for one in ids].count)
    assert min(one for one in ids if one[0] == digit) in matchctl("replay", digit, code=2).err
    assert matchctl("audit", "--all").out == "17 logs: 17 clean.\n"


def test_a_fork_waits_for_its_seats_or_is_played_out(finished):
    waiting = matchctl("fork", finished["id"], "--at", 40, "--json").record
    assert (waiting["status"], waiting["entries"], waiting["parent"], len(waiting["tickets"])) == (
        "waiting",
        41,
        finished["id"],
        2,
    )
    assert len(matchctl("replay", waiting["id"], "--json").records) == 41
    assert matchctl("audit", waiting["id"], "--json", code=3).record["verdict"] == "incomplete"
    for player in [spawn("play", ticket, "--bot", "greedy") for ticket in waiting["tickets"]]:
        finish(player)
    done = matchctl("fork", finished["id"], "--at", 40, "--same-dice", "--playout", "--json").record
    assert "with the same dice" in matchctl("replay", done["id"]).out
    matchctl("audit", waiting["id"], done["id"], finished["id"])


def test_a_live_match_is_replayed_with_a_recorded_look_or_as_far_as_the_caller_may_see(server):
    table = Table(server).advance(27)
    anonymous, seated = (server.env | {"MATCHCTL_TOKEN": token} for token in ("", table.tickets[2]))
    assert "as a spectator saw it" in matchctl("replay", table.id, env=anonymous).out
    assert "as a spectator saw it" in matchctl("replay", table.id, "--as", "spectator", env=server.env).out
    assert "as Seat 2 saw it" in matchctl("replay", table.id, env=seated).out
    for env in (anonymous, seated):
        matchctl("replay", table.id, "--as", 1, env=env, code=2)
        matchctl("export", table.id, env=env, code=2)
    matchctl("replay", table.id, "--at", 99, env=server.env, code=2)
    assert "server's own audit" in matchctl("audit", table.id, env=seated, code=3).out
    assert table.view().match.entries == 30
    assert "entry 31 tells the players" in matchctl("replay", table.id, env=server.env).err


def test_names_stay_text_and_piped_output_has_no_escapes():
    match = matchctl("simulate", GAME, "--player", "[bold]A[/] :smile:", "--player", "B\u202e", "--json").record
    for words in (["replay", match["id"]], ["list"]):
        shown = matchctl(*words).out
        assert ("[bold]A[/] :smile:" in shown, "B\\u202e" in shown, "\x1b" in shown) == (True, True, False)


def test_colour_is_for_terminals_that_want_it():
    match_id = matchctl("simulate", GAME, "--json").record["id"]
    coloured = re.compile(r"\x1b\[[\d;]*3\dm")
    assert coloured.search(matchctl("replay", match_id, env={"FORCE_COLOR": "1", "TERM": "xterm"}).out)
    assert not coloured.search(
        matchctl("replay", match_id, env={"FORCE_COLOR": "1", "TERM": "xterm", "NO_COLOR": "1"}).out
    )


def test_replay_survives_an_ascii_terminal_and_a_reader_that_stops_early():
    match_id = matchctl("simulate", GAME, "--json").record["id"]
    assert re.search(
        r"attacks Seat \d's \w+[cdhs] on",
        finish(spawn("replay", match_id, env={"PYTHONIOENCODING": "ascii"})),
    )
    process = spawn("replay", match_id, "--json")
    process.stdout.close()
    assert (process.stderr.read(), process.wait(60)) == ("", 0)
