"""`replay --html`: reads a match through every pair of eyes allowed, and writes its page."""

from pathlib import Path

from match_domain.engine.errors import MatchError
from match_domain.log.replay import reveal_of
from match_domain.scenes.parts import counted
from matchctl.client.auditing import Finding, audit_each
from matchctl.commands.context import CommandContext
from matchctl.commands.errors import sentence
from matchctl.commands.viewers import read_match, warn_if_altered
from matchctl.files.html.document import check_target, write_document
from matchctl.files.html.page import replay_page


def write_page(context: CommandContext, path: Path, match: str, eyes: str, at: int | None) -> None:
    check_target(path)
    reading = read_match(context, match, eyes, at)
    warn_if_altered(context, reading)
    viewers = reading.viewpoints if reading.viewer is None else [reading.viewer]
    page = replay_page({viewer: reading.seen_by(viewer, at) for viewer in viewers}, _audit(context, match))
    write_document(path, page.text)
    context.out.record({"id": page.match_id, "entries": page.entries, "file": str(path)})
    context.out.say(f"Wrote {counted(page.entries, 'entry', 'entries')} to {path}. Open it in a browser.")
    if reading.viewer is None and reveal_of(reading.entries) is None:
        context.out.note(
            "The log is not yet released, and this page shows every hidden card. Keep it from the players."
        )
    if page.damage:
        raise page.damage


def _audit(context: CommandContext, match: str) -> Finding:
    try:
        (finding,) = audit_each(context, [match], (), ())
    except MatchError as error:
        # A spectator may watch a match, but not have it audited.
        return Finding(error=sentence(error))
    return finding
