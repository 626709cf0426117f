"""A time limit on each of many short waits, without the cost of a timer for each."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager


class Wait:
    """Notes when the present wait began. Enter it around each wait."""

    def __init__(self) -> None:
        self._now = asyncio.get_running_loop().time
        self.since: float | None = None

    def __enter__(self) -> None:
        self.since = self._now()

    def __exit__(self, *_: object) -> None:
        self.since = None


@asynccontextmanager
async def watchdog(seconds: float) -> AsyncIterator[Wait]:
    """Limit each wait in a block. The block raises TimeoutError if any one wait in it lasts this long."""
    loop, wait = asyncio.get_running_loop(), Wait()
    timer: asyncio.TimerHandle

    def look() -> None:
        nonlocal timer
        left = seconds if wait.since is None else wait.since + seconds - loop.time()
        if left > 0:
            timer = loop.call_later(left, look)
        else:
            limit.reschedule(loop.time())

    async with asyncio.timeout(None) as limit:
        timer = loop.call_later(seconds, look)
        try:
            yield wait
        finally:
            timer.cancel()
