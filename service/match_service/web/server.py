"""The HTTP server, on the loop that it is started from."""

import asyncio
import logging
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from typing import Any, cast

import uvicorn

from match_domain.engine.errors import MatchError, Reason
from match_service.application.application import Application
from match_service.application.monitoring import Metrics
from match_service.web.app import WebApp
from match_service.web.connect import ConnectCalls
from match_service.web.connections import BoundedConnection, make_room_for_connections
from match_service.web.garbage import collecting_in_steps
from match_service.web.site import Site
from match_service.web.static import ASSETS, read_assets

# Calls under way get this long to finish. Streams end at once, and their clients resume elsewhere.
_GRACE_SECONDS = 1


@asynccontextmanager
async def serving_web(
    application: Application, site: Site, metrics: Metrics, certificate: Path | None = None, key: Path | None = None
) -> AsyncIterator[str]:
    """Serve the pages and the calls for as long as the block runs. Gives the URL for links."""
    calls, limits = ConnectCalls(application, metrics), application.limiter.limits
    connection = partial(BoundedConnection, seconds=limits.unread_seconds, most=make_room_for_connections(limits))
    config = uvicorn.Config(
        WebApp(site, calls, read_assets(ASSETS)),
        http=cast(Any, connection),
        ws="none",
        lifespan="off",
        # Or anyone could fill the log with warnings about malformed requests.
        log_level=logging.ERROR,
        log_config=None,
        access_log=False,
        # A caller could name any address in them, and so escape its limits.
        proxy_headers=False,
        timeout_keep_alive=max(1, round(limits.unread_seconds)),
        ssl_certfile=certificate,
        ssl_keyfile=key,
    )
    config.load()
    server = uvicorn.Server(config)
    # Its `serve` would take over the signals, so the steps of that are taken here.
    server.lifespan = config.lifespan_class(config)
    with _listen(site) as listener, collecting_in_steps():
        application.web_url = site.url(listener.getsockname()[1], tls=bool(certificate))
        await server.startup([listener])
        try:
            yield application.web_url
        finally:
            calls.end_streams()
            await _stop(server)


def _listen(site: Site) -> socket.socket:
    host, port = site.host.strip("[]"), int(site.address.rpartition(":")[2])
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, dualstack_ipv6=host == "::")
    except (OSError, ValueError):
        raise MatchError(
            Reason.REASON_UNAVAILABLE,
            f"Cannot serve pages on {site.address}: the port is taken or reserved, or the address is not this"
            " machine's. Choose another with --web.",
        ) from None


async def _stop(server: uvicorn.Server) -> None:
    """As uvicorn's own shutdown, which would log each call that it cuts short as a failure."""
    state = server.server_state
    for listening in server.servers:
        listening.close()
    for connection in list(state.connections):
        connection.shutdown()
    if state.tasks:
        await asyncio.wait(state.tasks, timeout=_GRACE_SECONDS)
    for connection in list(state.connections):
        connection.transport.abort()
    if state.tasks:
        await asyncio.wait(state.tasks, timeout=_GRACE_SECONDS)
