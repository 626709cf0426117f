"""What each release stored still opens. The folders beside this file are never edited."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from match_api.v1.games_pb2 import Ending
from match_domain.games import find_game
from match_domain.match.envelopes import unwrap
from matchctl import Client
from matchctl.files.board_file import read_board
from matchctl.files.card_sets import read_card_set
from matchctl.files.decks import read_deck
from matchctl.files.log_file import read_log_file
from tests.released.surface import surface
from tests.support.postgres import execute
from tests.support.processes import Server, matchctl

HERE = Path(__file__).parent


def each(pattern):
    paths = sorted(HERE.glob(pattern))
    assert paths
    return pytest.mark.parametrize("path", paths, ids=lambda path: str(path.relative_to(HERE)))


def event(folder):
    return json.loads((folder / "event.json").read_text())


@each("*/logs/*.jsonl")
def test_a_log_audits_clean_replays_and_is_exported_as_it_came(path, tmp_path):
    matchctl("audit", path, "--server-key", event(path.parents[1])["server_key"])
    assert "After entry" in matchctl("replay", path).out
    match_id = matchctl("import", path, "--json").record["id"]
    matchctl("export", match_id, "-o", tmp_path / "again.jsonl")
    assert read_log_file(tmp_path / "again.jsonl").entries == read_log_file(path).entries


@each("*/results.csv")
def test_receipts_and_published_results_vouch_for_their_logs(path):
    folder = path.parent
    assert any('"refused"' in kept.read_text() for kept in (folder / "receipts").iterdir())
    for log, receipts in (("rewind", path), ("rewind", folder / "receipts"), ("superseded", folder / "receipts")):
        report = matchctl("audit", folder / "logs" / f"{log}.jsonl", "--receipts", receipts, "--json").record
        assert {"name": "receipts", "status": "passed"}.items() <= report["checks"][-1].items()


@each("*/cards/*")
def test_a_card_set_reads_as_the_one_that_its_games_log_pins(path):
    pinned = read_log_file(path.parents[1] / "logs" / f"{path.stem}.jsonl").entries[0].cause.opening.setup.materials
    read, pinned = unwrap(read_card_set(path, find_game(path.stem))), unwrap(pinned)
    for deck in (*getattr(read, "decks", ()), *getattr(pinned, "decks", ())):
        for part in (deck.cards, deck.sideboard):
            part.sort(key=lambda line: line.card)
    assert read == pinned


@each("*/deck.txt")
def test_a_deck_and_a_board_read_as_the_logs_have_them(path):
    friends = read_log_file(path.parent / "logs" / "clocks.jsonl").entries
    deck = read_deck(path, find_game("friends"), unwrap(friends[0].cause.opening.setup.materials))
    joined = friends[1].cause.join.deck
    for read, logged in ((deck.cards, joined.cards), (deck.sideboard, joined.sideboard)):
        assert {line.card: line.count for line in read} == {line.card: line.count for line in logged}
    setup = read_log_file(path.parent / "logs" / "royal-four-ces.jsonl").entries[0].cause.opening.setup
    assert read_board(path.parent / "board.txt", find_game(setup.game)) == setup.materials


def restored(path, tmp_path, request):
    store = str(tmp_path / "matches.sqlite")
    if path.suffix == ".sqlite":
        shutil.copy(path, store)
    elif path.suffix == ".store":
        matchctl("import", path, "--store", store)
    else:
        store = request.getfixturevalue("new_database")()
        # The lines with a backslash are for psql.
        execute(store, "".join(line for line in path.read_text().splitlines(True) if not line.startswith("\\")))
    return store


@pytest.mark.parametrize("name", ["matches.sqlite", "matches.store", "postgres.sql"])
@each("*/keys")
def test_a_store_opens_and_its_live_matches_play_on_with_the_old_tickets_and_keys(path, name, home, tmp_path, request):
    folder, facts = path.parent, event(path.parent)
    for key in shutil.copytree(path, home / "keys").iterdir():
        key.chmod(0o600)
    receipts = shutil.copytree(folder / "receipts", tmp_path / "receipts")
    store = restored(folder / name, tmp_path, request)
    with closing(Server(home, store=store)) as server, Client(server.address, facts["token"]) as client:
        assert {match.id for match in client.matches(labels={"round": 2})} == set(facts["live"])
        for tickets in facts["live"].values():
            seats = [client.join(ticket, receipts=receipts) for ticket in tickets]
            with ThreadPoolExecutor(len(seats)) as pool:
                endings = {result.ending for result in pool.map(lambda seat: seat.play("greedy"), seats)}
            assert endings in ({Ending.ENDING_RULES}, {Ending.ENDING_CAP})
    reports = matchctl("audit", "--all", "--receipts", receipts, "--json", "--store", store).records
    assert [report["verdict"] for report in reports] == ["clean"] * (len(facts["live"]) + 2)


@each("*/surface.json")
def test_no_command_flag_json_key_or_python_name_has_gone(path, tmp_path):
    assert set(json.loads(path.read_text())) - surface(path.parent, tmp_path) == set()
