"""Makes a match's replay page, with its audit and every viewpoint that is open to the caller."""

from match_domain.engine.errors import MatchError
from match_domain.log.findings import Finding
from match_domain.review.viewers import VisibleLog
from matchctl.client.auditing import audit_each, evidence_at
from matchctl.client.errors import sentence
from matchctl.client.source import MatchSource
from matchctl.files.html.page import Page, replay_page


def page_of(source: MatchSource, match: str, log: VisibleLog, at: int | None) -> Page:
    viewers = log.viewpoints if log.viewer is None else [log.viewer]
    return replay_page({viewer: log.seen_by(viewer, at) for viewer in viewers}, _audit(source, match))


def _audit(source: MatchSource, match: str) -> Finding:
    try:
        (finding,) = audit_each(source, [match], evidence_at(source))
    except MatchError as error:
        # A spectator may watch a match, but not have it audited.
        return Finding(error=sentence(error))
    return finding
