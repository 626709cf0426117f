"""`export --table`, read back with pandas."""

import json
import re
import runpy
import shlex
import shutil

import pandas as pd
import pytest

from match_domain.review.tables import TABLES
from match_service.application import organising
from matchctl.files.log_file import log_text, read_log_file
from tests.docs.reader import DOCS, blocks
from tests.support.paths import ROOT
from tests.support.processes import matchctl

GAME = "royal-four-ces"
LOGS = ROOT / "tests" / "released" / "format-1" / "logs"
SHORT = ("--option", "max_turns=2")


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")


def table(kind, *words):
    said = matchctl("export", "--table", kind, *words, "-o", f"{kind}.csv", "--json").record
    read = pd.read_csv(f"{kind}.csv")
    assert (said["table"], said["rows"], list(read)) == (kind, len(read), list(TABLES[kind].columns))
    return read


def simulate(*words):
    return matchctl("simulate", GAME, *SHORT, *words, "--json").record["id"]


def ids(column):
    return list(column.str.lstrip("'"))


def test_labels_choose_matches_and_names_stay_text(where, tmp_path):
    label = f"event={tmp_path.name[-20:]}"
    made = [simulate("--label", label, "--player", "=1+1", "--player", 'Zoë, "Z"') for _ in range(2)]
    simulate()
    matches = table("matches", "--label", label)
    assert ids(matches.id) == made
    assert (matches.player_1[0], matches.player_2[0]) == ("'=1+1", 'Zoë, "Z"')
    assert json.loads(matches.options[0])["max_turns"] == "2"
    assert [matches[name].dtype for name in ("turns", "in_results")] == [int, bool]
    actions = table("actions", *made)
    assert list(actions.groupby("id", sort=False).size()) == list(matches.actions)
    assert (pd.to_datetime(actions.time) >= pd.to_datetime(matches.opened[0])).all()
    assert (actions.seconds >= 0).all()
    saved = (tmp_path / "work" / "actions.csv").read_text(encoding="utf-8")
    assert saved == "\ufeff" + matchctl("export", "--table", "actions", *made).out


@pytest.mark.parametrize("match_id", ["1234567890123456", "12e4567890123456", "0000000000000012"])
def test_an_id_like_a_number_keeps_every_digit(match_id, monkeypatch):
    monkeypatch.setattr(organising, "new_match_id", lambda: match_id)
    matchctl("new", GAME)
    matchctl("rule", "result", match_id, "--win", 1, "--reason", "No show")
    assert list(table("matches").merge(table("events"), on="id").id) == [f"'{match_id}"]


def test_a_fork_marks_what_it_inherited():
    parent = simulate()
    fork = matchctl("fork", parent, "--at", 6, "--playout", "--json").record["id"]
    matches = table("matches")
    assert (ids(matches.id), list(matches.in_results)) == ([parent, fork], [True, False])
    assert (ids(matches.parent)[1], matches.forked_at[1]) == (parent, 6)
    for kind in ("actions", "events"):
        rows = table(kind)
        assert rows.inherited.any()
        assert list(rows.inherited) == list((rows.id == matches.id[1]) & (rows.entry <= 6))


def test_a_folder_of_released_logs_gives_each_match_once(home):
    for name in ("4789", "clocks", "rewind", "superseded"):
        shutil.copy(LOGS / f"{name}.jsonl", ".")
    events = table("events", ".", LOGS / "4789.jsonl")
    assert events.id.nunique() == 4
    assert not events.duplicated(["id", "entry", "place"]).any()
    assert "timeout" in set(events.cause)
    assert "4789" in set(events.game)
    assert not home.exists()


def test_a_tournament_gives_its_matches_from_the_store_or_its_folder():
    simulate()
    cup = matchctl("tournament", "simulate", "--game", GAME, "--players", 2, "--rounds", 1, *SHORT, "--json").record[
        "id"
    ]
    stored = table("matches", cup)
    assert [json.loads(labels)["round"] for labels in stored.labels] == ["1"]
    matchctl("export", cup, "-o", "site", "--no-replays")
    for name in ("site", "site/tournament.jsonl"):
        assert table("matches", name).equals(stored)


def test_a_secret_log_is_read_only_when_it_is_named_alone(dispute, server, tmp_path):
    live = dispute().advance(2)
    done = matchctl("simulate", GAME, *SHORT, "--json", env=server.env).record["id"]
    length = server.organiser.view(live.id).match.entries

    def export(*words, code=0, **env):
        return matchctl("export", "--table", "events", *words, env=server.env | env, code=code)

    ran = export(live.id, done)
    assert (live.id in ran.out, done in ran.out, live.id in ran.err) == (False, True, True)
    assert "None of these logs is released" in export(live.id, live.id, code=2).err
    assert export(live.id, code=2, MATCHCTL_TOKEN=live.tickets[0]).out == ""
    export(live.id, "-o", tmp_path, code=2)
    assert server.organiser.view(live.id).match.entries == length
    ran = export(live.id)
    assert live.id in ran.out
    assert f"entry {length + 1} tells the players that you looked" in ran.err


def test_with_no_choice_what_is_not_released_is_left_out():
    waiting = matchctl("new", GAME, "--json").record["id"]
    assert "None of these logs is released" in matchctl("export", "--table", "matches", code=2).err
    simulate()
    ran = matchctl("export", "--table", "matches")
    assert len(ran.out.splitlines()) == 2
    assert f"not yet released: {waiting}" in ran.err


def test_a_failure_names_the_log_and_leaves_the_earlier_table(tmp_path):
    good, folder = LOGS / f"{GAME}.jsonl", tmp_path / "work"
    table("actions", good)
    before = (folder / "actions.csv").read_bytes()
    entries = read_log_file(LOGS / "fork.jsonl").whole()
    next(entry for entry in entries if entry.cause.HasField("action")).cause.seat = 9
    (tmp_path / "bad.jsonl").write_text(log_text(entries), encoding="utf-8")
    for name, words in (("bad.jsonl", ("was altered", "does not fit")), ("lost.jsonl", ("cannot be read",))):
        err = matchctl("export", "--table", "actions", good, tmp_path / name, "-o", "actions.csv", code=2).err
        assert all(word in err for word in (name, *words)), err
        assert [path.read_bytes() for path in folder.iterdir()] == [before]


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        ("--table moves", "takes matches, actions or events"),
        ("--table events --whole-store", "does not go with --whole-store"),
        ("--table events --no-replays", "does not go with --no-replays"),
        ("--table events abcd --all", "not both"),
        ("--table events --json", "add -o FILE.csv"),
        ("--table events -o .", "is a folder"),
        ("--table events -o events.xlsx", "Name the file events.csv"),
        ("--table events -o results.csv", "not an earlier copy"),
        ("--table events .", "has no logs"),
        ("--table events", "No match fits"),
        ("abcd abce", "Only --table takes several"),
    ],
)
def test_a_wrong_call_gets_advice(words, advice):
    shutil.copy(LOGS.parent / "results.csv", ".")
    assert advice in matchctl("export", *words.split(), code=2).err


def test_the_manuals_example_runs(tmp_path):
    commands, example = (block for block in blocks("reviewing.md") if block.section == "Tables")
    for line in commands.text.splitlines():
        matchctl(*shlex.split(line)[1:])
    (tmp_path / example.file).write_text(example.text, encoding="utf-8")
    assert set(runpy.run_path(str(tmp_path / example.file))["chosen"].result) == {"win", "loss"}


@pytest.mark.parametrize("kind", TABLES)
def test_the_manual_has_every_column_and_no_other(kind):
    page = (DOCS / "reviewing.md").read_text(encoding="utf-8")
    rows = page.partition(f"\n| `{kind}` | a row")[2].partition("\n\n")[0].splitlines()[2:]
    named = [name for row in rows for name in re.findall(r"`(\w+)`", row.split("|")[1])]
    assert sorted(named) == sorted(TABLES[kind].columns)
