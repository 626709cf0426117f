"""Group commit: one transaction for whatever queued during the last one."""

import asyncio
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from match_service.store import Change, ConflictError, Store


class Writer:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._thread = ThreadPoolExecutor(1, "matchctl-writer")
        self._queue: list[tuple[Change, asyncio.Future[None]]] = []
        self._draining: asyncio.Task[None] | None = None

    async def commit(self, change: Change) -> None:
        """Return once the change is on disk. If the caller is cancelled, it may still get there."""
        done = asyncio.get_running_loop().create_future()
        self._queue.append((change, done))
        if self._draining is None or self._draining.done():
            self._draining = asyncio.create_task(self._drain())
        await done

    async def close(self) -> None:
        if self._draining is not None:
            await self._draining
        self._thread.shutdown()

    async def _drain(self) -> None:
        loop = asyncio.get_running_loop()
        while self._queue:
            group, self._queue = self._queue, []
            errors = await loop.run_in_executor(self._thread, self._save, [change for change, _ in group])
            for (_, done), error in zip(group, errors, strict=True):
                if done.cancelled():
                    continue
                if error is None:
                    done.set_result(None)
                else:
                    done.set_exception(error)

    def _save(self, changes: Sequence[Change]) -> list[Exception | None]:
        try:
            self._store.save(changes)
        except Exception as error:
            if isinstance(error, ConflictError) and len(changes) > 1:
                # One conflict rolls back the whole group, and must not cost the other matches their moves.
                return [self._save([change])[0] for change in changes]
            return [error] * len(changes)
        return [None] * len(changes)
