"""The full-screen viewer and human play. They draw scenes, and know no game."""

import os
import sys

from match_domain.engine.errors import bad_request


def require_terminal(what: str, way_out: str) -> None:
    if not all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr)):
        raise bad_request(f"{what} needs a terminal, with no input or output redirected. {way_out}")
    if os.environ.get("TERM") == "dumb":
        raise bad_request(f"{what} needs a terminal that can draw a screen, and TERM is dumb. {way_out}")
