"""`matchctl serve` runs the service."""

import asyncio
import gc
import logging
import signal
import sys
from contextlib import AsyncExitStack
from pathlib import Path
from typing import Annotated, Any

import grpc
import typer

from match_domain.engine.errors import bad_request
from match_service.application.key_checks import check_keys_are_present, check_keys_are_private
from match_service.application.monitoring import JsonLines, Metrics
from match_service.auth.limits import DEFAULT_LIMITS, Limits
from match_service.auth.tickets import check_address, is_loopback
from match_service.grpc.server import DEFAULT_LISTEN, serving, tls_credentials
from matchctl.commands import flags
from matchctl.commands.context import CommandContext

if sys.platform == "win32":
    from asyncio import run
else:
    from uvloop import run

logger = logging.getLogger("match_service")


def _limit(meaning: str, least: float = 1) -> Any:
    return typer.Option(min=least, metavar="N", help=meaning, rich_help_panel="Limits")


def command(
    listen: Annotated[str, typer.Option(metavar="HOST:PORT", help="Port 0 picks a free one.")] = DEFAULT_LISTEN,
    tls_cert: Annotated[Path | None, typer.Option(metavar="FILE", help="A PEM certificate chain, for TLS.")] = None,
    tls_key: Annotated[Path | None, typer.Option(metavar="FILE", help="Its PEM key.")] = None,
    insecure: Annotated[bool, typer.Option("--insecure", help="Listen beyond loopback without TLS.")] = False,
    metrics: Annotated[str, typer.Option(metavar="HOST:PORT", help="Serve /metrics and /health over HTTP.")] = "",
    verbose: Annotated[bool, typer.Option("--verbose", help="Log every call.")] = False,
    max_rate: Annotated[int, _limit("Requests a second for each caller.")] = DEFAULT_LIMITS.rate,
    max_streams_each: Annotated[int, _limit("Open streams for each caller.")] = DEFAULT_LIMITS.streams_each,
    max_streams: Annotated[int, _limit("Open streams in all.")] = DEFAULT_LIMITS.streams,
    max_matches: Annotated[int, _limit("Matches in memory.")] = DEFAULT_LIMITS.matches,
    max_unread_seconds: Annotated[
        float, _limit("How long a stream may go unread.", 0.1)
    ] = DEFAULT_LIMITS.unread_seconds,
    max_heavy_each: Annotated[
        int, _limit("Heavy calls, such as audits, under way for each caller.")
    ] = DEFAULT_LIMITS.heavy_each,
    max_heavy: Annotated[int, _limit("Heavy calls under way in all.")] = DEFAULT_LIMITS.heavy,
    as_json: flags.Json = False,
    store: flags.StoreFlag = "",
) -> None:
    """Run the gRPC service until it is interrupted. It logs to standard error, as JSON Lines."""
    if bool(tls_cert) != bool(tls_key):
        raise bad_request("TLS needs both --tls-cert and --tls-key.")
    if not (is_loopback(check_address(listen)) or tls_cert or insecure):
        raise bad_request(
            f"On {listen} without TLS, anyone on the network could read tickets and hands."
            " Give --tls-cert and --tls-key, or --insecure behind a proxy that does TLS."
        )
    tls = tls_credentials(tls_cert, tls_key) if tls_cert and tls_key else None
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines())
    logging.basicConfig(handlers=[handler])
    logger.setLevel(logging.DEBUG if verbose else logging.INFO)
    limits = Limits(max_rate, max_streams_each, max_streams, max_matches, max_unread_seconds, max_heavy_each, max_heavy)
    # A move makes many short-lived objects and few cycles, and each full collection stalls every match.
    gc.freeze()
    gc.set_threshold(50_000)
    run(_serve(CommandContext(store, "", as_json, may_create=True), listen, tls, metrics, limits))


async def _serve(
    context: CommandContext, listen: str, tls: grpc.ServerCredentials | None, metrics_at: str, limits: Limits
) -> None:
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    check_keys_are_private(context.source.home.keyring)
    async with AsyncExitStack() as running:
        application = context.source.application(limits)
        running.push_async_callback(application.close)
        check_keys_are_present(context.source.home.keyring, application.store)
        facts = {"server_key": context.source.home.keyring.current.public.hex()}
        metrics = Metrics(application)
        if metrics_at:
            facts["metrics"] = running.enter_context(metrics.served(metrics_at))
        address = await running.enter_async_context(serving(application, listen, tls, metrics))
        facts = {"address": address, "store": application.store.location} | facts
        context.out.record(facts)
        if not context.out.as_json:
            print(f"Listening on {address}", flush=True)
        logger.info("serving", extra={"fields": facts})
        await stop.wait()
        logger.info("stopping")
