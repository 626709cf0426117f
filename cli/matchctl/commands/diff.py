"""`matchctl diff` shows where two logs part."""

from collections.abc import Sequence
from typing import Annotated

import typer
from google.protobuf.message import Message

from match_api.v1.log_pb2 import Sight
from match_domain.log.replay import sights
from match_domain.review.comparison import compare, continuation
from match_domain.scenes.parts import listed
from matchctl.commands import flags
from matchctl.commands.context import CommandContext
from matchctl.terminal.output import Output
from matchctl.terminal.scenes import print_story


def command(
    first: flags.MatchName,
    second: flags.MatchName,
    viewpoint: Annotated[
        str, typer.Option("--as", metavar="SEAT|spectator", help="Compare only what this seat, or the public, saw.")
    ] = "",
    lines: Annotated[int, typer.Option(min=0, metavar="N", help="How much of each to tell; 0 for all.")] = 20,
    as_json: flags.Json = False,
    store: flags.StoreFlag = "",
    server: flags.Server = "",
) -> None:
    """Show where two logs part, and how each went on."""
    with CommandContext(store, server, as_json) as context:
        (ours, our_sights), (theirs, their_sights) = (_read(context, name, viewpoint) for name in (first, second))
    out, (shared, same, differing) = context.out, compare(ours, theirs)
    if same:
        out.say(f"The logs are the same, in all {shared} entries.")
    elif differing:
        start = f"share entries 1 to {shared}, and part" if shared else "have nothing in common: they part"
        out.say((f"The logs {start} at entry {shared + 1}, in its {listed(differing)}.", "bold"))
    else:
        out.say((f"The logs share entries 1 to {shared}, where one of them stops.", "bold"))
    sides = (
        []
        if same
        else [_print_side(out, *side, shared, lines) for side in ((first, our_sights), (second, their_sights))]
    )
    parting = {"first_different_entry": None if same else shared + 1, "different_fields": differing}
    out.record({"shared_entries": shared} | parting | {"logs": sides})


def _read(context: CommandContext, name: str, viewpoint: str) -> tuple[Sequence[Message], list[Sight]]:
    """What to compare, and what to tell. Whole entries show a changed draw or signature too."""
    if viewpoint:
        log = context.read_match(name, viewpoint, None)
        seen = log.seen_by(log.viewer)
        return seen, seen
    entries = context.source.entries(name)
    return entries, sights(entries, None)


def _print_side(out: Output, name: str, seen: Sequence[Sight], shared: int, lines: int) -> dict[str, object]:
    match_id, passages, outcome = continuation(seen, shared)
    out.say()
    out.say((f"{name}: {len(seen)} entries", "bold cyan"))
    print_story(out, passages[: lines or None])
    if 0 < lines < len(passages):
        out.say((f"{'...':>9}  {len(passages) - lines} more lines; --lines 0 tells them all.", "dim"))
    out.say((outcome, "bold"))
    story = [{"entry": passage.first, "text": passage.line.text} for passage in passages]
    return {"id": match_id, "entries": len(seen), "outcome": outcome, "story": story}
