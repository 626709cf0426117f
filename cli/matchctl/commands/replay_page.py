"""`replay --html`: reads a match through every pair of eyes allowed, and writes its page."""

from pathlib import Path

from match_domain.log.replay import reveal_of
from match_domain.match.errors import MatchError
from matchctl.auditing import Finding, audit_each
from matchctl.commands.desk import Desk
from matchctl.commands.errors import sentence
from matchctl.commands.viewers import read_match, warn_if_altered
from matchctl.render.html.document import check_target, write_document
from matchctl.render.html.page import replay_page
from matchctl.scenes.parts import counted


def write_page(desk: Desk, path: Path, match: str, eyes: str, at: int | None) -> None:
    check_target(path)
    reading = read_match(desk, match, eyes, at)
    warn_if_altered(desk, reading)
    viewers = reading.viewpoints if reading.viewer is None else [reading.viewer]
    page = replay_page({viewer: reading.seen_by(viewer, at) for viewer in viewers}, _audit(desk, match))
    write_document(path, page.text)
    desk.out.record({"id": page.match_id, "entries": page.entries, "file": str(path)})
    desk.out.say(f"Wrote {counted(page.entries, 'entry', 'entries')} to {path}. Open it in a browser.")
    if reading.viewer is None and reveal_of(reading.entries) is None:
        desk.out.note("The log is not yet released, and this page shows every hidden card. Keep it from the players.")
    if page.damage:
        raise page.damage


def _audit(desk: Desk, match: str) -> Finding:
    try:
        (finding,) = audit_each(desk, [match], (), ())
    except MatchError as error:
        # A spectator may watch a match, but not have it audited.
        return Finding(error=sentence(error))
    return finding
