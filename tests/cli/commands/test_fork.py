"""`fork`, on the local store and through a server."""

import pytest

from tests.support.processes import finish, matchctl, spawn


@pytest.mark.sweep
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
