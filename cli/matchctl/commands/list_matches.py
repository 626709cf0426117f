"""`matchctl list` lists matches."""

from itertools import islice
from typing import Annotated

import typer

from match_api.v1.service_pb2 import MatchSummary
from match_domain.review.summaries import outcome
from matchctl.commands import flags
from matchctl.commands.context import CommandContext
from matchctl.terminal.summaries import summary_record

_SCREENFUL = 50


def command(
    game: Annotated[str, typer.Option(metavar="G", help="Only this game's matches.")] = "",
    labels: flags.LabelFilter = None,
    limit: Annotated[
        int | None,
        typer.Option(
            min=0,
            max=10**9,
            metavar="N",
            help=f"At most N; 0 for all. Default: {_SCREENFUL}, or all with --json.",
        ),
    ] = None,
    as_json: flags.Json = False,
    store: flags.StoreFlag = "",
    server: flags.Server = "",
) -> None:
    """List matches, newest first."""
    most = (0 if as_json else _SCREENFUL) if limit is None else limit
    with CommandContext(store, server, as_json) as context:
        out = context.out
        matches = context.source.client.matches(game=game, labels=flags.label_filter(labels))
        shown = list(islice(matches, most or None))
        for summary in shown:
            out.record(summary_record(summary))
        if shown:
            out.columns(map(_row, shown), heads=("id", "game", "entries", "outcome", "players"))
        elif game or labels:
            out.say("No match fits.")
        else:
            out.say("No matches yet. `matchctl demo`, `new` and `simulate` make some.")
        if most and next(matches, None):
            out.say(f"These are the newest {most}. --limit 0 lists all.")


def _row(summary: MatchSummary) -> tuple[str, ...]:
    notes = [f"{label.name}={label.value}" for label in summary.labels]
    if summary.parent_id:
        origin = f"rewind of {summary.rewind_of[:8]}" if summary.rewind_of else f"fork of {summary.parent_id[:8]}"
        notes.append(f"{origin} at {summary.forked_at}")
    if summary.held:
        notes.append("on hold")
    players = " v ".join(summary.players) + (f"  ({', '.join(notes)})" if notes else "")
    return summary.id, summary.game, str(summary.entries), outcome(summary), players
