"""Puts the commands together, and runs the one that is named."""

import gc
import inspect
import os
import sys
from collections.abc import Callable
from functools import wraps
from importlib import import_module
from typing import Annotated, Any

import typer

from matchctl.commands.help import Command, Group
from matchctl.interrupts import unwinding_on_interrupt
from matchctl.terminal.streams import guard_streams, lost_output

# Each command's module in matchctl.commands, its group in the help, and what it does.
COMMANDS = {
    "demo": ("demo", "Start here", "Watch two bots play, then replay, fork and audit their match."),
    "games": ("games", "Start here", "List the games, their options and rules versions."),
    "rules": ("rules", "Start here", "Print how to play a game, and its rules."),
    "new": ("new", "Play", "Create a match and print its tickets."),
    "play": ("play", "Play", "Take a seat, or play through a tournament."),
    "tournament": ("tournament", "Play", "Run a tournament: players, pairings, results and standings."),
    "simulate": ("simulate", "Play", "Have bots play stored matches."),
    "cards": ("cards", "Play", "Check a card set or deck, or write out a house set."),
    "list": ("list_matches", "Review", "List matches, newest first."),
    "replay": ("replay", "Review", "Tell a match and draw its table."),
    "analyse": ("analyse", "Review", "Estimate win chances, and find mistakes and luck."),
    "fork": ("fork", "Review", "Start a new match from any entry of a finished one."),
    "audit": ("audit", "Review", "Check logs against their chain, dice and rules."),
    "export": ("export", "Review", "Write a match's log to a file."),
    "import": ("import_logs", "Review", "Audit log files and add them to the store."),
    "explain": ("explain", "Settle disputes", "Show what a seat knew and could do, and the rules behind an entry."),
    "diff": ("diff", "Settle disputes", "Show where two logs part, and how each went on."),
    "results": ("results", "Settle disputes", "Give results and standings."),
    "rule": ("rule", "Settle disputes", "Record an organiser's ruling."),
    "serve": ("serve", "Run a server", "Run the gRPC service."),
    "key": ("key", "Run a server", "Print the public key that signs matches."),
    "token": ("token", "Run a server", "Issue, list or revoke organisers' tokens."),
}


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"matchctl {version('matchctl')}")
        raise typer.Exit


def _root(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Print the version.")] = False,
) -> None:
    """Run tabletop matches, and replay, fork and audit them from their logs."""


def _reporting_errors(command: Callable[..., None]) -> Callable[..., None]:
    @wraps(command)
    def run(**arguments: Any) -> None:
        from matchctl.client.errors import EXPECTED
        from matchctl.client.memory import reporting_lack_of_memory
        from matchctl.commands.errors import report
        from matchctl.commands.file_arguments import with_files_expanded

        try:
            with reporting_lack_of_memory(), unwinding_on_interrupt():
                command(**with_files_expanded(arguments))
        except EXPECTED as error:
            raise typer.Exit(report(error)) from None

    return run


def build_app(only: str | None = None) -> typer.Typer:
    """With `only`, the other commands are listed but not loaded, which keeps start-up quick."""
    app = typer.Typer(
        cls=Group,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_root)
    for name, (module, group, summary) in COMMANDS.items():
        command = import_module(f"matchctl.commands.{module}").command if only in (None, name) else lambda: None
        if isinstance(command, typer.Typer):
            for inner in command.registered_commands:
                inner.callback = inner.callback and _reporting_errors(inspect.unwrap(inner.callback))
                inner.cls = Command
            app.add_typer(
                command, name=name, cls=Group, short_help=summary, rich_help_panel=group, no_args_is_help=True
            )
        else:
            wrapped = _reporting_errors(command) if only in (None, name) else command
            app.command(name, cls=Command, short_help=summary, rich_help_panel=group)(wrapped)
    return app


def _loaded(only: str | None) -> typer.Typer:
    """Imports make many objects and no garbage. Frozen, they are never searched for any, not even at the exit."""
    gc.disable()
    app = build_app(only)
    gc.freeze()
    gc.enable()
    return app


def main() -> None:
    # gRPC's core would log each refused connection beside our own sentence about it.
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    guard_streams()
    completing = "_MATCHCTL_COMPLETE" in os.environ
    named = next((word for word in sys.argv[1:] if not word.startswith("-")), "")
    app = _loaded(None if completing else named)
    try:
        # On Windows, Typer would expand $, %, ~ and wildcards in names and reasons too.
        app(prog_name="matchctl", windows_expand_args=False)
    except SystemExit as ended:
        # A verdict that nobody received must not pass for a clean one.
        if why := lost_output(must_be_read=named == "audit"):
            from matchctl.commands.errors import report

            code = report(OSError(f"The output could not be written: {why}. The command itself ran to its end."))
            sys.exit(ended.code or code)
        raise
