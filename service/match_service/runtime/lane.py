"""A few threads for long work, so that it neither runs on the event loop nor fills the threads that moves need."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from match_domain.engine.errors import MatchError, Reason

# Two, so that one long job holds nobody else up. More would only take the interpreter from the moves.
_THREADS = 2

T = TypeVar("T")


class Lane:
    """A few threads for long jobs.

    Each owner has one job running at most, and owners take turns, however many jobs each has waiting.
    """

    def __init__(self, name: str) -> None:
        self._threads = ThreadPoolExecutor(_THREADS, f"matchctl-{name}")
        # Both kinds of lock serve their waiters in order, and an owner waits for a thread with one job only.
        self._free = asyncio.Semaphore(_THREADS)
        self._owners: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._running: set[asyncio.Future[Any]] = set()
        self._closed = False

    async def run(self, owner: str, job: Callable[[], T]) -> T:
        """Run a job in its owner's turn.

        If cancelled, a job that is waiting never starts. One that has started keeps its turn until it ends.
        """
        with ExitStack() as waiting:
            for lock in (self._owners.setdefault(owner, asyncio.Lock()), self._free):
                await lock.acquire()
                waiting.callback(lock.release)
            self._check_open()
            running = asyncio.get_running_loop().run_in_executor(self._threads, job)
            turn = waiting.pop_all()

        def end_turn(_: object) -> None:
            turn.close()
            self._running.discard(running)
            if not running.cancelled():
                # Or asyncio would log the failure of a job that nobody waits for.
                running.exception()

        self._running.add(running)
        running.add_done_callback(end_turn)
        await asyncio.wait([running])
        self._check_open()
        return running.result()

    def close(self) -> None:
        """Stop taking jobs. A job that has started is not waited for."""
        self._closed = True
        for running in self._running:
            running.cancel()
        self._threads.shutdown(wait=False)

    def _check_open(self) -> None:
        if self._closed:
            raise MatchError(Reason.REASON_UNAVAILABLE, "The store has been closed.")
