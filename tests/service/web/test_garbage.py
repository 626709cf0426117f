"""A server with pages collects its cyclic garbage in steps, and makes little."""

import asyncio
import gc
import weakref

import pytest

from match_service.application.remote_calls import RemoteCalls
from match_service.web import garbage
from tests.support.connect import Stream
from tests.support.threaded_server import wait_until
from tests.support.wire import Table


class Cycle:
    def __init__(self):
        self.itself = self


@pytest.fixture(autouse=True)
def _only_in_steps(monkeypatch):
    monkeypatch.setattr(garbage, "_SECONDS_APART", 0)
    gc.disable()
    yield
    gc.enable()


async def steps():
    for _ in range(10):
        await asyncio.sleep(0)


def test_young_garbage_goes_at_once_and_old_garbage_when_memory_has_grown(monkeypatch):
    monkeypatch.setattr(garbage, "_GROWTH_BYTES", 100_000_000)

    async def run():
        with garbage.collecting_in_steps():
            young, old = weakref.ref(Cycle()), weakref.ref(kept := Cycle())
            await steps()
            assert young() is None
            del kept
            await steps()
            assert old() is not None
            # One object, however large, as a request's body is.
            old().request = b"x" * 300_000_000
            await steps()
            assert old() is None
            last = weakref.ref(kept := Cycle())
            await steps()
        del kept
        await steps()
        assert last() is not None
        gc.collect()
        assert last() is None

    asyncio.run(run())


def test_a_stream_that_a_page_has_closed_is_freed_without_a_search(threaded_server, monkeypatch):
    monkeypatch.setattr(garbage, "_SECONDS_APART", 1000)
    server, sends, serve = threaded_server(web=True), [], RemoteCalls.serve
    table = Table(server)
    monkeypatch.setattr(
        RemoteCalls, "serve", lambda calls, call: sends.append(weakref.ref(call.send)) or serve(calls, call)
    )
    with Stream(server.web, "Watch", {"matchId": table.id}) as stream:
        next(stream)
        assert sends[0]() is not None
    wait_until(lambda: sends[0]() is None)
