"""The full-screen viewer and human play. They draw scenes, and know no game."""

import os
import sys

from match_domain.match.errors import bad_request
from matchctl.commands.desk import Desk


def step_through(desk: Desk, match_name: str, eyes: str, at: int | None) -> None:
    """Open the viewer on entry `at`, or on the first, through the eyes that `--as` names. `desk` must stay open."""
    if desk.out.as_json:
        raise bad_request("--step does not go with --json. Leave one of them out.")
    require_terminal("The viewer", "Leave out --step to print the match.")
    # Here, so that only a screen waits for Textual to load.
    from matchctl.screens.review import review

    review(desk, match_name, eyes, at)


def require_terminal(what: str, way_out: str) -> None:
    if not all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr)):
        raise bad_request(f"{what} needs a terminal, with no input or output redirected. {way_out}")
    if os.environ.get("TERM") == "dumb":
        raise bad_request(f"{what} needs a terminal that can draw a screen, and TERM is dumb. {way_out}")
