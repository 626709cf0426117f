"""Keeps the search for cyclic garbage short and rare, since every match waits for it.

Python searches once enough more objects have been made than freed. Each page's view takes the place of the last, so
that count stays low while a whole hall's views pile up in the youngest generation, to be searched in one go.
"""

import asyncio
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_SECONDS_APART = 0.1
# A step's objects are searched only if so many more were made than freed. Otherwise few can be garbage.
_WORTH_A_SEARCH = 1000
# Searching all of a full hall takes over a second. It waits until the heap has doubled, and by this many blocks.
_LEAST_GROWTH = 6_000_000
_STEPS_BETWEEN_WEIGHINGS = 50


@contextmanager
def collecting_in_steps() -> Iterator[None]:
    """Each step sets aside what was made since the last. It is still freed when its last reference goes."""
    loop, steps, weight = asyncio.get_running_loop(), 0, sys.getallocatedblocks()
    timer: asyncio.TimerHandle

    def step() -> None:
        nonlocal timer, steps, weight
        steps += 1
        if steps % _STEPS_BETWEEN_WEIGHINGS == 0 and sys.getallocatedblocks() - weight >= max(weight, _LEAST_GROWTH):
            gc.unfreeze()
            gc.collect()
            weight = sys.getallocatedblocks()
        elif gc.get_count()[0] >= _WORTH_A_SEARCH:
            gc.collect(1)
        gc.freeze()
        timer = loop.call_later(_SECONDS_APART, step)

    timer = loop.call_later(_SECONDS_APART, step)
    try:
        yield
    finally:
        timer.cancel()
