"""Whether a server has been running. While a clock runs, servers leave a heartbeat in the store."""

import asyncio
import time

from match_service.store import Store

# In milliseconds, as all times here.
BEAT_INTERVAL = 200
# The longest silence that a running server may cause. It allows for a slow disk or a busy moment.
LONGEST_SILENCE = 2000
# A smaller loss of time is not recorded.
SHORTEST_OUTAGE = 300


def now() -> int:
    return time.time_ns() // 1_000_000


class Heartbeat:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._last_known = 0

    async def outage_since(self, silence: int = LONGEST_SILENCE) -> int | None:
        """When the last server fell silent, or None if one is running. A sleeping laptop is silent too."""
        if now() - self._last_known > silence:
            self._last_known = await asyncio.to_thread(self._store.last_heartbeat)
        return self._last_known if now() - self._last_known > silence else None

    async def beat(self, time: int) -> None:
        await asyncio.to_thread(self._store.beat, time)
        self._last_known = time
