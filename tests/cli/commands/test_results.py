"""`results`: results and standings."""

import csv

import pytest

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


def made(*players, **labels):
    words = [word for player in players for word in ("--player", player)]
    words += [word for name, value in labels.items() for word in ("--label", f"{name}={value}")]
    return matchctl("new", GAME, *words, "--json").record["id"]


def decide(match_id, *flags):
    matchctl("rule", "result", match_id, *flags, "--reason", "Seen by the judge")


def points():
    lines = matchctl("results", "--json").records
    return {line["player"]: line["points"] for line in lines if line["type"] == "standing"}


def published():
    return list(csv.DictReader(matchctl("results", "--csv", "-").out.splitlines()))


def test_an_overturned_result_is_shown_beside_the_one_that_counts(tmp_path):
    played = matchctl("simulate", GAME, "--player", "Ada", "--player", "Bo", "--seed", 1, "--json").record
    decide(made("Cy", "Di"), "--win", "Cy")
    matchctl("results", "--csv", tmp_path / "results.csv")
    columns = list(published()[0])
    (winner,) = (played["players"][seat - 1] for seat in played["winners"])
    decide(played["id"], "--loss", winner)

    assert f"won (ruling), overruling: {winner} won (rules)\n" in matchctl("results").out
    assert list(published()[0]) == [*columns, "overruled"]
    assert [row["overruled"] for row in published()] == [f"{winner} won (rules)", ""]
    matchctl("results", "--csv", tmp_path / "results.csv")
    matchctl("audit", "--all", "--receipts", tmp_path / "results.csv")

    decide(played["id"], "--void", "all")
    assert f"Ada v Bo, overruling: {winner} won (rules)\n" in matchctl("results").out


def test_a_void_match_leaves_the_list_and_the_standings_and_keeps_its_seal():
    mistyped = made("Ada", "Boo", table=1)
    decide(mistyped, "--void", "all")
    assert "Void, and not in the standings:" in matchctl("results").out
    assert matchctl("results", "--standings", "-").out.split() == [
        "rank,player,points,wins,draws,losses,opponents_points"
    ]
    made("Ada", "Bo", table=1)
    matchctl("rule", "result", "--label", "table=1", "--win", "Bo", "--reason", "Played on paper")

    listed, _, below = matchctl("results").out.partition("Void, and not in the standings:")
    assert ("Boo" in listed, mistyped[:8] in listed, mistyped[:8] in below) == (False, False, True)
    assert points() == {"Bo": 1, "Ada": 0}
    assert [row["result_1"] for row in published()] == ["void", "loss"]


def make_round(tmp_path, rows, *labels):
    (tmp_path / "round.csv").write_text(f"Player 1,Player 2\n{rows}\n", encoding="utf-8")
    flags = [word for label in labels for word in ("--label", label)]
    return matchctl("new", GAME, "--from", tmp_path / "round.csv", *flags, "--json").records


@pytest.mark.parametrize(
    ("first", "name", "second", "total"),
    [
        (["round=1"], "O\u2019Neil", ["round=1"], 1),
        ([], "O\u2019Neil", [], 1),
        (["round=1"], "O'Neil", ["round=1", "event=winter"], 1),
        (["round=1"], "O'Neil", ["round=2"], 2),
        (["week=1"], "O'Neil", ["week=2"], 2),
        (["round=1", "event=autumn"], "O'Neil", ["round=1", "event=winter"], 2),
    ],
)
def test_a_player_has_one_bye_in_a_round(tmp_path, first, name, second, total):
    make_round(tmp_path, "Ada,Bo\nO'Neil,BYE", *first)
    make_round(tmp_path, f"Ada,Bo\n{name},BYE", *second)
    assert sum(points().values()) == total
    assert ("does not count" in matchctl("results", "--standings", "-").err) == (total == 1)


@pytest.mark.parametrize(("labels", "total"), [(["round=1"], 1), ([], 2)])
def test_a_bye_gives_way_to_a_result_in_the_same_round(tmp_path, labels, total):
    make_round(tmp_path, "Ada,Bo\nGus,BYE", *labels)
    late = make_round(tmp_path, "Ada,Bo\nGus,Hal", *labels)[1]["id"]
    assert points()["Gus"] == 1
    decide(late, "--win", "Gus")
    assert points()["Gus"] == total


def test_text_that_reverses_what_follows_is_never_written_raw(tmp_path):
    name, label = "Ada\u202eniw", "note\u2067=a\u202bb"
    kept = "Zoë \u05d3\u05d5\u05d3"
    make_round(tmp_path, f"{name},{kept}", label)
    (match,) = matchctl("list", "--json").records
    files = [tmp_path / file for file in ("results.csv", "standings.csv", "page.html", "report.html", "log.jsonl")]
    ran = [
        matchctl("rule", "result", match["id"], "--win", 1, "--reason", name, env={"MATCHCTL_ORGANISER": name}),
        matchctl("results", "--csv", files[0], "--standings", files[1]),
        matchctl("replay", match["id"], "--html", files[2]),
        matchctl("audit", match["id"], "--html", files[3], "--receipts", files[0]),
        matchctl("export", match["id"], "-o", files[4]),
        matchctl("results", "--csv", "-"),
        matchctl("results", "--json"),
        matchctl("explain", match["id"], "--at", 2),
        matchctl("replay", match["id"], "--as", "nobody", code=2),
    ]
    tickets = list((tmp_path / "round-tickets").iterdir())
    texts = [one.out + one.err for one in ran] + [f"{path}{path.read_text('utf-8')}" for path in files + tickets]
    assert [text[:200] for text in texts if set(text) & set("\u202e\u2067\u202b")] == []
    assert (published()[0]["player_1"], published()[0]["player_2"]) == ("Ada\\u202eniw", kept)
