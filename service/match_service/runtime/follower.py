"""Brings other processes' entries to the streams of this one."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress

from match_domain.engine.errors import MatchError, Reason
from match_service.runtime.live_match import LiveMatch
from match_service.store import Store

logger = logging.getLogger(__name__)


class Follower:
    """Reads on from a position in the store, so a lost notification delays an entry and never loses one."""

    def __init__(self, store: Store, catch_up: Callable[[LiveMatch, int | None], Awaitable[None]]) -> None:
        self._store = store
        self._catch_up = catch_up
        self._watched: list[LiveMatch] = []
        self._following: asyncio.Task[None] | None = None

    @contextmanager
    def watching(self, live: LiveMatch) -> Iterator[asyncio.Event]:
        grown = asyncio.Event()
        if not live.watchers:
            self._watched.append(live)
        live.watchers.add(grown)
        if self._following is None or self._following.done():
            self._following = asyncio.create_task(self._follow())
        try:
            yield grown
        finally:
            live.watchers.discard(grown)
            if not live.watchers:
                self._watched.remove(live)

    async def close(self) -> None:
        if self._following is not None:
            self._following.cancel()
            await asyncio.wait([self._following])

    async def _follow(self) -> None:
        woken, loop = asyncio.Event(), asyncio.get_running_loop()
        position: int | None = None
        with self._store.listening(lambda: loop.call_soon_threadsafe(woken.set)):
            while self._watched:
                woken.clear()
                try:
                    position = await self._read_on(position)
                except MatchError:
                    # The health check reports the outage.
                    await asyncio.sleep(0.2)
                with suppress(TimeoutError):
                    async with asyncio.timeout(self._store.poll_seconds):
                        await woken.wait()

    async def _read_on(self, position: int | None) -> int:
        """With no position yet, every watched match is checked."""
        if position is None:
            reached = await asyncio.to_thread(self._store.position)
            behind: list[tuple[LiveMatch, int | None]] = [(live, None) for live in self._watched]
        else:
            reached, grown = await asyncio.to_thread(self._store.matches.grown_since, position)
            watched = self._watched if grown else []
            behind = [(live, grown[live.id]) for live in watched if live.number < grown.get(live.id, 0)]
        await asyncio.gather(*(self._bring_up(live, number) for live, number in behind))
        return reached

    async def _bring_up(self, live: LiveMatch, number: int | None) -> None:
        try:
            await self._catch_up(live, number)
        except MatchError as error:
            if error.code == Reason.REASON_UNAVAILABLE:
                raise
            logger.error("Cannot follow match %s: %s", live.id, error)
