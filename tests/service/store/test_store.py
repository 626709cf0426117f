"""The store, group commit and the matches in memory, on both databases."""

import asyncio
import stat
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from match_api.v1 import service_pb2 as api
from match_api.v1.log_pb2 import Join
from match_api.v1.store_pb2 import StoreCreated
from match_service.application.application import Application
from match_service.auth.caller import Caller
from match_service.auth.keyring import Keyring
from match_service.auth.tickets import Ticket
from match_service.runtime.heartbeat import Heartbeat
from match_service.runtime.live_matches import LiveMatches
from match_service.runtime.writer import Writer
from match_service.store import Change, ConflictError, Store
from matchctl import MatchError
from tests.support.matches import played
from tests.support.processes import matchctl, spawn
from tests.support.stores import refusing_writes, sql
from tests.support.wire import Table, refused


@pytest.fixture
def store(new_store, monkeypatch):
    location = new_store()
    monkeypatch.setenv("MATCHCTL_STORE", location)
    return location


class CountingStore(Store):
    def __init__(self, path):
        super().__init__(path)
        self.groups = []
        self._save, self.matches.save = self.matches.save, self._count

    def _count(self, changes):
        self.groups.append(len(changes))
        self._save(changes)


def test_an_entry_is_one_stored_event_under_a_fixed_topic(store):
    match = matchctl("simulate", "royal-four-ces", "--json").record
    rows = sql(
        store,
        "SELECT originator_version, topic FROM stored_events WHERE originator_id = ? ORDER BY 1",
        f"match/{match['id']}",
    )
    assert rows == [(number, "matchctl.entry") for number in range(1, match["entries"] + 1)]


def test_the_store_and_key_are_private_and_hold_no_ticket_or_token(home):
    secrets = [Ticket.parse(ticket).secret for ticket in matchctl("new", "royal-four-ces", "--json").record["tickets"]]
    secrets.append(matchctl("token").out.strip().split(".")[1])
    for path in (path for path in home.rglob("*") if path.is_file()):
        assert stat.S_IMODE(path.stat().st_mode) == 0o600
        assert not [
            one for one in secrets if one.encode() in path.read_bytes() or bytes.fromhex(one) in path.read_bytes()
        ]


def test_the_environment_cannot_redirect_the_store(store):
    hijack = {
        "PERSISTENCE_MODULE": "eventsourcing.popo",
        "MATCHCTL_SQLITE_DBNAME": ":memory:",
        "CREATE_TABLE": "no",
    }
    made = matchctl("new", "royal-four-ces", "--json", env=hijack).record
    assert matchctl("list", "--json").record["id"] == made["id"]


def test_what_queues_during_a_commit_is_saved_together_and_a_conflict_costs_only_its_own_match(store):
    store, entries = CountingStore(store), played("royal-four-ces")[:1]

    async def commit(names):
        writer = Writer(store)
        outcomes = await asyncio.gather(
            *(writer.commit(Change(name, entries)) for name in names), return_exceptions=True
        )
        await writer.close()
        return [outcome and type(outcome) for outcome in outcomes]

    assert (asyncio.run(commit("abc")), store.groups) == ([None] * 3, [3])
    assert asyncio.run(commit("dae")) == [None, ConflictError, None]
    assert [store.matches.entries(name) for name in "abcde"] == [entries] * 5


def test_a_move_that_cannot_be_saved_is_shown_to_nobody_and_can_be_retried(own_server):
    table = Table(own_server).advance(2)
    request, before = table.request(1, "retry me"), table.view(1)
    with refusing_writes(own_server.store):
        with refused("UNAVAILABLE", "UNAVAILABLE") as caught:
            table.submit(1, request)
        assert (table.view(1), "/" in caught.value.details()) == (before, False)
    assert (table.submit(1, request), table.submit(2)) == (6, 7)


def test_a_server_notices_what_another_process_wrote(own_server):
    table = Table(own_server).advance(2)
    watching = table.call("Watch", api.WatchRequest(match_id=table.id, after=5), 0)
    next(watching)
    request = table.request(1)
    matchctl("export", table.id, env=own_server.local)
    assert next(watching).news.updates[0].sight.cause.HasField("look")
    watching.cancel()
    assert table.submit(1, request) == 7
    request = table.request(1)
    matchctl("export", table.id, env=own_server.local)
    assert table.submit(1, request) == 9


def test_processes_that_start_together_share_one_store_and_key(store):
    processes = [spawn("new", "royal-four-ces", "--json") for _ in range(3)]
    assert [(process.communicate(timeout=120)[1], process.returncode) for process in processes] == [("", 0)] * 3
    assert {report["key_known_from"] for report in matchctl("audit", "--all", "--json", code=3).records} == {"own"}


def test_memory_is_bounded_and_a_watched_match_stays(home, store):
    ids = [matchctl("new", "royal-four-ces", "--json").record["id"] for _ in range(4)]
    store = Store(store)

    async def load_all():
        matches = LiveMatches(store, Writer(store), Keyring(home / "keys"), Heartbeat(store), capacity=2)
        watched, idle = await matches.get(ids[0]), await matches.get(ids[1])
        with matches.watching(watched):
            for match_id in ids[2:]:
                await matches.get(match_id)
            assert (len(matches), await matches.get(ids[0]) is watched) == (2, True)
        assert await matches.get(ids[1]) is not idle
        await matches.close()

    asyncio.run(load_all())


def test_a_call_that_is_cancelled_while_it_commits_leaves_the_match_sound(home, store):
    tickets = [Ticket.parse(one) for one in matchctl("new", "royal-four-ces", "--json").record["tickets"]]

    async def cancel_a_join():
        application = Application(Store(store), Keyring(home / "keys"))
        join = api.JoinRequest(command_id="j", join=Join(entropy=bytes(16)))
        await application.call("GetView", Caller(ticket=tickets[0]), api.GetViewRequest())
        joining = asyncio.create_task(application.call("Join", Caller(ticket=tickets[0]), join))
        await asyncio.sleep(0)
        assert joining.cancel()
        entries = [(await application.call("Join", Caller(ticket=one), join)).entry for one in reversed(tickets)]
        await application.close()
        return entries

    assert asyncio.run(cancel_a_join()) == [3, 2]


@pytest.mark.parametrize(
    "damage",
    [
        "DELETE FROM stored_events",
        "UPDATE stored_events SET state = 'nonsense'",
        "UPDATE stored_events SET state = (SELECT state FROM stored_events WHERE originator_version = 9)",
    ],
)
def test_a_damaged_stored_log_is_not_served_and_its_audit_names_the_entry(home, store, damage):
    match_id = matchctl("simulate", "royal-four-ces", "--json").record["id"]
    sql(store, f"{damage} WHERE originator_version = 40")
    assert matchctl("audit", match_id, "--json", code=1).record["first_bad_entry"] == 40
    assert "entry 40" in matchctl("fork", match_id, "--at", 50, code=1).err
    store = Store(store)
    with pytest.raises(MatchError, match="damaged at entry 40"):
        asyncio.run(LiveMatches(store, Writer(store), Keyring(home / "keys"), Heartbeat(store), 9).get(match_id))


def test_the_index_is_rebuilt_from_the_events(store):
    matchctl("simulate", "royal-four-ces", "-n", 2, "--label", "round=1")
    matchctl("new", "royal-four-ces")
    before = [matchctl("list", "--json", *flags).records for flags in ((), ("--label", "round=1"))]
    sql(store, "DROP TABLE match_index")
    assert [matchctl("list", "--json", *flags).records for flags in ((), ("--label", "round=1"))] == before
    assert list(map(len, before)) == [3, 2]


def test_a_newer_store_is_refused(store):
    matchctl("token")
    newer = StoreCreated(format_version=3).SerializeToString()
    sql(store, "UPDATE stored_events SET state = ? WHERE originator_id = 'store'", newer)
    assert "format version 3" in matchctl("list", code=2).err


def test_another_kind_of_file_is_left_alone(tmp_path):
    sql(tmp_path / "matches.sqlite", "CREATE TABLE recipes (name)")
    assert "another program's database" in matchctl("token", "--store", tmp_path / "matches.sqlite", code=2).err
    (tmp_path / "notes.txt").write_text("dear diary\n" * 50)
    assert "not a database" in matchctl("token", "--store", tmp_path / "notes.txt", code=2).err
    assert "no store at" in matchctl("list", "--store", tmp_path / "typo.sqlite", code=2).err
    assert not (tmp_path / "typo.sqlite").exists()


def test_closing_waits_for_a_query_in_another_thread_and_refuses_later_ones(store):
    """SQLite would crash the process."""

    def poll(opened, begun):
        while True:
            opened.matches.last_place()
            begun.set()

    with ThreadPoolExecutor(1) as thread:
        for _ in range(20):
            opened, begun = Store(store), Event()
            polling = thread.submit(poll, opened, begun)
            assert begun.wait(60)
            opened.close()
            with pytest.raises(MatchError, match="has been closed"):
                polling.result()
