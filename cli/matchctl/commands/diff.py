from collections.abc import Sequence
from typing import Annotated

import typer
from google.protobuf.message import Message

from match_api.v1.log_pb2 import Sight
from match_domain.log.replay import applying, sights
from match_domain.review.outcomes import how_it_stands
from match_domain.review.story import Narrator, short_story
from match_domain.scenes.parts import listed
from matchctl.commands import flags
from matchctl.commands.context import CommandContext
from matchctl.commands.viewers import read_sights
from matchctl.terminal.output import Output
from matchctl.terminal.scenes import print_story


def command(
    first: flags.MatchName,
    second: flags.MatchName,
    eyes: Annotated[
        str, typer.Option("--as", metavar="SEAT|spectator", help="Compare only what this seat, or the public, saw.")
    ] = "",
    lines: Annotated[int, typer.Option(min=0, metavar="N", help="How much of each to tell; 0 for all.")] = 20,
    as_json: flags.Json = False,
    store: flags.StoreFlag = "",
    server: flags.Server = "",
) -> None:
    """Show where two logs part, and how each went on."""
    with CommandContext(store, server, as_json) as context:
        (ours, our_sights), (theirs, their_sights) = (_read(context, name, eyes) for name in (first, second))
    pairs = list(zip(ours, theirs, strict=False))
    shared = next((index for index, (one, other) in enumerate(pairs) if one != other), len(pairs))
    out, same = context.out, shared == len(ours) == len(theirs)
    differing = _differing_fields(*pairs[shared]) if shared < len(pairs) else []
    if same:
        out.say(f"The logs are the same, in all {shared} entries.")
    elif differing:
        start = f"share entries 1 to {shared}, and part" if shared else "have nothing in common: they part"
        out.say((f"The logs {start} at entry {shared + 1}, in its {listed(differing)}.", "bold"))
    else:
        out.say((f"The logs share entries 1 to {shared}, where one of them stops.", "bold"))
    sides = (
        [] if same else [_go_on(out, *side, shared, lines) for side in ((first, our_sights), (second, their_sights))]
    )
    parting = {"first_different_entry": None if same else shared + 1, "different_fields": differing}
    out.record({"shared_entries": shared} | parting | {"logs": sides})


def _read(context: CommandContext, name: str, eyes: str) -> tuple[Sequence[Message], list[Sight]]:
    """What to compare, and what to tell. Whole entries show a changed draw or signature too."""
    if eyes:
        seen, _ = read_sights(context, name, eyes, None)
        return seen, seen
    entries = context.entries(name)
    return entries, sights(entries, None)


def _differing_fields(one: Message, other: Message) -> list[str]:
    names = [field.name for field in one.DESCRIPTOR.fields if getattr(one, field.name) != getattr(other, field.name)]
    # These follow from any other difference.
    return [name for name in names if name not in ("salt", "hash", "signature")] or names


def _go_on(out: Output, name: str, seen: Sequence[Sight], shared: int, lines: int) -> dict[str, object]:
    narrator = Narrator(seen[0])
    passages = short_story(list(map(narrator.tell, seen))[shared:])
    with applying(len(seen)):
        outcome = how_it_stands(narrator.match)
    out.say()
    out.say((f"{name}: {len(seen)} entries", "bold cyan"))
    print_story(out, passages[: lines or None])
    if 0 < lines < len(passages):
        out.say((f"{'...':>9}  {len(passages) - lines} more lines; --lines 0 tells them all.", "dim"))
    out.say((outcome, "bold"))
    story = [{"entry": passage.first, "text": passage.line.text} for passage in passages]
    return {"id": narrator.match.id, "entries": len(seen), "outcome": outcome, "story": story}
