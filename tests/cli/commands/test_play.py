"""`play` with no terminal: bots, and wrong calls."""

import json

import pytest

from tests.support.processes import finish, matchctl, spawn

GAME = "royal-four-ces"


@pytest.mark.sweep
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
    assert len(matchctl("replay", made["id"][:10], "--json", env=own).records) == results[0]["entries"]
    matchctl("audit", made["id"], "--server-key", matchctl("key").out.strip(), env=own)


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("replay abc --step", "Leave out --step"),
        ("replay abc --step --json", "does not go with --json"),
        ("replay abc --step --html out.html", "--step does not go with --html"),
        ("play rex", "Bots need none: matchctl simulate"),
        ("play abc --at 3", "Bots need none: matchctl fork"),
        ("play abc", "add --at N"),
        ("play rex --same-dice", "--same-dice does not go with"),
        ("play abc --at 3 --seats 2", "--seats does not go with --at"),
        ("play rex --option start_hp=0", "start_hp"),
        ("play chess", "royal-four-ces"),
    ],
)
def test_a_wrong_call_names_the_way_out_and_leaves_no_match(words, complaint):
    assert complaint in matchctl(*words.split(), code=2).err
    assert matchctl("list", "--json").records == []


def test_a_ticket_without_a_terminal_is_not_used_up():
    made = matchctl("new", "friends", "--json").record
    assert "Add --bot greedy" in matchctl("play", made["tickets"][0], code=2).err
    assert matchctl("list", "--json").record["entries"] == 1
