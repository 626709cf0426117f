"""`matchctl serve` runs the service."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from match_domain.engine.errors import bad_request
from match_service.application.application import Application
from match_service.auth.limits import CALLERS_IN_A_HALL, DEFAULT_LIMITS, Limits
from match_service.process import DEFAULT_LISTEN, Listening, run_server
from match_service.web.site import Site
from matchctl.commands import flags
from matchctl.commands.context import CommandContext
from matchctl.terminal.serving import announce_server


def _limit(meaning: str, least: float = 1) -> Any:
    return typer.Option(min=least, metavar="N", help=meaning, rich_help_panel="Limits")


def command(
    listen: Annotated[str, typer.Option(metavar="HOST:PORT", help="Port 0 picks a free one.")] = DEFAULT_LISTEN,
    web: Annotated[
        str, typer.Option(metavar="[HOST:]PORT", help="Serve pages for browsers. A port alone is open to the network.")
    ] = "",
    web_url: Annotated[
        str, typer.Option(metavar="URL", help="The pages' address in links, if it is a proxy's or has a name.")
    ] = "",
    allow_origin: Annotated[
        list[str] | None, typer.Option(metavar="URL", help="Another site whose pages may call this server. Repeatable.")
    ] = None,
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
    max_practice: Annotated[
        int, _limit("Players who play on against the server's bots at once. 0 switches that off.", 0)
    ] = DEFAULT_LIMITS.practice,
    as_json: flags.Json = False,
    store: flags.StoreFlag = "",
) -> None:
    """Run the service, and with --web its pages, until interrupted. It logs to standard error, as JSON Lines."""
    if not web and (web_url or allow_origin):
        raise bad_request("--web-url and --allow-origin go with --web. Add --web PORT.")
    site = Site.parse(web, web_url, allow_origin or ()) if web else None
    listening = Listening(listen, tls_cert, tls_key, insecure, metrics, site)
    limits = Limits(max_rate, max_streams_each, max_streams, max_matches, max_unread_seconds, max_heavy_each, max_heavy)
    context = CommandContext(store, "", as_json, may_create=True)
    source = context.source

    def open_application() -> Application:
        if site is None:
            return source.application(limits)
        # Here, so that a server without pages does not load what draws them.
        from matchctl.client.page_services import add_page_services

        with_pages = replace(limits, callers_an_address=CALLERS_IN_A_HALL, practice=max_practice)
        return add_page_services(source.application(with_pages))

    run_server(listening, source.home.keyring, open_application, partial(announce_server, context.out), verbose=verbose)
