"""The procedures of docs/operations.md, each with a live match that plays on afterwards, and its tables."""

import os
import re
from contextlib import closing
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest
from typer.main import get_command

from match_domain.engine.text import MAX_NAME
from match_domain.log import admission
from match_domain.log.limits import MAX_LOG_BYTES, MAX_LOG_ENTRIES
from match_domain.match.checks import MAX_COMMAND_ID, MAX_TEXT
from match_domain.match.opening import MAX_CLOCK_SECONDS, MAX_LABELS
from match_domain.match.rulings import MAX_ADDED_SECONDS, MAX_REASON
from match_domain.tournament.admission import MAX_ENTRIES, MAX_OWN_ENTRIES, MAX_PAIRINGS
from match_domain.tournament.plan import MAX_PLAYERS, MAX_ROUND_ROBIN_PLAYERS, MAX_ROUNDS
from match_service.application.organisers import MAX_ORGANISERS
from match_service.application.organising import MAX_PAGE, MAX_SIMULATIONS
from match_service.application.tournaments import opening
from match_service.auth.limits import DEFAULT_LIMITS, MAX_MESSAGE_BYTES
from match_service.runtime.feed import UPDATES_A_MESSAGE
from matchctl import BrokenChainError
from matchctl.main import build_app
from tests.docs.reader import DOCS, blocks
from tests.support.event import Dispute
from tests.support.postgres import Cluster, execute
from tests.support.processes import Server, matchctl
from tests.support.tiers import only_in_slow_tier

PAGE = (DOCS / "operations.md").read_text(encoding="utf-8")


def section(name):
    found = [block for block in blocks("operations.md") if block.section == name]
    assert found
    return found


@pytest.fixture(scope="module")
def cluster(pytestconfig):
    """Of its own, so that pg_dump is of the server's version."""
    only_in_slow_tier(pytestconfig)
    with closing(Cluster()) as cluster:
        yield cluster


def database(cluster, name):
    execute(cluster.url, f"CREATE DATABASE {name}")
    return cluster.url.replace("/postgres?", f"/{name}?")


def start_again(server, reader):
    """With the home and store that the reader now has, at the address in the tickets."""
    server.local = {name: reader.env[name] for name in server.local}
    server.start()


@pytest.mark.parametrize("kind", ["SQLite", "PostgreSQL"])
def test_live_matches_play_on_after_a_restore(reader, tmp_path, request, kind):
    store = ""
    if kind == "PostgreSQL":
        cluster = request.getfixturevalue("cluster")
        store = database(cluster, "lost")
        path = f"{cluster.programs}{os.pathsep}{reader.env['PATH']}"
        reader.env |= {"NEW_STORE": database(cluster, "restored"), "PATH": path}
    with closing(Server(tmp_path / "lost", store=store)) as server:
        still, moved = (Dispute(server, tmp_path, clock=600).advance(6) for _ in range(2))
        with closing(still.client), closing(moved.client):
            reader.env |= server.local
            backup, restore = section(kind)
            reader.follow([backup])
            moved.advance(3).catch_up(moved.seats[1])
            server.kill()
            reader.follow([restore])
            assert Path(reader.env["MATCHCTL_HOME"]).name == "restored"
            reader.env |= {"MATCH": moved.id, "ENTRIES": "9", "ADDRESS": server.address}
            reader.follow(section("Restoring to an earlier point"))
            start_again(server, reader)

            still.advance(4).end()
            matchctl("audit", still.id, "--receipts", still.receipts(1), env=server.env)

            with pytest.raises(BrokenChainError, match="ntry 10"):
                moved.join(moved.tickets[0])
            lost_id, lost_receipts = moved.id, moved.receipts(1)
            moved.seats = dict(enumerate(map(moved.join, re.findall(r"seat\d\.\S+", reader.printed)), 1))
            moved.id = moved.seats[1].match_id
            moved.advance(4).end()
            matchctl("audit", moved.id, "--receipts", moved.receipts(1), env=server.env)
            faulty = matchctl("audit", lost_id, "--receipts", lost_receipts, "--json", env=server.env, code=1).record
            assert faulty["first_bad_entry"] == 10


def test_a_live_match_outlasts_a_new_key_and_a_move_to_postgres(reader, tmp_path, cluster):
    with closing(Server(tmp_path / "server")) as server:
        match = Dispute(server, tmp_path).advance(6)
        with closing(match.client):
            reader.env |= server.local | {"NEW_STORE": database(cluster, "moved")}
            reader.follow(section("Keys and tokens"))
            new, _, old = reader.printed.split()
            assert server.organiser.server_key().hex() == new != old
            server.kill()
            reader.follow(section("Moving a store"))
            start_again(server, reader)
            assert server.facts["store"].endswith("/moved")
            match.advance(4).end()
            matchctl("audit", match.id, "--server-key", old, "--receipts", match.receipts(1), env=server.env)


def test_the_limits_are_those_of_the_code():
    stated = re.findall(r"(?m)^\| [^|]+ \| ([\d,]+)[ \w]*(?:, and \[[^|]*)? \|$", PAGE)
    assert [int(figure.replace(",", "")) for figure in stated] == [
        *(MAX_MESSAGE_BYTES / 2**20, MAX_LOG_BYTES / 10**6, MAX_LOG_ENTRIES, MAX_NAME, MAX_LABELS, MAX_TEXT),
        *(MAX_REASON, MAX_COMMAND_ID, MAX_CLOCK_SECONDS, MAX_ADDED_SECONDS, MAX_SIMULATIONS, MAX_PAGE),
        *(UPDATES_A_MESSAGE, admission.MAX_GROWN_BYTES / 10**6, admission.MAX_INTERVENTION_BYTES / 10**6),
        *(admission.MAX_OPENINGS, admission.MAX_IMPORTED_ENTRY_BYTES / 10**6, admission.MAX_CAUSE_BYTES),
        *(admission.MAX_DECK_NAME, MAX_ORGANISERS),
        *(MAX_PLAYERS, MAX_ROUND_ROBIN_PLAYERS, MAX_ROUNDS, MAX_PAIRINGS, MAX_ENTRIES, MAX_OWN_ENTRIES),
        *(DEFAULT_LIMITS.tournaments, opening.PAGE),
    ]
    flags = {flag: float(value.replace(",", "")) for flag, value in re.findall(r"`(--max-\S+)` \| ([\d,]+)", PAGE)}
    serve = get_command(build_app("serve")).commands["serve"]
    assert flags == {one.opts[0]: one.default for one in serve.params if one.opts[0].startswith("--max-")}


def test_the_metrics_are_those_of_a_server(start_server):
    server = start_server("", "--metrics", "127.0.0.1:0")
    with build_opener(ProxyHandler({})).open(f"http://{server.facts['metrics']}/metrics") as page:
        served = set(re.findall(r"# TYPE (matchctl_\w+)(?<!_created) ", page.read().decode()))
    assert set(re.findall(r"(?m)^\| `(matchctl_\w+)`", PAGE)) == served
