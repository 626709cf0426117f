"""Brings other processes' entries to the streams of this one, and notices if the store loses any."""

import asyncio
import logging
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress

from match_domain.engine.errors import MatchError, Reason
from match_service.runtime.live_match import LiveMatch
from match_service.store import Place, Store

logger = logging.getLogger(__name__)


class Follower:
    """Keeps watched matches up to date.

    It is woken only for those, so matches that are played on other replicas cost it next to nothing.
    It reads on from a position in the store, so a lost notification delays an entry and never loses one.
    """

    def __init__(self, store: Store, catch_up: Callable[[LiveMatch, int | None], Awaitable[None]]) -> None:
        self._store = store
        self._catch_up = catch_up
        self._watched: set[LiveMatch] = set()
        # Their ids, for the store's listener. A copy that was given up may be watched beside the one that replaces it.
        self._ids: Counter[str] = Counter()
        # For each watched match, the last entry that the store is known to have had at the follower's position.
        self._confirmed: dict[LiveMatch, int] = {}
        self._following: asyncio.Task[None] | None = None

    @contextmanager
    def watching(self, live: LiveMatch) -> Iterator[asyncio.Event]:
        grown = asyncio.Event()
        if not live.watchers:
            self._watched.add(live)
            self._ids[live.id] += 1
        live.watchers.add(grown)
        if self._following is None or self._following.done():
            self._following = asyncio.create_task(self._follow())
        try:
            yield grown
        finally:
            live.watchers.discard(grown)
            if not live.watchers:
                self._watched.remove(live)
                self._ids[live.id] -= 1
                if not self._ids[live.id]:
                    del self._ids[live.id]

    async def close(self) -> None:
        if self._following is not None:
            self._following.cancel()
            await asyncio.wait([self._following])

    async def _follow(self) -> None:
        woken, loop = asyncio.Event(), asyncio.get_running_loop()
        place: Place | None = None
        with self._store.listening(self._ids, lambda: loop.call_soon_threadsafe(woken.set)):
            while self._watched:
                woken.clear()
                try:
                    place = await self._read_on(place)
                except MatchError:
                    # The health check reports the outage.
                    await asyncio.sleep(0.2)
                with suppress(TimeoutError):
                    async with asyncio.timeout(self._store.poll_seconds):
                        await woken.wait()

    async def _read_on(self, place: Place | None) -> Place:
        # Noted first, so that all of it was committed before the store is asked.
        held = {live: live.number for live in self._watched if not live.loss}
        news = await asyncio.to_thread(self._store.matches.grown_since, place) if place else None
        if news is None:
            # At the start, and when the store has gone back, every watched match is checked.
            news, self._confirmed = (await asyncio.to_thread(self._store.matches.last_place), {}), {}
        reached, grown = news
        checks = []
        for live, number in held.items():
            last, confirmed = grown.get(live.id), self._confirmed.get(live, 0)
            if last is None:
                if confirmed < number:
                    checks.append(self._bring_up(live, None))
                held[live] = max(number, confirmed)
                continue
            if last.version > live.number:
                checks.append(self._bring_up(live, last.version))
            elif last.version < number or not live.has(last.version, last.ending):
                checks.append(self._bring_up(live, None))
            held[live] = last.version
        await asyncio.gather(*checks)
        self._confirmed = held
        return reached

    async def _bring_up(self, live: LiveMatch, number: int | None) -> None:
        try:
            await self._catch_up(live, number)
        except MatchError as error:
            if error.code == Reason.REASON_UNAVAILABLE:
                raise
            if not live.loss:
                logger.error("Cannot follow match %s: %s", live.id, error)
