"""A server as a process: where it listens, its logs, and its life from the checks on its keys to a signal."""

import asyncio
import gc
import logging
import signal
import sys
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from dataclasses import dataclass
from pathlib import Path

from match_domain.engine.errors import bad_request
from match_service.application.application import Application
from match_service.application.key_checks import check_keys_are_present, check_keys_are_private
from match_service.application.monitoring import JsonLines, Metrics
from match_service.auth.keyring import Keyring
from match_service.auth.tickets import check_address, is_loopback
from match_service.grpc.server import serving, tls_credentials
from match_service.web.site import Site

if sys.platform == "win32":
    from asyncio import run
else:
    from uvloop import run

DEFAULT_LISTEN = "127.0.0.1:50051"

# Is given a server's addresses, store and key. Those go into the log too, so they hold no credential.
Announce = Callable[[dict[str, str], Application], Awaitable[None]]

logger = logging.getLogger("match_service")


@dataclass(frozen=True)
class Listening:
    """Where a server takes calls, and how safely. Every transport is held to the same rule on TLS."""

    address: str
    certificate: Path | None
    key: Path | None
    insecure: bool
    metrics_address: str
    site: Site | None = None

    def __post_init__(self) -> None:
        if bool(self.certificate) != bool(self.key):
            raise bad_request("TLS needs both --tls-cert and --tls-key.")
        if not (is_loopback(check_address(self.address)) or self.certificate or self.insecure):
            raise bad_request(
                f"On {self.address} without TLS, anyone on the network could read tickets and hands."
                " Give --tls-cert and --tls-key, or --insecure behind a proxy that does TLS."
            )
        if self.site and not (is_loopback(self.site.address) or self.certificate or self.insecure):
            raise bad_request(
                f"On {self.site.address} without TLS, anyone on the network could read links and hands."
                " Add --insecure if you trust the hall's network, or behind a proxy that does TLS."
                " Otherwise give --tls-cert and --tls-key. For this machine alone, give --web 127.0.0.1:PORT."
            )


def run_server(
    listening: Listening,
    keyring: Keyring,
    open_application: Callable[[], Application],
    announce: Announce,
    *,
    verbose: bool,
) -> None:
    """Serve until SIGINT or SIGTERM. `announce` is called once calls are taken."""
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines())
    logging.basicConfig(handlers=[handler])
    logger.setLevel(logging.DEBUG if verbose else logging.INFO)
    # A move takes the interpreter back from a lane's thread many times, and would wait 5 ms for it each time.
    sys.setswitchinterval(0.0005)
    # A move makes many short-lived objects and few cycles, and each collection stalls every match. So the young
    # are collected in small steps, and the rest seldom.
    gc.freeze()
    gc.set_threshold(5_000, 100)
    run(_serve(listening, keyring, open_application, announce))


async def _serve(
    listening: Listening,
    keyring: Keyring,
    open_application: Callable[[], Application],
    announce: Announce,
) -> None:
    tls = tls_credentials(listening.certificate, listening.key) if listening.certificate and listening.key else None
    check_keys_are_private(keyring)
    async with AsyncExitStack() as running:
        # Before the signals are taken over, so that they still end a start that waits for its database.
        application = open_application()
        running.push_async_callback(application.close)
        check_keys_are_present(keyring, application.store)
        stop, loop = asyncio.Event(), asyncio.get_running_loop()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
        facts = {"server_key": keyring.current.public.hex()}
        metrics = Metrics(application)
        if listening.metrics_address:
            facts["metrics"] = running.enter_context(metrics.served(listening.metrics_address))
        address = await running.enter_async_context(serving(application, listening.address, tls, metrics))
        if listening.site:
            # Here, so that a server without pages never loads a web stack.
            from match_service.web.server import serving_web

            web = serving_web(application, listening.site, metrics, listening.certificate, listening.key)
            facts["web"] = await running.enter_async_context(web)
        facts = {"address": address, "store": application.store.location} | facts
        await announce(facts, application)
        logger.info("serving", extra={"fields": facts})
        await stop.wait()
        logger.info("stopping")
