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
    """

    def __init__(self, seconds_apart: float = 0.001) -> None:
        self._seconds_apart = seconds_apart
        self._waiting: deque[asyncio.Future[None]] = deque()
        self._resting = False

    async def turn(self) -> None:
        """Return at once if nobody else has just had a turn."""
        if self._resting:
            self._waiting.append(turn := asyncio.get_running_loop().create_future())
            await turn
        else:
            self._rest()

    def _rest(self) -> None:
        self._resting = True
        asyncio.get_running_loop().call_later(self._seconds_apart, self._let_on, thread_time())

    def _let_on(self, since: float) -> None:
        earned = (thread_time() - since) // (_INTERVALS_FOR_ANOTHER * self._seconds_apart)
        let_on, self._resting = 0, False
        while self._waiting and let_on < min(1 + earned, _MOST_AT_ONCE):
            if not (turn := self._waiting.popleft()).cancelled():
                turn.set_result(None)
                let_on += 1
        if let_on:
            self._rest()
