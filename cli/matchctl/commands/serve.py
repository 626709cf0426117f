"""`matchctl serve` runs the service."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from match_service.auth.limits import DEFAULT_LIMITS, Limits
from match_service.process import DEFAULT_LISTEN, Listening, run_server
from matchctl.commands import flags
from matchctl.commands.context import CommandContext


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
    listening = Listening(listen, tls_cert, tls_key, insecure, metrics)
    limits = Limits(max_rate, max_streams_each, max_streams, max_matches, max_unread_seconds, max_heavy_each, max_heavy)
    context = CommandContext(store, "", as_json, may_create=True)

    def announce(facts: dict[str, str]) -> None:
        context.out.record(facts)
        if not as_json:
            print(f"Listening on {facts['address']}", flush=True)

    source = context.source
    run_server(listening, source.home.keyring, partial(source.application, limits), announce, verbose=verbose)
