from pathlib import Path
from typing import Annotated

import typer
from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message

from match_domain.engine.errors import bad_request
from match_domain.log.replay import applying
from match_domain.match.envelopes import unwrap
from match_domain.match.match import Match, event_in
from match_domain.match.state import SPECTATOR
from match_domain.review.outcomes import how_it_stands
from match_domain.review.story import Narrator, Told, short_story
from matchctl.commands import flags
from matchctl.commands.context import CommandContext
from matchctl.commands.viewers import read_sights
from matchctl.terminal.output import Output
from matchctl.terminal.scenes import print_story, print_table
from matchctl.terminal.screens import require_terminal


def command(
    match: flags.MatchName,
    at: Annotated[int | None, typer.Option(metavar="N", help="Stop after entry N.")] = None,
    eyes: Annotated[
        str,
        typer.Option("--as", metavar="SEAT|spectator", help="Show only what this seat, or the public, saw."),
    ] = "",
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a page to step through in a browser, offline.")
    ] = None,
    step: Annotated[bool, typer.Option("--step", help="Step through it in a full-screen viewer.")] = False,
    as_json: flags.Json = False,
    store: flags.StoreFlag = "",
    server: flags.Server = "",
) -> None:
    """Tell a match in sentences, with the entry numbers to fork from, and draw the table."""
    if step:
        if html or as_json:
            raise bad_request(f"--step does not go with {'--html' if html else '--json'}. Leave one of them out.")
        require_terminal("The viewer", "Leave out --step to print the match.")
    with CommandContext(store, server, as_json) as context:
        # Imported here, so that a plain replay waits for neither.
        if html:
            from matchctl.commands.replay_page import write_page

            write_page(context, html, match, eyes, at)
            return
        if step:
            from matchctl.terminal.screens.review import review

            review(context, match, eyes, at)
            return
        sights, viewer = read_sights(context, match, eyes, at)
    out, narrator = context.out, Narrator(sights[0])
    story: list[Told] = []
    try:
        story.extend(map(narrator.tell, sights))
    finally:
        # A log that breaks is told up to the break.
        if as_json:
            for told in story:
                out.record(_record(told))
        elif story:
            _print_title(out, narrator.match, viewer)
            print_story(out, short_story(story))
    if not as_json:
        out.say()
        print_position(out, narrator)


def print_position(out: Output, narrator: Narrator) -> None:
    match = narrator.match
    out.say((f"After entry {match.number}", "bold underline"))
    with applying(match.number):
        print_table(out, narrator.scene.table(), match.players)
        out.say()
        out.say((how_it_stands(match), "bold"))


def _print_title(out: Output, match: Match, viewer: int | None) -> None:
    out.say((f"{match.spec.title}: {' v '.join(match.players)}", "bold"))
    facts = [f"Match {match.id}", match.era.opened.ToJsonString()[:16].replace("T", " ") + " UTC"]
    facts += [f"{label.name}={label.value}" for label in match.era.opening.labels]
    defaults = {option.name: option.default for option in match.spec.options}
    facts += [f"{name}={value}" for name, value in match.setup.options.items() if value != defaults[name]]
    if viewer is not None:
        facts.append(f"as {'a spectator' if viewer == SPECTATOR else match.players[viewer - 1]} saw it")
    out.say(", ".join(facts))


def _record(told: Told) -> dict[str, object]:
    sight = told.sight
    record: dict[str, object] = {
        "entry": sight.number,
        "time": sight.time.ToJsonString(),
        "cause": sight.cause.WhichOneof("kind"),
        "seat": sight.cause.seat or None,
    }
    if action := unwrap(sight.cause.action.choice):
        record["action"] = _typed(action)
    return record | {
        "events": [_typed(event_in(fact)) for fact in sight.events],
        "text": [line.text for line in told.lines],
    }


def _typed(message: Message) -> dict[str, object]:
    return {"type": message.DESCRIPTOR.name, **MessageToDict(message, preserving_proto_field_name=True)}
