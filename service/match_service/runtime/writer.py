"""Group commit: one transaction for whatever queued during the last one."""

import asyncio
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

from match_service.store import CLOSE_SECONDS, Change, ConflictError, Store, TournamentChange

AnyChange = Change | TournamentChange

# So many commits queue during one transaction only when the server can barely keep up.
_BUSY_COMMITS = 8
_BUSY_SECONDS = 0.5
# A busy server waits this long for a larger group, as a transaction costs as much as many entries.
_GATHERING_SECONDS = 0.003


class Writer:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._thread = ThreadPoolExecutor(1, "matchctl-writer")
        self._queue: list[tuple[Sequence[AnyChange], asyncio.Future[None]]] = []
        self._draining: asyncio.Task[None] | None = None
        self.busy = False
        self._busy_until = 0.0
        # Told the number of entries and the seconds of each commit.
        self.on_commit: Callable[[int, float], None] = lambda entries, seconds: None

    async def commit(self, *changes: AnyChange) -> None:
        """Return once all the changes are on disk. If the caller is cancelled, they may still get there."""
        done = asyncio.get_running_loop().create_future()
        self._queue.append((changes, done))
        if self._draining is None or self._draining.done():
            self._draining = asyncio.create_task(self._drain())
        await done

    async def close(self) -> None:
        if self._draining is not None:
            _, hanging = await asyncio.wait([self._draining], timeout=CLOSE_SECONDS)
            if hanging:
                self._store.abandon()
            await self._draining
        self._thread.shutdown()

    async def _drain(self) -> None:
        loop = asyncio.get_running_loop()
        while self._queue:
            if self.busy:
                await asyncio.sleep(_GATHERING_SECONDS)
            group, self._queue = self._queue, []
            errors = await loop.run_in_executor(self._thread, self._save, [changes for changes, _ in group])
            if len(group) >= _BUSY_COMMITS:
                self._busy_until = loop.time() + _BUSY_SECONDS
            self.busy = loop.time() < self._busy_until
            for (_, done), error in zip(group, errors, strict=True):
                if done.cancelled():
                    continue
                if error is None:
                    done.set_result(None)
                else:
                    done.set_exception(error)

    def _save(self, commits: Sequence[Sequence[AnyChange]]) -> list[Exception | None]:
        together, began = [change for changes in commits for change in changes], time.perf_counter()
        try:
            self._store.matches.save(together)
        except Exception as error:
            if isinstance(error, ConflictError) and len(commits) > 1:
                # One conflict rolls back the whole group, and must not cost the other matches their moves.
                return [self._save([changes])[0] for changes in commits]
            return [error] * len(commits)
        self.on_commit(sum(len(change.entries) for change in together), time.perf_counter() - began)
        return [None] * len(commits)
