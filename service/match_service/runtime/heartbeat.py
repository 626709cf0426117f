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


def _clock_offset() -> int:
    """The system clock less one that is never set. It changes when the system clock jumps."""
    return (time.time_ns() - time.monotonic_ns()) // 1_000_000


class Heartbeat:
    """Finds outages from the time that servers last wrote.

    A heartbeat from the future was left by a clock that was ahead, and says nothing of who is running.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        self.note_running(0)

    async def outage_since(self, silence: int = LONGEST_SILENCE) -> int | None:
        """When the last server fell silent, or None if one is running. A sleeping laptop is silent too."""
        # Taken first, or a stall of this process after the read would look like everyone's silence.
        asked = now()
        if asked - self._last_known() > silence:
            stored = await asyncio.to_thread(self._store.last_heartbeat)
            if self._last_known() < stored <= now() + LONGEST_SILENCE:
                self.note_running(stored)
        since = self._last_known()
        return since if asked - since > silence else None

    def note_running(self, moment: int) -> None:
        """Count a moment as served.

        For this process only. That is enough while no clock runs, and spares an idle store the writes.
        """
        self._noted, self._offset = moment, _clock_offset()

    async def beat(self, moment: int) -> None:
        await asyncio.to_thread(self._store.beat, moment, now() + LONGEST_SILENCE)
        self.note_running(moment)

    def _last_known(self) -> int:
        set_back = self._offset - _clock_offset()
        return max(0, self._noted - set_back) if set_back > SHORTEST_OUTAGE else self._noted
