"""PostgreSQL as people have set it up."""

import os
import shutil
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path
from urllib.parse import quote

import grpc
import psycopg
import pytest

from match_service.application import organising
from match_service.store import Store
from tests.faults.relay import Relay
from tests.support.missing import missing
from tests.support.ports import free_port
from tests.support.postgres import PASSWORD, USER, Cluster, execute, hand_over
from tests.support.processes import matchctl
from tests.support.wire import Table

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def cluster():
    with closing(Cluster()) as running:
        yield running


@pytest.fixture
def pgbouncer(cluster):
    """The URL of the cluster through PgBouncer, with that program's own defaults."""
    program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
    program = program or missing("No PgBouncer: apt-get install pgbouncer.")
    with tempfile.TemporaryDirectory() as name:
        folder, port = Path(name), free_port()
        (folder / "users").write_text(f'"judge" "{PASSWORD}"\n')
        (folder / "pgbouncer.ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={cluster.port}\n[pgbouncer]\nlisten_addr = 127.0.0.1\n"
            f"listen_port = {port}\nunix_socket_dir =\nauth_type = scram-sha-256\nauth_file = users\n"
        )
        hand_over(folder)
        with subprocess.Popen([program, "-q", "pgbouncer.ini"], cwd=folder, user=USER) as process:
            try:
                while process.poll() is None:
                    with suppress(psycopg.OperationalError):
                        execute(cluster.url_through(port), "SELECT 1")
                        break
                    time.sleep(0.05)
                yield cluster.url_through(port)
            finally:
                process.kill()


def with_options(url, options):
    return f"{url}{'&' if '?' in url else '?'}options={quote(options)}"


def test_replicas_play_through_pgbouncer(pgbouncer, start_server):
    table = Table(start_server(pgbouncer)).advance(3)
    far = start_server(pgbouncer)
    table.through(far).advance(3).resign(1)
    matchctl("audit", table.id, env=far.local)


@pytest.mark.parametrize(("options", "expected"), [("", "5s"), ("-c lock_timeout=7s", "7s")])
def test_the_wait_for_a_lock_is_bounded_and_the_operator_may_say_how(new_database, options, expected):
    url = new_database()
    Store(url).close()
    body = "BEGIN RAISE 'waits %', current_setting('lock_timeout'); END"
    execute(url, f"CREATE FUNCTION tell() RETURNS trigger LANGUAGE plpgsql AS $${body}$$")
    execute(url, "CREATE TRIGGER tell BEFORE INSERT ON matchctl_events EXECUTE FUNCTION tell()")
    assert f"waits {expected}" in matchctl("token", "--store", with_options(url, options), code=2).err


@pytest.mark.parametrize("where", ["URL", "environment"])
def test_a_database_that_is_slow_to_connect_to_gets_the_time_that_the_operator_gave(cluster, where):
    def slowly(reply):
        # The first reply of a connection.
        if b"SCRAM-SHA-256" in reply:
            time.sleep(2.5 if where == "URL" else 5.5)
        return True

    with closing(Relay([cluster.port])) as relay:
        relay.passes, url = slowly, cluster.url_through(relay.port)
        if where == "URL":
            matchctl("token", "--store", url + "&connect_timeout=30")
        else:
            matchctl("token", "--store", url, env={"PGCONNECT_TIMEOUT": "30"})


@pytest.mark.parametrize("encoding", ["SQL_ASCII", "LATIN1", "UTF8"])
def test_any_label_is_kept_and_found_in_a_database_of_any_encoding(new_database, encoding):
    url = new_database(f"TEMPLATE template0 ENCODING '{encoding}' LOCALE 'C'")
    labels = ["sted=Århus", "sted=Łódź", "sted=?ód?", "会場=東京"]
    ids = [matchctl("new", "4789", "--label", label, "--store", url, "--json").record["id"] for label in labels]
    for _ in ("as written", "as rebuilt"):
        assert [matchctl("list", "--label", label, "--store", url, "--json").record["id"] for label in labels] == ids
        # As the first release kept it.
        assert execute(
            url, "SELECT count(*) FROM match_labels WHERE convert_to(value, 'UTF8') = %s", "århus".encode()
        ) == [(1,)]
        execute(url, "DROP TABLE match_index")


def test_an_id_is_found_by_its_start_under_a_danish_collation(new_database, monkeypatch):
    url = new_database("TEMPLATE template0 LOCALE_PROVIDER icu ICU_LOCALE 'da' ENCODING 'UTF8'")
    ids = ["1aa0000000000000", "aa00000000000000", "ab00000000000000"]
    monkeypatch.setattr(organising, "new_match_id", iter(ids).__next__)
    for _ in ids:
        matchctl("new", "4789", "--store", url)
    with closing(Store(url)) as store:
        found = [store.matches.ids_starting(start, 5) for start in ("1", "1a", "a", "aa")]
    assert found == [ids[:1], ids[:1], ids[1:], ids[1:2]]


@pytest.mark.parametrize("schema", ["Matches", "club-night", ' 100% "fair". Really?'])
def test_a_schema_may_have_any_name(new_database, schema):
    url, quoted = new_database(), '"' + schema.replace('"', '""') + '"'
    execute(url, f"CREATE SCHEMA {quoted}")
    store = with_options(url, "-c search_path=" + quoted.replace(" ", "\\ "))
    match_id = matchctl("simulate", "4789", "--store", store, "--json").record["id"]
    matchctl("audit", match_id[:6], "--store", store)
    assert execute(url, "SELECT DISTINCT schemaname FROM pg_tables WHERE starts_with(tablename, 'match')") == [
        (schema,)
    ]


def test_a_read_only_database_is_read_and_says_why_it_is_not_written(new_database):
    url = new_database()
    match_id = matchctl("simulate", "4789", "--store", url, "--json").record["id"]
    store = with_options(url, "-c default_transaction_read_only=on")
    matchctl("audit", match_id, "--store", store)
    assert "read-only" in matchctl("new", "4789", "--store", store, code=2).err


@pytest.mark.parametrize("busy", [False, True], ids=["idle", "with a move under way"])
def test_a_frozen_database_does_not_keep_a_server_from_stopping(cluster, start_server, busy):
    execute(cluster.url, f"CREATE DATABASE frozen_{busy:d}")
    server = start_server(cluster.url.replace("/postgres?", f"/frozen_{busy:d}?"))
    table = Table(server, clock=600)
    seat = table.asked()[0]
    request = table.request(seat)
    with ThreadPoolExecutor(1) as thread, cluster.frozen():
        move = thread.submit(table.submit, seat, request) if busy else None
        while "has not answered" not in server.log and "cannot be used" not in server.log:
            time.sleep(0.05)
        server.process.terminate()
        assert server.process.wait(25) == 0
        assert move is None or isinstance(move.exception(), grpc.RpcError)
    server.process.communicate()
