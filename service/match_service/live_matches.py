"""The matches in memory, kept in step with the store."""

import asyncio
import logging
import time
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice

from match_api.v1.log_pb2 import Cause
from match_domain.match.errors import MatchError, Reason
from match_domain.match.procedure import check
from match_service.access import no_such_match
from match_service.keyring import Keyring
from match_service.live_match import LiveMatch
from match_service.store import Change, ConflictError, Store
from match_service.writer import Writer

MATCHES_IN_MEMORY = 4096
# SQLite cannot announce another process's writes.
POLL_SECONDS = 0.02
_WRITE_ATTEMPTS = 10

logger = logging.getLogger(__name__)


def now() -> int:
    return time.time_ns() // 1_000_000


class LiveMatches:
    def __init__(self, store: Store, writer: Writer, keyring: Keyring, capacity: int = MATCHES_IN_MEMORY) -> None:
        self._store = store
        self._writer = writer
        self._keyring = keyring
        self._capacity = capacity
        self._matches: OrderedDict[str, LiveMatch] = OrderedDict()
        self._streams = 0
        self._position = store.position()
        self._poller: asyncio.Task[None] | None = None

    def __len__(self) -> int:
        return len(self._matches)

    async def get(self, match_id: str) -> LiveMatch:
        """The match, which may lag behind another process. Writing notices that; for reading, `catch_up`."""
        live = self._matches.get(match_id)
        if live is None:
            loaded = await asyncio.to_thread(self._load, match_id)
            self._make_room()
            live = self._matches.setdefault(match_id, loaded)
        self._matches.move_to_end(match_id)
        return live

    async def catch_up(self, live: LiveMatch) -> None:
        async with live.lock:
            await self._read_on(live)

    async def record(self, live: LiveMatch, cause: Cause) -> int:
        """Play a cause and commit it. Returns its entry's number, the first one if this is a retry."""
        async with live.lock:
            for _ in range(_WRITE_ATTEMPTS):
                try:
                    return live.recall(cause) or await self._write(live, cause)
                except ConflictError:
                    await self._read_on(live)
                except MatchError as refusal:
                    if refusal.code == Reason.REASON_UNAVAILABLE:
                        raise
                    # A refusal is final only if the store has nothing that this copy lacks.
                    if not await self._read_on(live):
                        if refusal.code == Reason.REASON_ILLEGAL_ACTION:
                            # Worded from the seat's own knowledge, so that it cannot hold a secret.
                            check(live.as_known_to(cause.seat), cause)
                        raise
        raise MatchError(Reason.REASON_UNAVAILABLE, "Other writers keep changing this match. Try again.")

    @contextmanager
    def watching(self, live: LiveMatch) -> Iterator[asyncio.Event]:
        """An event that is set whenever the match grows. A watched match stays in memory."""
        grown = asyncio.Event()
        live.watchers.add(grown)
        self._streams += 1
        if self._poller is None or self._poller.done():
            self._poller = asyncio.create_task(self._poll())
        try:
            yield grown
        finally:
            self._streams -= 1
            live.watchers.discard(grown)

    async def close(self) -> None:
        if self._poller is not None:
            self._poller.cancel()
            await asyncio.wait([self._poller])

    async def _write(self, live: LiveMatch, cause: Cause) -> int:
        scribe = live.scribe
        number, status = scribe.match.number, scribe.match.status
        try:
            written = scribe.record(cause, now())
            summary = scribe.match.summary() if scribe.match.status != status else None
            await self._writer.commit(Change(live.id, [sealed.entry for sealed in written], summary))
        except BaseException:
            if scribe.match.number != number:
                live.drop_scribe()
            raise
        live.publish(written)
        return number + 1

    async def _read_on(self, live: LiveMatch) -> bool:
        stored = await asyncio.to_thread(self._store.entries, live.id, live.number)
        if stored:
            live.take_in(stored)
        return bool(stored)

    def _load(self, match_id: str) -> LiveMatch:
        stored = self._store.entries(match_id)
        if not stored:
            raise no_such_match(match_id)
        live = LiveMatch(match_id, stored[0], self._store.secrets(match_id), self._keyring.signer)
        live.take_in(stored)
        return live

    def _make_room(self) -> None:
        idle = (match_id for match_id, live in self._matches.items() if not live.watchers)
        for match_id in list(islice(idle, max(0, len(self._matches) + 1 - self._capacity))):
            del self._matches[match_id]

    async def _poll(self) -> None:
        while self._streams:
            await asyncio.sleep(POLL_SECONDS)
            try:
                position, grown = await asyncio.to_thread(self._store.grown_since, self._position)
                for match_id, number in grown.items():
                    live = self._matches.get(match_id)
                    if live is not None and live.watchers and live.number < number:
                        await self._follow(live, number)
                self._position = position
            except MatchError as error:
                logger.warning("Cannot follow the store: %s", error)
                await asyncio.sleep(1)

    async def _follow(self, live: LiveMatch, number: int) -> None:
        async with live.lock:
            try:
                # Most often it was this process's own commit, published by now.
                if live.number < number:
                    await self._read_on(live)
            except MatchError as error:
                if error.code == Reason.REASON_UNAVAILABLE:
                    raise
                logger.error("Cannot follow match %s: %s", live.id, error)
