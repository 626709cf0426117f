"""PostgreSQL as people have set it up."""

import os
import shutil
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from urllib.parse import quote

import grpc
import psycopg
import pytest

from match_api.v1.service_pb2 import MatchSummary
from match_service.application import organising
from match_service.store import Change, Store
from tests.faults.relay import Relay
from tests.support.matches import played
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


@pytest.mark.parametrize("isolation", ["read committed", "serializable"])
def test_a_commit_waits_for_the_one_before_so_that_a_follower_misses_neither(new_database, isolation):
    url, log = new_database(), played("4789")[:2]
    database = execute(url, "SELECT current_database()")[0][0]
    execute(url, f"ALTER DATABASE {database} SET default_transaction_isolation = '{isolation}'")
    waits = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'"
    with closing(Store(url)) as one, closing(Store(url)) as other, ThreadPoolExecutor() as threads:
        body = "BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NULL; END"
        execute(url, f"CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS $${body}$$")
        when = "FOR EACH ROW WHEN (NEW.originator_id = 'match/slow')"
        execute(url, f"CREATE TRIGGER stall AFTER INSERT ON matchctl_events {when} EXECUTE FUNCTION stall()")
        place, saves = one.matches.last_place(), []
        with psycopg.connect(url) as stalling:
            stalling.execute("SELECT pg_advisory_xact_lock(1)")
            for store, name in ((one, "slow"), (other, "quick")):
                summary = MatchSummary(id="both", game="4789")
                saves.append(threads.submit(store.matches.save, [Change(name, log, summary)]))
                while len(execute(url, waits)) < len(saves):
                    assert not saves[-1].done()
                    time.sleep(0.01)
        assert [save.result() for save in saves] == [None, None]
        assert list(one.matches.grown_since(place)[1]) == ["slow", "quick"]


def test_a_commit_does_not_wait_for_a_vacuum(new_database):
    url, log = new_database(), played("4789")[:2]
    with closing(Store(url)) as store, psycopg.connect(url) as vacuum:
        vacuum.execute("LOCK TABLE matchctl_events IN SHARE UPDATE EXCLUSIVE MODE")
        store.matches.save([])
        store.matches.save([Change("a", log)])
        assert store.matches.entries("a") == log


def test_a_table_that_was_small_is_not_read_whole_by_each_commit_once_it_has_grown(new_database):
    url, log = new_database(), played("4789")[:2]
    others = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'matchctl'"
    scans = "SELECT seq_tup_read FROM pg_stat_user_tables WHERE relname = 'matchctl_events' AND n_tup_ins > 3000"
    with closing(Store(url)) as store:
        execute(url, "ANALYZE matchctl_events")
        for size in (10, 3000):
            store.matches.save([Change(f"{size} {number}", log[:1]) for number in range(size)])
            for number in range(10):
                store.matches.save([Change(f"{size} {number}", log[1:], follows=log[0])])
    # A connection reports its counts as it ends.
    while execute(url, others) or not (read := execute(url, scans)):
        time.sleep(0.02)
    assert read[0][0] < 3000


def test_a_listener_is_woken_only_by_another_process_and_for_its_own_matches(new_database):
    url, log, woken = new_database(), played("4789")[:1], SimpleQueue()
    with closing(Store(url)) as own, closing(Store(url)) as other, own.listening({"a", "b"}, lambda: woken.put(1)):
        assert woken.get(timeout=30), "as it begins"
        own.matches.save([Change("a", log)])
        other.matches.save([Change("c", log), Change("ab", log)])
        with pytest.raises(Empty):
            woken.get(timeout=0.3)
        other.matches.save([Change("d", log), Change("b", log)])
        assert woken.get(timeout=30)
        other.matches.save([Change(f"{number:016}", log) for number in range(500)])
        assert woken.get(timeout=30), "too many to name"
        execute(url, "NOTIFY matchctl_events, '0123456789abcdef'")
        assert woken.get(timeout=30), "as the first release does"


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
