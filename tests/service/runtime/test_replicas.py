"""Two servers on one store."""

import time

import pytest

from match_api.v1 import service_pb2 as api
from match_api.v1.log_pb2 import Reseat, Ruling
from tests.support.processes import matchctl
from tests.support.stores import sql
from tests.support.wire import Table, refused


@pytest.fixture
def replicas(start_server, new_store):
    store = new_store()
    return start_server(store), start_server(store)


def follow(table, seat):
    """The entries that come after the present one."""
    stream = table.call("Watch", api.WatchRequest(match_id=table.id, after=table.view().match.entries), seat)
    next(stream)
    return (update.sight for response in stream for update in response.news.updates)


def test_seats_and_watchers_on_one_replica_see_the_moves_made_on_the_other(replicas):
    table = Table(replicas[0])
    far = table.through(replicas[1])
    streams = [follow(far, seat) for seat in (0, 1, 2)]
    for number in range(4, 24):
        table.advance(1)
        assert [next(stream).number for stream in streams] == [number] * 3


def test_a_stale_copy_refuses_no_legal_move_and_a_retry_elsewhere_lands_once(replicas):
    table = Table(replicas[0])
    far = table.through(replicas[1])
    far.view()
    for number in range(4, 34, 3):
        table.advance(2)
        seat = table.asked()[0]
        request = table.request(seat, f"move {number}")
        assert (far.submit(seat, request), table.submit(seat, request)) == (number + 2, number + 2)


def test_a_ticket_replaced_on_one_replica_is_refused_on_the_other(replicas):
    table = Table(replicas[0]).advance(2)
    far, request = table.through(replicas[1]), table.request(1)
    far.view(1)
    new = replicas[0].organiser.rule(table.id, Ruling(reason="lost", reseat=Reseat(seat=1))).tickets[0]
    with refused("UNAUTHENTICATED", "BAD_CREDENTIAL"):
        far.submit(1, request)
    table.tickets[1] = new
    assert far.join(1) == 7


@pytest.mark.parametrize("first_dies", [False, True], ids=["both running", "the one that set it is dead"])
@pytest.mark.slow
def test_a_timeout_fires_once(replicas, first_dies):
    table = Table(replicas[0], clock=1)
    far = table.through(replicas[1])
    if first_dies:
        replicas[0].kill()
    stream = far.call("Watch", api.WatchRequest(match_id=table.id), 0)
    seats = [update.sight.cause.seat for response in stream for update in response.news.updates]
    timeouts = [entry.cause for entry in replicas[1].organiser.read_log(table.id) if entry.cause.HasField("timeout")]
    assert len({(cause.seat, cause.timeout.decision) for cause in timeouts}) == len(timeouts) == 5
    assert [seat for seat in seats if seat] == [1, 2, *(cause.seat for cause in timeouts)]
    assert matchctl("audit", table.id, "--json", env=replicas[1].env).record["verdict"] == "clean"


@pytest.mark.parametrize("store_kind", ["postgres"])
def test_a_replica_catches_up_with_what_was_written_while_it_was_not_listening(replicas):
    table = Table(replicas[0])
    stream = follow(table.through(replicas[1]), 0)
    listener = "FROM pg_stat_activity WHERE datname = current_database() AND starts_with(query, 'LISTEN')"
    while not sql(replicas[0].store, f"SELECT pg_terminate_backend(pid) {listener}"):
        time.sleep(0.02)
    table.advance(3)
    assert [next(stream).number for _ in range(3)] == [4, 5, 6]
