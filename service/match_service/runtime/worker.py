"""Another process, for work that would take the interpreter from the moves for seconds."""

import asyncio
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor
from typing import TypeVar

from match_domain.engine.errors import MatchError, Reason

T = TypeVar("T")


class Worker:
    """Does one job at a time, in the order asked. It starts with its first job, and again after it has died."""

    def __init__(self, start: Callable[[], Executor]) -> None:
        self._start = start
        self._process: Executor | None = None
        self._turn = asyncio.Lock()
        self._closed = False

    async def run(self, job: Callable[[], T]) -> T:
        """If cancelled, a job that is waiting never starts."""
        async with self._turn:
            if self._closed:
                raise MatchError(Reason.REASON_UNAVAILABLE, "The server is stopping. Try again.")
            self._process = self._process or self._start()
            try:
                return await asyncio.wrap_future(self._process.submit(job))
            except BrokenExecutor:
                self._process = None
                raise MatchError(Reason.REASON_UNAVAILABLE, "The server's worker was stopped. Try again.") from None

    def close(self) -> None:
        self._closed = True
        if self._process is not None:
            self._process.shutdown(wait=False, cancel_futures=True)
