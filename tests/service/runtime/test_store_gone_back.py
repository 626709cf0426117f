"""An older copy of the store under a running server, as after a failover to a standby that lags."""

import pytest

from match_api.v1 import service_pb2 as api
from match_api.v1.log_pb2 import Note, Reseat, Rewind, Ruling
from matchctl import Client, MatchError
from tests.support.processes import matchctl
from tests.support.stores import Snapshot, sql
from tests.support.wire import Table, refused


def versions(server, stream):
    statement = "SELECT originator_version FROM stored_events WHERE originator_id = ? ORDER BY 1"
    return [version for (version,) in sql(server.store, statement, stream)]


def note_elsewhere(server, table, times):
    for _ in range(times):
        matchctl("rule", "note", table.id, "--reason", "on the older copy", env=server.local)


def watch(table):
    stream = table.call("Watch", api.WatchRequest(match_id=table.id, after=table.view().match.entries), 0)
    next(stream)
    return stream


@pytest.mark.parametrize("grown", [0, 2, 3], ids=["shorter", "as long", "longer"])
def test_a_move_after_lost_entries_is_refused_and_the_match_still_loads(own_server, grown):
    table = Table(own_server).advance(2)
    older = Snapshot(own_server.store)
    seat = table.advance(2).asked()[0]
    request = table.request(seat)
    older.put_back()
    note_elsewhere(own_server, table, grown)
    with refused("DATA_LOSS", "DAMAGED") as caught:
        table.submit(seat, request)
    sentence = f"lost what followed entry 5 of match {table.id}, which had reached entry 7"
    assert sentence in caught.value.details()
    assert own_server.log.count(sentence) == 1
    assert versions(own_server, f"match/{table.id}") == list(range(1, 6 + grown))
    assert table.view().match.entries == 5 + grown
    table.advance(2).resign(1)
    matchctl("audit", table.id, env=own_server.env)


def test_a_match_that_is_wholly_lost_is_not_written_to_and_its_ticket_says_why(own_server):
    older = Snapshot(own_server.store)
    table = Table(own_server)
    older.put_back()
    with refused("DATA_LOSS", "DAMAGED") as caught:
        table.resign(1)
    assert f"has lost match {table.id}" in caught.value.details()
    assert versions(own_server, f"match/{table.id}") == []
    with refused("NOT_FOUND", "NOT_FOUND") as caught:
        table.view(1)
    assert "as after a restore: ask the organiser for a new ticket" in caught.value.details()


def test_a_view_a_retry_and_a_resumed_stream_get_nothing_that_the_store_lacks(own_server):
    viewed, retried = Table(own_server), Table(own_server)
    older = Snapshot(own_server.store)
    viewed.advance(2)
    seat = retried.asked()[0]
    request = retried.request(seat, "once")
    assert retried.submit(seat, request) == 4
    older.put_back()
    assert viewed.view().match.entries == 3
    with refused("DATA_LOSS", "DAMAGED"):
        retried.submit(seat, request)
    with refused("OUT_OF_RANGE", "NO_SUCH_ENTRY") as caught:
        viewed.news(1, after=5)
    assert "the store has gone back" in caught.value.details()


@pytest.mark.parametrize("ruling", [{"note": Note()}, {"reseat": Reseat(seat=1)}, {"rewind": Rewind(at=4)}], ids=min)
def test_a_ruling_after_lost_entries_stores_nothing(own_server, ruling):
    table = Table(own_server)
    older = Snapshot(own_server.store)
    own_server.organiser.rule(table.id, Ruling(reason="lost", reseat=Reseat(seat=1)))
    older.put_back()
    before = sql(own_server.store, "SELECT count(*) FROM stored_events")
    with pytest.raises(MatchError, match="rewind the match to entry 3"):
        own_server.organiser.rule(table.id, Ruling(reason="why not", **ruling))
    assert sql(own_server.store, "SELECT count(*) FROM stored_events") == before


@pytest.mark.parametrize("other_history", [False, True], ids=["shorter", "as long"])
def test_open_streams_end_by_themselves_and_those_of_whole_matches_go_on(own_server, other_history):
    moved, still = Table(own_server), Table(own_server)
    put_back = Snapshot(own_server.store)
    if other_history:
        older = put_back
        note_elsewhere(own_server, moved, 1)
        put_back = Snapshot(own_server.store)
        older.put_back()
    lost, whole = watch(moved), watch(still)
    moved.advance(1)
    assert next(lost).news.updates[0].sight.number == 4
    put_back.put_back()
    with refused("DATA_LOSS", "DAMAGED"):
        next(lost)
    note_elsewhere(own_server, still, 1)
    assert next(whole).news.updates[0].sight.number == 4
    whole.cancel()


def test_a_stream_follows_other_processes_from_an_earlier_position(own_server):
    table, other = Table(own_server), Table(own_server)
    stream, older = watch(table), Snapshot(own_server.store)
    followed = watch(other)
    note_elsewhere(own_server, other, 3)
    while next(followed).news.updates[-1].sight.number < 6:
        pass
    followed.cancel()
    older.put_back()
    note_elsewhere(own_server, table, 1)
    assert next(stream).news.updates[0].sight.number == 4
    stream.cancel()


@pytest.mark.parametrize("grown", [False, True], ids=["shorter", "as long"])
def test_tokens_are_those_that_the_store_has(own_server, grown):
    def issue(name, env):
        return matchctl("token", name, env=env).out.strip()

    def holders(token):
        return matchctl("token", "--list", env=own_server.env | {"MATCHCTL_TOKEN": token}).out.split()

    older = Snapshot(own_server.store)
    forgotten = issue("Ann", own_server.env)
    assert holders(forgotten) == ["Ann", "judge"]
    older.put_back()
    if grown:
        assert holders(issue("Bob", own_server.local)) == ["Bob", "judge"]
    with Client(own_server.address, forgotten) as client, pytest.raises(MatchError, match="unknown or revoked"):
        list(client.matches())
    assert holders(issue("Cy", own_server.env)) == ["Bob"] * grown + ["Cy", "judge"]
    assert versions(own_server, "tokens") == list(range(1, 3 + grown))
