"""Spreads out work that many streams want done at once, so that moves get in between."""

import asyncio
from collections import deque


class Pace:
    """Lets its callers go on one at a time, in order, and never two in one turn of the event loop.

    A move takes a dozen turns, and would otherwise wait in each for a step of every stream that was woken.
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
        asyncio.get_running_loop().call_later(self._seconds_apart, self._let_one_on)

    def _let_one_on(self) -> None:
        while self._waiting:
            if not (turn := self._waiting.popleft()).cancelled():
                turn.set_result(None)
                self._rest()
                return
        self._resting = False
