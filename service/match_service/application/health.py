"""Whether a server can do its work, which is whether its store is there and answers."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from match_domain.engine.errors import MatchError
from match_service.application.monitoring import Metrics
from match_service.store import Store

_PROBE_SECONDS = 1
_PROBE_LIMIT_SECONDS = 3

logger = logging.getLogger(__name__)


async def follow_the_store(store: Store, metrics: Metrics, report: Callable[[bool], Awaitable[None]]) -> None:
    probe: asyncio.Task[str] | None = None
    while True:
        await asyncio.sleep(_PROBE_SECONDS)
        # One at a time, as a store that hangs keeps the probe's thread.
        probe = probe if probe and not probe.done() else asyncio.create_task(_trouble(store))
        await asyncio.wait([probe], timeout=_PROBE_LIMIT_SECONDS)
        trouble = probe.result() if probe.done() else f"The store has not answered for {_PROBE_LIMIT_SECONDS} seconds."
        if trouble and metrics.healthy:
            logger.error("%s", trouble)
        elif not trouble and not metrics.healthy:
            logger.info("The store answers again")
        metrics.healthy = not trouble
        await report(metrics.healthy)


async def _trouble(store: Store) -> str:
    try:
        await asyncio.to_thread(store.probe)
    except MatchError as error:
        return str(error)
    return ""
