"""`export` of a tournament, from a store or a server."""

from pathlib import Path

from tests.support.processes import matchctl

GAME = "royal-four-ces"


def test_a_tournament_is_published_under_way_with_no_look_and_again_when_closed(where_alone, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("roster.csv").write_text("Name,Email,Member ID\nAda,ada@shop.example,M-4711\nBo,bo@shop.example,M-4712\n")
    matchctl("tournament", "new", "cup", "--game", GAME)
    links = [one["link"] for one in matchctl("tournament", "add", "cup", "--from", "roster.csv", "--json").records]
    match = matchctl("tournament", "pair", "cup", "--json").record["match"]
    assert "add -o DIR" in matchctl("export", "cup", code=2).err
    record = matchctl("export", "cup", "-o", "cup", "--json").record
    assert (record["verdict"], record["logs"], record["left_out"]) == ("incomplete", 0, 1)
    matchctl("rule", "result", match, "--win", "Ada", "--reason", "Bo left")
    matchctl("tournament", "close", "cup")
    assert "Its audit is clean" in matchctl("export", "cup", "-o", "cup").out
    assert "looked" not in matchctl("audit", "cup", env={"MATCHCTL_HOME": str(tmp_path / "empty")}).out
    everything = "".join(path.read_text("utf-8") for path in Path("cup").rglob("*") if path.is_file())
    assert not [one for one in ("shop.example", "M-471", *(link.split(".")[2] for link in links)) if one in everything]
    assert matchctl("export", match).out == Path("cup/logs", f"{match}.jsonl").read_text("utf-8")
    assert "is for publishing a tournament" in matchctl("export", match, "--no-replays", code=2).err
