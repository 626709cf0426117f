"""Wakes the streams of one match."""

import asyncio
from collections.abc import Container

# On a busy server, how far a seat with no new decision may be left behind, to be sent several entries at once.
HELD_SECONDS = 0.25
HELD_ENTRIES = 7


class Watchers(set[asyncio.Event]):
    """An event for each stream."""

    def __init__(self) -> None:
        super().__init__()
        # The seat of each stream that may be left behind.
        self.seats: dict[asyncio.Event, int] = {}
        self._held = 0
        self._timer: asyncio.TimerHandle | None = None

    def wake(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
        self._held, self._timer = 0, None
        for watcher in self:
            watcher.set()

    def wake_first(self, concerned: Container[int]) -> None:
        """Wake these seats now, and the other seats soon. A message costs far more than another entry in one."""
        held = [watcher for watcher, seat in self.seats.items() if seat not in concerned]
        if not held or self._held == HELD_ENTRIES:
            self.wake()
            return
        self._held += 1
        if self._timer is None:
            self._timer = asyncio.get_running_loop().call_later(HELD_SECONDS, self.wake)
        for watcher in self.difference(held):
            watcher.set()
