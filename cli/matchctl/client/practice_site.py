"""Serves a match against bots to a browser on this machine. The bots run in this process."""

import os
import sys
import webbrowser
from collections.abc import Iterator
from contextlib import AsyncExitStack, contextmanager
from threading import Thread

from match_domain.engine.errors import bad_request
from match_service.application.monitoring import Metrics
from match_service.web.server import serving_web
from match_service.web.site import Site
from matchctl.client.page_services import add_page_services
from matchctl.client.practice import Practice
from matchctl.client.source import MatchSource


@contextmanager
def serving_practice(source: MatchSource, practice: Practice) -> Iterator[str]:
    """Serve the local store's pages on loopback. Gives the link to the person's seat."""
    local, running = source.local, AsyncExitStack()
    application = add_page_services(local.application, practice)
    live = local.run(application.matches.latest(practice.match_id))
    if live.as_known_to(practice.seat).era.keys.get(practice.seat):
        raise bad_request("This seat was taken in the terminal, with a key that a page cannot use. Leave out --web.")
    url = local.run(running.enter_async_context(serving_web(application, Site("127.0.0.1:0"), Metrics(application))))
    try:
        yield f"{url}/play#{practice.ticket}"
    finally:
        local.run(running.aclose())


def open_in_browser(link: str) -> None:
    """Does nothing on a machine with no desktop, where a browser of text would take over the terminal."""
    if sys.platform in ("win32", "darwin") or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER"))):
        # Some browsers do not return until they are closed.
        Thread(target=webbrowser.open, args=(link,), name="matchctl-browser", daemon=True).start()
