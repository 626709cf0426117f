"""`replay` as text and JSON."""

from tests.support.processes import matchctl
from tests.support.wire import Table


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


def test_reasons_are_told_in_the_story_in_explain_and_on_the_page_and_can_be_left_out(tmp_path):
    match = matchctl("simulate", "friends", "--seed", 1, "--json").record["id"]
    entry, text, reason = next(
        (line["entry"], text, reason)
        for line in matchctl("replay", match, "--json").records
        for text, reason in zip(line["text"], line["reasons"], strict=True)
        if reason.startswith("The gain is the lead")
    )
    matchctl("replay", match, "--html", tmp_path / "match.html")
    explained = matchctl("explain", match, "--at", entry).out
    for told in (matchctl("replay", match).out, explained, (tmp_path / "match.html").read_text(encoding="utf-8")):
        assert f"{text} {reason}" in told
    assert reason in matchctl("explain", match, "--at", entry, "--json").record["reasons"]
    assert f"{text}\n" in matchctl("replay", match, "--no-reasons").out
    assert "--no-reasons" in matchctl("replay", match, "--no-reasons", "--json", code=2).err
