"""Keeps the search for cyclic garbage short, since every match waits for it.

Python searches once enough more objects have been made than freed. Each page's view takes the place of the last, so
that count stays low while a whole hall's views pile up in the youngest generation, to be searched in one go.
"""

import asyncio
import gc
from collections.abc import Iterator
from contextlib import contextmanager

import psutil

_SECONDS_APART = 0.1
# Searching all of a full hall takes a second, so it waits until memory has grown by more than such a hall needs.
# Bytes are counted and not objects, since one small cycle can hold a large request.
_GROWTH_BYTES = 500_000_000


@contextmanager
def collecting_in_steps() -> Iterator[None]:
    """Each step searches what was made since the last, and sets the rest aside until memory has grown."""
    loop, memory = asyncio.get_running_loop(), psutil.Process().memory_info
    settled = memory().rss
    timer: asyncio.TimerHandle

    def step() -> None:
        nonlocal timer, settled
        if memory().rss - settled >= _GROWTH_BYTES:
            gc.unfreeze()
            gc.collect()
            settled = memory().rss
        else:
            gc.collect(1)
        gc.freeze()
        timer = loop.call_later(_SECONDS_APART, step)

    timer = loop.call_later(_SECONDS_APART, step)
    try:
        yield
    finally:
        timer.cancel()
        # The process may go on, as one does that served a practice match.
        gc.unfreeze()
