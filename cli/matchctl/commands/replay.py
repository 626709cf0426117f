"""`matchctl replay` tells a match as text, as a page or on a full screen."""

from pathlib import Path
from typing import Annotated

import typer
from google.protobuf.message import Message

from match_domain.engine.errors import bad_request
from match_domain.log.replay import applying, reveal_of
from match_domain.match.envelopes import event_in, unwrap
from match_domain.match.match import Match
from match_domain.match.state import SPECTATOR
from match_domain.review.outcomes import how_it_stands
from match_domain.review.records import message_record
from match_domain.review.story import Narrator, Told, short_story, without_reasons
from match_domain.review.viewers import Viewpoint
from match_domain.scenes.parts import counted
from matchctl.commands import flags
from matchctl.commands.context import CommandContext
from matchctl.terminal.output import Output
from matchctl.terminal.scenes import print_story, print_table
from matchctl.terminal.screens import require_terminal


def command(
    match: flags.MatchName,
    at: Annotated[int | None, typer.Option(metavar="N", help="Stop after entry N.")] = None,
    viewpoint: Annotated[
        str,
        typer.Option("--as", metavar="SEAT|spectator", help="Show only what this seat, or the public, saw."),
    ] = "",
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a page to step through in a browser, offline.")
    ] = None,
    step: Annotated[bool, typer.Option("--step", help="Step through it in a full-screen viewer.")] = False,
    no_reasons: Annotated[bool, typer.Option("--no-reasons", help="Print what happened, without why.")] = False,
    as_json: flags.Json = False,
    store: flags.StoreFlag = "",
    server: flags.Server = "",
) -> None:
    """Tell a match in sentences, with the entry numbers to fork from, and draw the table."""
    if no_reasons and (step or html or as_json):
        raise bad_request("--no-reasons is for the printed story, and does not go with --step, --html or --json.")
    if step:
        if html or as_json:
            raise bad_request(f"--step does not go with {'--html' if html else '--json'}. Leave one of them out.")
        require_terminal("The viewer", "Leave out --step to print the match.")
    with CommandContext(store, server, as_json) as context:
        if html:
            _write_page(context, html, match, viewpoint, at)
            return
        if step:
            # Here, so that a plain replay does not wait for Textual to load.
            from matchctl.terminal.viewing import step_through

            step_through(context.out, context.source, match, viewpoint, at)
            return
        log = context.read_match(match, viewpoint, at)
    sights = log.seen_by(log.viewer, at)
    out, narrator = context.out, Narrator(sights[0])
    story: list[Told] = []
    try:
        story.extend(map(narrator.tell, sights))
    finally:
        # A log that breaks is told up to the break.
        if as_json:
            for told in story:
                out.record(_record(told, narrator.match, log.viewer))
        elif story:
            _print_title(out, narrator.match, log.viewer)
            print_story(out, short_story(map(without_reasons, story) if no_reasons else story))
    if not as_json:
        out.say()
        _print_position(out, narrator)


def _write_page(context: CommandContext, path: Path, match: str, viewpoint: str, at: int | None) -> None:
    # Here, so that a plain replay does not wait for them to load.
    from matchctl.client.replay_page import replay_of
    from matchctl.files.html.document import check_target, write_document
    from matchctl.files.html.page import replay_page

    check_target(path)
    out, log = context.out, context.read_match(match, viewpoint, at)
    page = replay_of(context.source, match, log, at)
    write_document(path, replay_page(page))
    out.record({"id": page.match_id, "entries": page.entries, "file": str(path)})
    out.say(f"Wrote {counted(page.entries, 'entry', 'entries')} to {path}. Open it in a browser.")
    if log.viewer is None and reveal_of(log.entries) is None:
        out.note("The log is not yet released, and this page shows every hidden card. Keep it from the players.")
    if page.damage:
        raise page.damage


def _print_position(out: Output, narrator: Narrator) -> None:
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


def _record(told: Told, match: Match, viewer: Viewpoint) -> dict[str, object]:
    def typed(message: Message) -> dict[str, object]:
        return {"type": message.DESCRIPTOR.name, **message_record(message, match.game, viewer)}

    sight = told.sight
    record: dict[str, object] = {
        "entry": sight.number,
        "time": sight.time.ToJsonString(),
        "cause": sight.cause.WhichOneof("kind"),
        "seat": sight.cause.seat or None,
    }
    if action := unwrap(sight.cause.action.choice):
        record["action"] = typed(action)
    return record | {
        "events": [typed(event_in(fact)) for fact in sight.events],
        "text": [line.text for line in told.lines],
        "reasons": [line.reason for line in told.lines],
    }
