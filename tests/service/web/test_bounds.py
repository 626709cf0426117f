"""What one HTTP client can make the server hold, and for how long."""

import asyncio
import gzip
import socket
from contextlib import ExitStack, suppress
from urllib.parse import urlsplit

import pytest

from match_api.v1 import service_pb2 as api
from match_service.application.playing import Playing
from match_service.auth.limits import MAX_MESSAGE_BYTES, Limits
from match_service.web import connections, uploads
from match_service.web.connect import MAX_BYTES_WITHOUT_TOKEN, MAX_STREAM_BYTES_WITHOUT_TOKEN
from tests.support.connect import MATCH_SERVICE, RefusedError, Stream, call, envelope, streamed
from tests.support.threaded_server import wait_until
from tests.support.wire import Table

HEAD = f"POST /{MATCH_SERVICE}/ListGames HTTP/1.1\r\nhost: localhost\r\ncontent-type: application/json\r\n".encode()
GZIP = {"content-encoding": "gzip"}


def opened(server, sent=b""):
    connection = socket.create_connection(("127.0.0.1", urlsplit(server.web).port), timeout=30)
    connection.sendall(sent)
    return connection


def until_closed(connection):
    received = b""
    with connection, suppress(ConnectionResetError):
        while more := connection.recv(1 << 20):
            received += more
    return received


def outcome(ask, *arguments, **named):
    try:
        ask(*arguments, **named)
    except RefusedError as error:
        return error.reason or error.code
    return "OK"


def padded(size):
    return b"{}".ljust(size)


def test_only_an_organiser_may_send_much(hall):
    def send(size, credential=""):
        return outcome(call, hall.web, "ListGames", padded(size), credential)

    assert send(MAX_BYTES_WITHOUT_TOKEN) == "OK"
    assert send(MAX_BYTES_WITHOUT_TOKEN + 1) == "OVER_LIMIT"
    assert send(MAX_BYTES_WITHOUT_TOKEN + 1, "token.made-up") == "BAD_CREDENTIAL"
    assert send(MAX_MESSAGE_BYTES, hall.token) == "OK"
    assert send(MAX_MESSAGE_BYTES + 1, hall.token) == "resource_exhausted"
    assert outcome(streamed, hall.web, "Watch", {"matchId": "0" * MAX_STREAM_BYTES_WITHOUT_TOKEN}) == "OVER_LIMIT"


def test_the_limit_holds_after_decompression(hall):
    def send(body):
        return outcome(call, hall.web, "ListGames", body, hall.token, headers=GZIP)

    assert send(gzip.compress(padded(MAX_MESSAGE_BYTES), 1)) == "OK"
    assert send(gzip.compress(padded(MAX_MESSAGE_BYTES + 1), 1)) == "OVER_LIMIT"
    assert send(gzip.compress(b"{}") + gzip.compress(b"")) == "BAD_REQUEST"
    assert send(gzip.compress(b"{}")[:-1]) == "BAD_REQUEST"
    assert send(b"not compressed") == "invalid_argument"


def test_large_requests_wait_their_turn_and_small_ones_do_not(hall, monkeypatch):
    monkeypatch.setattr(uploads, "MAX_LARGE_REQUESTS", 1)
    large = padded(uploads.LARGE_BYTES + 1)
    with opened(hall, HEAD + b"content-length: 99999\r\n\r\n" + large):
        # Once this is answered, the server has read what was sent before it.
        call(hall.web, "ListGames")
        assert outcome(call, hall.web, "ListGames", large) == "TOO_FAST"
        assert outcome(call, hall.web, "ListGames", padded(uploads.LARGE_BYTES)) == "OK"
    wait_until(lambda: outcome(call, hall.web, "ListGames", large) == "OK")


def test_endless_headers_are_refused(hall):
    assert until_closed(opened(hall, HEAD + b"x: " + b"y" * 70_000)).startswith(b"HTTP/1.1 400")


def test_a_request_that_does_not_come_loses_its_connection_and_a_quiet_stream_does_not(threaded_server):
    server = threaded_server(web=True, unread_seconds=0.5)
    table, whole = Table(server), HEAD + b"content-length: 2\r\n\r\n{}"
    with Stream(server.web, "Watch", {"matchId": table.id}) as stream:
        next(stream)
        stalled = [opened(server, sent) for sent in (b"", HEAD, whole[:-1], whole + HEAD)]
        assert [until_closed(each)[:12] for each in stalled] == [b"", b"", b"", b"HTTP/1.1 200"]
        table.advance(1)
        assert next(stream)["news"]["updates"]


def test_a_stream_that_is_not_read_is_dropped_and_then_cut(threaded_server, monkeypatch):
    async def endless(*_):
        while True:
            yield api.WatchResponse(news=api.News(asked=[api.Asked(question="x" * 500_000)]))
            await asyncio.sleep(0)

    monkeypatch.setattr(Playing, "watch", endless)
    server, body = threaded_server(web=True, unread_seconds=0.2), envelope({})
    head = HEAD.replace(b"ListGames", b"Watch").replace(b"/json", b"/connect+json")
    with opened(server, head + b"content-length: %d\r\n\r\n" % len(body) + body) as unread:
        labels = {"method": "Watch", "reason": "TOO_SLOW"}
        wait_until(lambda: server.metrics.registry.get_sample_value("matchctl_calls_total", labels) == 1)

        def is_cut():
            try:
                unread.send(b" ")
            except ConnectionError:
                return True

        wait_until(is_cut)


def test_connections_past_the_limit_are_closed_until_one_is_free(threaded_server, monkeypatch):
    monkeypatch.setattr(connections, "SPARE_CONNECTIONS", 1)
    server = threaded_server(web=True, streams=1)

    def answer():
        with suppress(ConnectionError):
            return until_closed(opened(server, HEAD + b"connection: close\r\n\r\n"))

    with opened(server), opened(server):
        assert not answer()
    wait_until(answer)


def test_the_limit_on_open_files_is_raised_or_else_kept_to(monkeypatch):
    resource = pytest.importorskip("resource")
    limits, raised = Limits(streams=20_000), []
    monkeypatch.setattr(resource, "setrlimit", lambda _, files: raised.append(files))
    for ceiling, most in ((1_000_000, 24_096), (4096, 3072)):
        monkeypatch.setattr(resource, "getrlimit", lambda _, ceiling=ceiling: (1024, ceiling))
        assert connections.make_room_for_connections(limits) == most
    assert raised == [(32_128, 1_000_000), (4096, 4096)]


def test_a_halls_address_holds_more_streams_than_a_ticket(threaded_server):
    server = threaded_server(web=True, streams_each=1, callers_an_address=3)
    table = Table(server)
    with ExitStack() as held:

        def watch(credential):
            return outcome(
                next, held.enter_context(Stream(server.web, "Watch", {"matchId": table.id}, credential=credential))
            )

        assert [watch("") for _ in range(4)] == ["OK", "OK", "OK", "OVER_LIMIT"]
        assert [watch(table.tickets[seat]) for seat in (1, 1, 2)] == ["OK", "OVER_LIMIT", "OK"]


def test_a_forwarded_address_does_not_escape_the_rate(threaded_server):
    server = threaded_server(web=True, rate=1)
    outcomes = {outcome(call, server.web, "ListGames", headers={"x-forwarded-for": f"10.0.0.{n}"}) for n in range(20)}
    assert outcomes == {"OK", "TOO_FAST"}
