"""What the second release added still opens. test_released.py also takes its logs. The folder is never edited."""

import csv
import json
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from urllib.parse import urlsplit

import pytest

from match_domain.tournament.procedure import next_pairing
from match_domain.tournament.tournament import Tournament
from matchctl import Client, MatchError
from matchctl.files.tournament_log import read_tournament_log
from tests.released.make_2 import ADDRESS
from tests.released.surface_2 import added_surface, caveats_in
from tests.released.test_released import HERE, each, event, restored
from tests.support.processes import Server, matchctl

FOLDER = HERE / "release-2"
FACTS = event(FOLDER)
PUBLISHED = FOLDER / "tournaments" / "published"


def entries_in(folder):
    return read_tournament_log(folder / "tournament.jsonl").entries


def rows_in(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def passed(report):
    return {check["name"] for check in report["checks"] if check["status"] == "passed"}


@each("release-2/tournaments/*")
def test_a_tournament_audits_clean_with_the_caveats_that_it_had(path):
    assert caveats_in(path, FACTS["server_key"]) == FACTS["caveats"][path.name]


@each("release-2/tournaments/*")
def test_its_seed_gives_the_same_pairings_and_its_log_the_same_sheets(path, tmp_path):
    entries = entries_in(path)
    seed = next(entry.event.closed.seed for entry in entries if entry.event.HasField("closed"))
    state, logged, again = Tournament.before(entries[0]), [], []
    for entry in entries:
        if entry.event.HasField("round_paired") and not entry.event.round_paired.by_hand:
            logged.append(entry.event.round_paired)
            again.append(next_pairing(state, seed))
        state.apply(entry)
    assert again == logged != []
    matchctl("export", path / "tournament.jsonl", "-o", tmp_path / "site", "--no-replays")
    for name in ("standings.csv", "tables.csv"):
        assert rows_in(tmp_path / "site" / name) == rows_in(path / name)


def test_the_tournaments_have_every_event_format_tie_break_and_source_of_a_result():
    folders = list((FOLDER / "tournaments").iterdir())
    events = [entry.event for folder in folders for entry in entries_in(folder)]
    openings = [one.opened for one in events if one.HasField("opened")]
    assert len({one.WhichOneof("kind") for one in events}) == 23
    assert {(one.format, one.seats) for one in openings} == {(1, 2), (1, 4), (2, 2), (3, 2), (3, 4)}
    assert len({name for one in openings for name in one.tie_breaks}) == 7
    sources = {row["source"] for folder in folders for row in rows_in(folder / "tables.csv")}
    assert sources == {"", "played", "reported", "ruled", "penalty", "time"}


@pytest.mark.parametrize("name", ["receipts", "seal.txt"])
def test_receipts_and_a_seal_vouch_for_the_published_folder(name):
    report = matchctl("audit", PUBLISHED, "--receipts", FOLDER / name, "--json").record
    assert passed(report) >= {"receipts", "decks", "files"}
    assert report["key_known_from"] == ("receipts" if name == "receipts" else None)


def test_removed_seats_are_still_read_as_removed():
    log = FOLDER / "logs" / "removed.jsonl"
    report = matchctl("audit", log, "--receipts", FOLDER / "receipts", "--json").record
    assert "receipts" in passed(report)
    assert [one["kind"] for one in report["interventions"]] == ["remove", "remove", "result"]
    match = matchctl("import", log, "--json").record
    assert (match["removed"], match["winners"]) == ([2, 3], [1])


def play_every_game(client, link, receipts):
    for seat in client.tournament(link).seats(receipts=receipts):
        seat.play("greedy")


def wait_for_the_round(cup, players):
    for _ in range(2400):
        if not cup.overview().tournament.tables_out:
            return
        for failure in filter(None, (one.exception() for one in players if one.done())):
            raise failure
        time.sleep(0.05)
    pytest.fail("The round did not end.")


@pytest.mark.sweep
@pytest.mark.parametrize("name", ["matches.sqlite", "matches.store", "postgres.sql"])
def test_a_store_opens_and_its_live_tournament_goes_on_with_the_old_links_and_slips(name, home, tmp_path, request):
    for key in shutil.copytree(FOLDER / "home" / "keys", home / "keys").iterdir():
        key.chmod(0o600)
    receipts, store = (
        shutil.copytree(FOLDER / "receipts", tmp_path / "receipts"),
        restored(FOLDER / name, tmp_path, request),
    )
    sheet = rows_in(FOLDER / "live" / "links.csv")
    with (
        closing(Server(home, store=store)) as server,
        ThreadPoolExecutor(len(sheet)) as pool,
        Client(server.address, FACTS["token"]) as client,
    ):

        def run(*words):
            return matchctl("tournament", *words, "--json", env=server.env).records

        links = [row["link"].replace(ADDRESS, server.address) for row in sheet]
        cup = client.create_tournament(
            "Live", "cosplay-battle", rules_version=2, options={"max_turns": 4}, rounds=2, best_of=3,
            round_minutes=600, command_id="live cup",
        )  # fmt: skip
        assert cup.overview().tournament.id == FACTS["tournament"]
        assert (
            client.create_match("rex", seats=3, rules_version=2, command_id="three seats").match.id == FACTS["removed"]
        )
        assert [(one.member_id, one.link) for one in cup.links(address=ADDRESS).links] == [
            (row["member_id"], urlsplit(row["link"]).fragment) for row in sheet
        ]
        with pytest.raises(MatchError, match="was replaced"):
            client.tournament(FACTS["revoked_link"].replace(ADDRESS, server.address)).place()
        assert run("enter", FACTS["invitation"], "Wren")[0]["number"] == 1
        assert [one["existed"] for one in run("add", "Live", "--from", FOLDER / "live" / "roster.csv")] == [True] * 7

        run("answer", "Live", "Teal")
        assert run("report", links[3], "--win", "Olive", "--score", "2-1")[0]["result"]["winners"] == [3]
        assert run("report", "Live", "--from", FOLDER / "live" / "slips.csv")[0]["result"]["winners"] == [6]
        players = [pool.submit(play_every_game, client, link, receipts) for link in links]
        wait_for_the_round(cup, players)
        run("pair", "Live")
        wait_for_the_round(cup, players)
        run("close", "Live")
        for player in players:
            player.result(timeout=120)
        assert run("show", "Live", "--player", "Umber")[0]["rounds"][1]["result"]["source"] == "penalty"
    for tournament in ("Live", "Finished"):
        report = matchctl("audit", tournament, "--receipts", receipts, "--json", "--store", store).record
        assert passed(report) >= {"receipts", "decks", "pairings", "results"}
    matchctl("export", "Finished", "-o", tmp_path / "site", "--no-replays", "--store", store)
    assert entries_in(tmp_path / "site") == entries_in(PUBLISHED)


def test_no_command_flag_json_key_column_or_python_name_has_gone(tmp_path):
    assert set(json.loads((FOLDER / "added-surface.json").read_text())) - added_surface(FOLDER, tmp_path) == set()
