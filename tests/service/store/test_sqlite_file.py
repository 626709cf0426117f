"""A store's file that is deleted, replaced or read-only."""

import os
import shutil
import subprocess
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc

from match_service.store import Store
from match_service.store.sqlite_file import SqliteFile
from tests.support.missing import missing
from tests.support.processes import MATCHCTL, matchctl
from tests.support.stores import sql
from tests.support.wire import Table, refused


def wait_for_health(server, status):
    stub = health_pb2_grpc.HealthStub(server.channel())
    for answer in stub.Watch(health_pb2.HealthCheckRequest(), timeout=30):
        if answer.status == health_pb2.HealthCheckResponse.ServingStatus.Value(status):
            return


@pytest.mark.parametrize("mishap", ["folder deleted", "file deleted", "log deleted", "replaced", "written over"])
@pytest.mark.sweep
def test_no_move_is_acknowledged_into_a_file_that_is_not_the_store(start_server, tmp_path, mishap):
    store, older = tmp_path / "store" / "matches.sqlite", tmp_path / "older.sqlite"
    server = start_server(str(store))
    table = Table(server)
    sql(store, "VACUUM INTO ?", str(older))
    matchctl("simulate", "royal-four-ces", env=server.env)
    sql(store, "PRAGMA wal_checkpoint(RESTART)")
    seat = table.advance(1).asked()[0]
    request = table.request(seat)
    {
        "folder deleted": lambda: shutil.rmtree(store.parent),
        "file deleted": store.unlink,
        "log deleted": Path(f"{store}-wal").unlink,
        "replaced": lambda: older.replace(store),
        "written over": lambda: shutil.copyfile(older, store),
    }[mishap]()
    with refused("UNAVAILABLE", "UNAVAILABLE"):
        table.submit(seat, request)
    with refused("UNAVAILABLE", "UNAVAILABLE"):
        table.view()
    wait_for_health(server, "NOT_SERVING")
    assert "deleted or replaced while in use" in server.log
    assert store.exists() == (mishap not in ("folder deleted", "file deleted"))


def test_an_idle_server_notices_too_and_goes_on_once_the_folder_is_moved_back(start_server, tmp_path):
    server = start_server(str(tmp_path / "store" / "matches.sqlite"))
    table = Table(server)
    (tmp_path / "store").rename(tmp_path / "aside")
    wait_for_health(server, "NOT_SERVING")
    (tmp_path / "aside").rename(tmp_path / "store")
    assert table.advance(2).view().match.entries == 5
    wait_for_health(server, "SERVING")


def test_a_file_that_a_vacuum_shrinks_is_still_the_store(tmp_path):
    path = tmp_path / "matches.sqlite"
    matchctl("token", "--store", path)
    sql(path, "CREATE TABLE ballast AS SELECT zeroblob(1000000)")
    with closing(Store(path)) as store:
        for statement in ("DROP TABLE ballast", "VACUUM", "PRAGMA wal_checkpoint(TRUNCATE)"):
            sql(path, statement)
        assert path.stat().st_size < 1_000_000
        store.probe()


def test_commits_are_synced_through_the_drives_cache(tmp_path):
    with closing(SqliteFile(tmp_path / "matches.sqlite").connect()) as connection:
        settings = ("synchronous", "fullfsync", "checkpoint_fullfsync")
        assert [connection.execute(f"PRAGMA {name}").fetchone()[0] for name in settings] == [2, 1, 1]


def bound_by_permissions(*words):
    """Root is, once it gives up the power to override them."""
    prefix = []
    if os.geteuid() == 0:
        program = shutil.which("setpriv") or missing("No setpriv: apt-get install util-linux.")
        prefix = [program, "--bounding-set=-dac_override", "--inh-caps=-dac_override"]
    return subprocess.run([*prefix, *MATCHCTL, *map(str, words)], capture_output=True, text=True, timeout=60)


@contextmanager
def read_only(paths):
    for path in paths:
        path.chmod(path.stat().st_mode & ~0o222)
    try:
        yield
    finally:
        for path in paths:
            path.chmod(path.stat().st_mode | 0o200)


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.slow
def test_a_read_only_home_is_read_and_says_why_it_is_not_written(home, tmp_path):
    match_id = matchctl("simulate", "4789", "--json").record["id"]
    live = matchctl("new", "4789", "--json").record["id"]
    with read_only([home, *home.rglob("*")]):
        for words in (
            ["list"],
            ["replay", match_id],
            ["audit", match_id],
            ["results"],
            ["export", match_id],
            ["export", "--whole-store", "-o", tmp_path / "all.store"],
        ):
            ran = bound_by_permissions(*words)
            assert (ran.returncode, bool(ran.stdout or words[-1].exists())) == (0, True), ran.stderr
        for words in (["new", "4789"], ["rule", "note", live, "--reason", "x"], ["serve", "--listen", "127.0.0.1:0"]):
            ran = bound_by_permissions(*words)
            assert (ran.returncode, "Make both writable" in " ".join(ran.stderr.split())) == (2, True), ran.stderr


@pytest.mark.parametrize("what", ["the file", "the folder", "a copy in use", "a copy in use, without its index"])
def test_a_read_only_store_shows_its_latest_matches_and_is_left_as_it_is(tmp_path, what):
    path = tmp_path / "store" / "matches.sqlite"
    with closing(Store(path)):
        match_id = matchctl("new", "4789", "--store", path, "--json").record["id"]
        if "copy" in what:
            path = shutil.copytree(path.parent, tmp_path / "copy") / path.name
            assert Path(f"{path}-wal").stat().st_size
    if "without" in what:
        Path(f"{path}-shm").unlink()
    before = files_in(path.parent)
    with read_only({"the file": [path], "the folder": [path.parent]}.get(what, [path.parent, *before])):
        ran = bound_by_permissions("list", "--store", path, "--json")
    assert match_id in ran.stdout, ran.stderr
    assert files_in(path.parent) == before
