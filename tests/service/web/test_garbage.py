"""A server with pages collects its cyclic garbage in steps."""

import asyncio
import gc
import weakref

import pytest

from match_service.web import garbage


class Cycle:
    def __init__(self):
        self.itself = self


@pytest.fixture(autouse=True)
def _only_in_steps(monkeypatch):
    monkeypatch.setattr(garbage, "_SECONDS_APART", 0)
    monkeypatch.setattr(garbage, "_STEPS_BETWEEN_WEIGHINGS", 2)
    gc.disable()
    yield
    gc.enable()


async def steps():
    for _ in range(10):
        await asyncio.sleep(0)


def test_a_burst_of_young_garbage_goes_at_once_and_old_garbage_when_the_heap_has_grown(monkeypatch):
    blocks = [100]
    monkeypatch.setattr(garbage.sys, "getallocatedblocks", lambda: blocks[0])

    async def run():
        with garbage.collecting_in_steps():
            young, old = [weakref.ref(Cycle()) for _ in range(2000)], weakref.ref(kept := Cycle())
            await steps()
            assert not any(one() for one in young)
            del kept
            await steps()
            assert old() is not None
            blocks[0] += 10**7
            await steps()
            assert old() is None
        late = [weakref.ref(Cycle()) for _ in range(2000)]
        await steps()
        assert all(one() for one in late)

    asyncio.run(run())
