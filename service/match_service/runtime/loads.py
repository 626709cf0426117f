"""Lets the calls that want a match or tournament which is not in memory share one load of it."""

import asyncio
from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any, Generic, TypeVar

from match_domain.engine.errors import MatchError, Reason

# A log that cannot be loaded is not tried again for so long, or each refusal would replay it.
_RETRY_SECONDS = 2
_LASTING = (Reason.REASON_DAMAGED, Reason.REASON_NEWER_FORMAT)

T = TypeVar("T")


class SharedLoads(Generic[T]):
    def __init__(self, load: Callable[[str], Coroutine[Any, Any, T]]) -> None:
        self._load = load
        self._loads: dict[str, asyncio.Task[T]] = {}

    async def get(self, log_id: str) -> T:
        """Load a log once for all who ask.

        The load goes on if its callers leave, so that the next one need not start it again.
        """
        load = self._loads.get(log_id)
        if load is None:
            load = self._loads[log_id] = asyncio.create_task(self._load(log_id))
            load.add_done_callback(partial(self._forget, log_id))
        await asyncio.wait([load])
        return load.result()

    async def close(self) -> None:
        for load in self._loads.values():
            load.cancel()
        await asyncio.gather(*self._loads.values(), return_exceptions=True)

    def _forget(self, log_id: str, load: asyncio.Task[T]) -> None:
        error = None if load.cancelled() else load.exception()
        if isinstance(error, MatchError) and error.code in _LASTING:
            load.get_loop().call_later(_RETRY_SECONDS, self._loads.pop, log_id)
        else:
            del self._loads[log_id]
