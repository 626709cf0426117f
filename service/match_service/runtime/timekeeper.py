"""Records timeouts and outages. Deadlines come from the store, so any server keeps any match's or round's time."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from match_domain.engine.errors import MatchError, Reason
from match_service.runtime.heartbeat import BEAT_INTERVAL, LONGEST_SILENCE, SHORTEST_OUTAGE, Heartbeat, now
from match_service.runtime.live_matches import LiveMatches
from match_service.runtime.tournaments.round_clocks import RoundClocks
from match_service.store import Store

# Lets an action that arrived just in time, perhaps at another server, be committed before its timeout is.
GRACE = 250
_RETRY = 2000

logger = logging.getLogger(__name__)


class Timekeeper:
    def __init__(self, store: Store, matches: LiveMatches, heartbeat: Heartbeat, rounds: RoundClocks) -> None:
        self._rounds = rounds
        self._store = store
        self._matches = matches
        self._heartbeat = heartbeat
        # When to try again each match whose time could not be kept.
        self._failing: dict[str, int] = {}

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        # Before any request is served, so that even a quick restart gives the time back.
        await self.tick(silence=SHORTEST_OUTAGE)
        ticking = asyncio.create_task(self._tick_on())
        try:
            yield
        finally:
            ticking.cancel()
            await asyncio.wait([ticking])

    async def tick(self, silence: int = LONGEST_SILENCE) -> None:
        # Taken first: if this process is frozen from here on, nothing falls due and no heartbeat covers the gap.
        began = now()
        deadlines = await asyncio.to_thread(self._store.matches.deadlines)
        rounds = await asyncio.to_thread(self._store.tournaments.waiting)
        if not (deadlines or rounds.with_tasks or rounds.clocks):
            self._heartbeat.note_running(began)
            return
        since, until = await self._heartbeat.outage_since(silence), began - GRACE
        needy = [match_id for match_id, due in deadlines.items() if since is not None or due <= until]
        await asyncio.gather(*(self._keep(one, since, until) for one in needy if self._failing.get(one, 0) <= began))
        await self._rounds.keep(rounds, since, began)
        # Only now, so that a crash before every outage is recorded leaves it to be found again.
        await self._heartbeat.beat(began if since is None else now())

    async def _keep(self, match_id: str, since: int | None, until: int) -> None:
        try:
            await self._matches.keep_time(await self._matches.get(match_id, even_if_full=True), since, until)
            self._failing.pop(match_id, None)
        except MatchError as error:
            if error.code == Reason.REASON_UNAVAILABLE:
                raise
            if match_id not in self._failing:
                logger.error("Cannot keep the time of match %s: %s", match_id, error)
            self._failing[match_id] = now() + _RETRY

    async def _tick_on(self) -> None:
        while True:
            await asyncio.sleep(BEAT_INTERVAL / 1000)
            try:
                await self.tick()
            except MatchError as error:
                logger.warning("The clocks wait for the store: %s", error)
                await asyncio.sleep(1)
            except Exception:
                logger.exception("The clocks failed")
                await asyncio.sleep(1)
