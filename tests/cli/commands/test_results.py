"""`results`: results and standings."""

import csv

from tests.support.processes import matchctl

GAME = "royal-four-ces"


def test_results_are_in_table_order_and_a_name_is_one_player_however_it_is_typed(sheet):
    for table, name in ((10, "O'Neil"), (2, "o\u2019neil")):
        matchctl("new", GAME, "--player", name, "--player", "Bo", "--label", f"table={table}")
    lines = matchctl("results", "--json").records
    assert [line.get("labels") for line in lines] == [{"table": "2"}, {"table": "10"}, None, None]
    assert "a file of its own" in matchctl("results", "--csv", "-", "--standings", "-", code=2).err


def test_results_count_originals_and_last_rewinds_and_keep_names_as_text(sheet, tmp_path):
    one, two, _ = (
        made["id"] for made in matchctl("new", GAME, "--from", sheet, "--label", "round=1", "--json").records
    )
    matchctl("rule", "result", one, "--loss", "zoë", "--reason", "No-show")
    matchctl("fork", one, "--at", 1, "--playout")
    rewind = matchctl("rule", "rewind", two, "--at", 1, "--reason", "Wrong seats", "--json").record["fork"]["id"]
    assert f"Unfinished, and not in the standings: 1 match ({rewind[:8]})" in matchctl("results").out
    matchctl("rule", "result", rewind, "--draw", "all", "--reason", "Agreed")

    files = {"--csv": tmp_path / "results.csv", "--standings": tmp_path / "standings.csv"}
    lines = matchctl(
        "results", "--label", "round=1", "--json", *(word for pair in files.items() for word in pair)
    ).records
    assert [line["ending"] for line in lines if line["type"] == "result"] == ["ruling"] * 3
    assert [(line["rank"], line["player"], line["points"]) for line in lines if line["type"] == "standing"] == [
        (1, "-Di", 1),
        (1, "=SUM(A1)", 1),
        (3, "+Bo", 0.5),
        (3, "@Cy", 0.5),
        (5, "Zoë", 0),
    ]
    for path in files.values():
        cells = [cell for row in csv.reader(path.read_text(encoding="utf-8-sig").splitlines()) for cell in row]
        assert ("'=SUM(A1)" in cells, [cell for cell in cells if cell[:1] in tuple("=+-@")]) == (True, [])
    matchctl("audit", "--label", "round=1", "--receipts", files["--csv"])
    assert "not an earlier copy" in matchctl("results", "--csv", sheet, code=2).err


def test_opponents_points_break_a_tie():
    for winner, loser in ("AB", "CD", "BD", "AC"):
        made = matchctl("new", GAME, "--player", winner, "--player", loser.lower(), "--json").record
        matchctl("rule", "result", made["id"], "--win", winner, "--reason", "Played on paper")
    made = matchctl("new", GAME, "--player", "E", "--player", "F", "--json").record
    matchctl("rule", "result", made["id"], "--win", 1, "--reason", "Played on paper")
    table = [line for line in matchctl("results", "--json").records if line["type"] == "standing"]
    ranks = [(line["rank"], line["player"].upper(), line["opponents_points"]) for line in table]
    assert ranks == [(1, "A", 2), (2, "B", 2), (2, "C", 2), (4, "E", 0), (5, "D", 2), (6, "F", 1)]
