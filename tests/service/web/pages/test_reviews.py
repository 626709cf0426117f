"""A server's analysis of a released match, with no browser."""

import json
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from multiprocessing import active_children
from threading import Event

import pytest

from match_api.v1.log_pb2 import Release
from match_domain.analysis.estimates import estimates
from match_domain.analysis.review import review
from match_service.application import page_reviews
from match_service.pages import jobs
from match_service.pages.analysis import review_data
from matchctl.client import page_services
from tests.service.web.pages.seats import rule
from tests.service.web.pages.test_calls import page_call, reason_of
from tests.support.connect import RefusedError, Stream, streamed
from tests.support.pages import PAGE_SERVICE
from tests.support.threaded_server import wait_until
from tests.support.wire import Table, lasting


def finished(server, moves=0, **plan):
    table = Table(server, "friends", options=lasting("friends"), **plan).advance(moves)
    table.resign(1)
    return table


def review_of(server, table, credential):
    return streamed(server.web, "GetReview", {"matchId": table.id}, credential=credential, service=PAGE_SERVICE)


@pytest.fixture
def before():
    """The processes that ran before the test. Any that its server starts must end with that server."""
    running = set(active_children())
    yield running
    wait_until(lambda: set(active_children()) <= running)


def test_a_review_is_made_in_another_process_for_those_who_may_read_the_log_and_is_kept(before, threaded_server):
    server = threaded_server(web=True)
    table = finished(server, 3, hold=True)
    for credential in (table.tickets[1], server.token):
        assert reason_of(lambda one=credential: review_of(server, table, one)) == "NOT_RELEASED"
    rule(server, table, release=Release())
    assert reason_of(lambda: review_of(server, table, "")) == "BAD_CREDENTIAL"
    assert reason_of(lambda: review_of(server, table, finished(server).tickets[1])) == "NOT_ALLOWED"
    replays = [page_call(server, "GetReplay", one, matchId=table.id)["data"] for one in (table.tickets[2], "")]
    assert ["chances" in json.loads(replay)["analysis"] for replay in replays] == [True, False]
    assert set(active_children()) == before

    *progress, last = review_of(server, table, table.tickets[1])
    log = server.organiser.read_log(table.id)
    assert json.loads(last["data"]) == review_data(review(log, list(estimates(log))))
    assert {message["total"] for message in progress} == {len(log)}
    (worker,) = set(active_children()) - before
    assert os.getpriority(os.PRIO_PROCESS, worker.pid) > os.getpriority(os.PRIO_PROCESS, 0)

    os.kill(worker.pid, signal.SIGKILL)
    assert review_of(server, table, table.tickets[2]) == review_of(server, table, server.token) == [last]
    other = finished(server)
    assert reason_of(lambda: review_of(server, other, server.token)) == "UNAVAILABLE"
    assert "data" in review_of(server, other, server.token)[-1]


@pytest.fixture
def held_up(monkeypatch):
    """The workers are threads. A review goes on only once `go` is set, and `begun` has the length of each log."""
    go, begin, go_on = Event(), jobs.begin_review, jobs.go_on_with_review
    go.begun = []
    monkeypatch.setattr(page_services, "background_worker", lambda: ThreadPoolExecutor(1))
    monkeypatch.setattr(jobs, "begin_review", lambda stored: go.begun.append(len(stored)) or begin(stored))
    monkeypatch.setattr(jobs, "go_on_with_review", lambda: go_on() if go.wait(0.05) else 1)
    return go


def test_reviews_are_shared_take_turns_in_a_bounded_queue_and_are_dropped_when_nobody_waits(
    held_up, threaded_server, monkeypatch
):
    monkeypatch.setattr(page_reviews, "MAX_UNDER_WAY", 2)
    monkeypatch.setattr(page_reviews, "MAX_KEPT", 1)
    server = threaded_server(web=True)
    first, second, third = (finished(server, moves) for moves in range(3))

    def asking(table, seat):
        return Stream(server.web, "GetReview", {}, credential=table.tickets[seat], service=PAGE_SERVICE)

    with ExitStack() as leaving, asking(first, 1) as left:
        wait_until(lambda: held_up.begun)
        assert "waiting" not in next(left)
        both = [leaving.enter_context(asking(second, seat)) for seat in (1, 2)]
        assert [next(stream)["waiting"] for stream in both] == [True, True]
        assert reason_of(lambda: review_of(server, third, server.token)) == "TOO_FAST"
        left.__exit__()
        wait_until(lambda: len(held_up.begun) == 2)
        held_up.set()
        assert list(both[0])[-1]["data"] == list(both[1])[-1]["data"]
    for table in (second, third, second):
        review_of(server, table, server.token)
    assert [length - held_up.begun[0] for length in held_up.begun] == [0, 1, 2, 1]


def test_a_log_past_the_limit_is_refused_with_the_way_out(threaded_server, monkeypatch):
    monkeypatch.setattr(page_reviews, "MAX_ENTRIES", 4)
    server = threaded_server(web=True)
    with pytest.raises(RefusedError, match="Save the log"):
        review_of(server, finished(server), server.token)
