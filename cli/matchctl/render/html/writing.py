"""`replay --html`: reads a match through every pair of eyes allowed, and writes its page."""

from pathlib import Path

from match_api.v1.log_pb2 import Entry, Sight
from match_domain.log.replay import reveal_of, sights
from match_domain.match.errors import MatchError
from match_domain.match.match import SPECTATOR, Match
from matchctl.auditing import Finding, audit_each
from matchctl.commands.desk import Desk
from matchctl.commands.errors import sentence
from matchctl.commands.viewers import read_sights
from matchctl.render.html.document import check_target, write_document
from matchctl.render.html.page import replay_page
from matchctl.scenes.parts import counted


class _KeepingDesk(Desk):
    """Keeps a log that it had to read from a file or by a look, as neither can always be done twice."""

    kept: list[Entry] | None = None

    def entries(self, name: str) -> list[Entry]:
        self.kept = super().entries(name)
        return self.kept

    def stored_entries(self, name: str) -> list[Entry]:
        self.kept = super().stored_entries(name)
        return self.kept


def write_page(path: Path, match: str, eyes: str, at: int | None, store: str, server: str, as_json: bool) -> None:
    check_target(path)
    with _KeepingDesk(store, server, as_json) as desk:
        seen, viewer = read_sights(desk, match, eyes, at)
        views: dict[int | None, list[Sight]] = {viewer: seen}
        if viewer is None:
            entries = (desk.kept or desk.entries(match))[: len(seen)]
            views |= {other: sights(entries, other) for other in (*Match(seen[0].cause.opening).game.seats, SPECTATOR)}
        page = replay_page(views, _audit(desk, match))
    write_document(path, page.text)
    desk.out.record({"id": page.match_id, "entries": page.entries, "file": str(path)})
    desk.out.say(f"Wrote {counted(page.entries, 'entry', 'entries')} to {path}. Open it in a browser.")
    if viewer is None and reveal_of(desk.kept or []) is None:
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
