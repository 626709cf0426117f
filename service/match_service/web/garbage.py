"""Collects cyclic garbage in short steps, since every match waits for a collection."""

import asyncio
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_SECONDS_APART = 0.1
# Searching all of a full hall takes half a second. It waits until the heap has doubled, and by this many blocks.
_LEAST_GROWTH = 3_000_000
_STEPS_BETWEEN_WEIGHINGS = 50
_NEVER = 2**30


@contextmanager
def collecting_in_steps() -> Iterator[None]:
    """Python counts objects made less objects freed. Each page's view takes the place of the last, so that count
    stays low while a whole hall's views pile up in the youngest generation, to be searched in one go.
    """
    loop, thresholds = asyncio.get_running_loop(), gc.get_threshold()
    steps, weight = 0, sys.getallocatedblocks()

    def step() -> None:
        nonlocal timer, steps, weight
        steps += 1
        if steps % _STEPS_BETWEEN_WEIGHINGS or sys.getallocatedblocks() - weight < max(weight, _LEAST_GROWTH):
            gc.collect(1)
        else:
            gc.collect()
            weight = sys.getallocatedblocks()
        timer = loop.call_later(_SECONDS_APART, step)

    timer = loop.call_later(_SECONDS_APART, step)
    gc.set_threshold(*thresholds[:2], _NEVER)
    try:
        yield
    finally:
        timer.cancel()
        gc.set_threshold(*thresholds)
