"""Spreads out work that many streams want done at once, so that moves get in between."""

import asyncio
from collections import deque
from time import thread_time

# A busy loop's turns are long. One more caller goes on for each so many intervals of work, or none would get far.
_INTERVALS_FOR_ANOTHER = 10
_MOST_AT_ONCE = 16


class Pace:
    """Lets its callers go on in order, one in each turn of the event loop, and an interval apart.

    A move takes about ten turns, and would otherwise wait in each for a step of every stream that was woken.
    With `patience`, a caller also waits up to that many seconds for an interval in which the loop is mostly idle.
    """

    def __init__(self, seconds_apart: float = 0.001, patience: float = 0.0) -> None:
        self._seconds_apart = seconds_apart
        self._patience = patience
        # Each with the time at which its patience ends.
        self._waiting: deque[tuple[float, asyncio.Future[None]]] = deque()
        self._resting = False

    def turn(self) -> asyncio.Future[None]:
        """Cancel it to give the place up."""
        loop = asyncio.get_running_loop()
        turn: asyncio.Future[None] = loop.create_future()
        if self._resting or self._patience:
            self._waiting.append((loop.time() + self._patience, turn))
        else:
            turn.set_result(None)
        if not self._resting:
            self._rest(loop)
        return turn

    def _rest(self, loop: asyncio.AbstractEventLoop) -> None:
        self._resting = True
        loop.call_later(self._seconds_apart, self._let_on, loop, thread_time())

    def _let_on(self, loop: asyncio.AbstractEventLoop, since: float) -> None:
        worked = (thread_time() - since) / self._seconds_apart
        let_on, most = 0, min(1 + worked // _INTERVALS_FOR_ANOTHER, _MOST_AT_ONCE)
        while self._waiting and let_on < most:
            due, turn = self._waiting[0]
            if not turn.cancelled():
                if worked > 0.5 and due > loop.time():
                    break
                turn.set_result(None)
                let_on += 1
            self._waiting.popleft()
        self._resting = False
        if self._waiting or (let_on and not self._patience):
            self._rest(loop)
