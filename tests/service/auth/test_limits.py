"""Past a limit, a clear refusal; and the limit of one caller costs the others nothing."""

import re
import secrets
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from itertools import chain, islice
from queue import SimpleQueue

import grpc
import pytest

from match_api.v1 import service_pb2 as api
from match_api.v1.log_pb2 import Note, Ruling
from match_api.v1.service_pb2_grpc import MatchServiceStub
from match_service.auth.limits import MAX_MESSAGE_BYTES
from match_service.store import Store
from matchctl import Client, MatchError
from tests.support.processes import bearer
from tests.support.wire import Table, refused


@pytest.fixture
def limited(start_server, new_store):
    return lambda *flags: start_server(new_store(), *flags)


@pytest.fixture
def store_kind():
    """No limit depends on the store."""
    return "sqlite"


def watch(table, seat):
    stream = table.call("Watch", api.WatchRequest(match_id=table.id), seat)
    next(stream)
    return stream


def test_a_message_or_text_that_is_too_big_is_refused(server):
    table = Table(server).advance(2)
    request = table.request(1, "x" * MAX_MESSAGE_BYTES)
    with pytest.raises(grpc.RpcError) as caught:
        table.submit(1, request)
    assert caught.value.code() == grpc.StatusCode.RESOURCE_EXHAUSTED
    request.command_id = "x" * 65
    with refused("INVALID_ARGUMENT", "BAD_REQUEST"):
        table.submit(1, request)
    with pytest.raises(MatchError, match="1 to 100 characters"):
        server.organiser.create_match("rex", players=["x" * 101])
    with pytest.raises(MatchError, match="characters"):
        server.organiser.rule(table.id, Ruling(reason="x" * 10_000, note=Note()))
    assert table.view().match.entries == 5


def test_the_rate_is_counted_for_each_credential(limited):
    table = Table(limited("--max-rate", 2))
    with refused("RESOURCE_EXHAUSTED", "TOO_FAST"):
        [table.view(1) for _ in range(200)]
    assert (table.view(2).seat, table.view().match.entries) == (2, 3)


@pytest.mark.parametrize(
    ("method", "made_up"),
    [
        ("ListGames", "token.{}"),
        ("ListGames", "seat1.{match}.{}.{key}"),
        ("GetView", "seat1.{match}.{}.{key}"),
        ("GetView", "seat1.{:.16}.{key}.{key}"),
        ("ListMatches", "seat1.{match}.{}.{key}"),
    ],
)
@pytest.mark.sweep
def test_made_up_credentials_share_one_rate_and_cost_a_seat_nothing(limited, method, made_up):
    table, codes = Table(limited("--max-rate", 2)), []
    while len(codes) < 200 and grpc.StatusCode.RESOURCE_EXHAUSTED not in codes:
        credential = made_up.format(secrets.token_hex(16), match=table.id, key="0" * 32)
        call = getattr(table.stub, method).future(getattr(api, f"{method}Request")(), metadata=bearer(credential))
        codes.append(call.code())
    assert codes[-1] == grpc.StatusCode.RESOURCE_EXHAUSTED
    assert table.view(2).seat == 2


def test_a_play_stream_that_never_starts_holds_no_place_and_is_ended(limited):
    table, silence = Table(limited("--max-streams", 1, "--max-unread-seconds", 1)), SimpleQueue()
    silent = table.call("Play", iter(silence.get, None), 1)
    watching = watch(table, 2)
    with refused("INVALID_ARGUMENT", "BAD_REQUEST"):
        next(silent)
    silence.put(None)
    watching.cancel()


def test_a_clock_runs_out_while_memory_is_full_of_other_matches(limited):
    server = limited("--max-matches", 1)
    clocked, other = Table(server, clock=1), Table(server)
    watching = watch(other, 1)
    with closing(Store(server.store)) as store:
        while not any(entry.cause.HasField("timeout") for entry in store.matches.entries(clocked.id)):
            time.sleep(0.05)
    watching.cancel()
    assert '"level": "error"' not in server.log


@pytest.mark.slow
def test_the_client_slows_down_for_the_rate(limited):
    def play(seat):
        return [seat.act(decision.actions[0]) for decision in islice(seat.decisions(), 11)]

    tickets = limited("--max-rate", 4).organiser.create_match("royal-four-ces").tickets
    with Client() as client, ThreadPoolExecutor() as pool:
        played = pool.map(play, [client.join(ticket) for ticket in tickets])
        assert sorted(chain(*played)) == list(range(4, 26))


def test_streams_are_limited_for_each_caller_and_in_all(limited):
    table = Table(limited("--max-streams-each", 2, "--max-streams", 3))
    streams = [watch(table, 1), watch(table, 1)]
    with refused("RESOURCE_EXHAUSTED", "OVER_LIMIT") as caught:
        watch(table, 1)
    assert "2 streams" in caught.value.details()
    streams.append(watch(table, 2))
    with refused("RESOURCE_EXHAUSTED", "OVER_LIMIT") as caught:
        watch(table, 0)
    assert "3 streams" in caught.value.details()
    table.resign(1)
    assert all(list(stream) for stream in streams)
    assert table.news(1)


def test_a_server_full_of_watched_matches_refuses_one_more(limited):
    server = limited("--max-matches", 1)
    first, second = Table(server), Table(server)
    stream = watch(first, 1)
    with refused("RESOURCE_EXHAUSTED", "OVER_LIMIT"):
        second.view()
    first.resign(1)
    assert list(stream)
    assert second.view().match.entries == 3


@contextmanager
def dropped_watcher(server, table):
    """A stream that was left unread until the server gave up on it, and the entries that it had read."""
    # A small window, so that a few entries fill it.
    options = [("grpc.http2.bdp_probe", 0), ("grpc.http2.lookahead_bytes", 1024), ("grpc.enable_http_proxy", 0)]
    with grpc.insecure_channel(server.address, options) as channel:
        stream = MatchServiceStub(channel).Watch(api.WatchRequest(), metadata=bearer(table.tickets[1]), timeout=60)
        seen = [update.sight.number for update in next(stream).news.updates]
        for _ in range(500):
            server.organiser.rule(table.id, Ruling(reason="x" * 400, note=Note()))
            if "TOO_SLOW" in server.log:
                break
            time.sleep(0.005)
        assert "TOO_SLOW" in server.log
        yield stream, seen


def test_a_dropped_watcher_that_goes_away_is_no_error_of_the_servers(start_server, new_store):
    server = start_server(new_store(), "--max-unread-seconds", 0.3)
    table = Table(server).advance(2)
    with dropped_watcher(server, table):
        pass
    assert table.submit(1)
    server.process.terminate()
    server.process.communicate()
    assert '"level": "error"' not in server.log


def test_a_watcher_that_stops_reading_holds_nobody_up_and_is_told_where_to_resume(limited):
    server = limited("--max-unread-seconds", 0.3)
    table = Table(server).advance(2)
    with dropped_watcher(server, table) as (stream, seen):
        assert table.submit(1)
        with refused("RESOURCE_EXHAUSTED", "TOO_SLOW") as caught:
            seen.extend(update.sight.number for response in stream for update in response.news.updates)
    after = int(re.search(r"after entry (\d+)", caught.value.details())[1])
    rest = [update.sight.number for news in table.news(1, after) for update in news.updates]
    assert seen[:after] + rest == list(range(1, table.view().match.entries + 1))
