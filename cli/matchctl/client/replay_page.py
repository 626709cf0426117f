"""Gathers what a match's replay page shows: its audit and every viewpoint that is open to the caller."""

from match_domain.engine.errors import MatchError
from match_domain.log.findings import Finding
from match_domain.review.viewers import VisibleLog
from match_service.pages.replay import Replay, replay_data
from matchctl.client.auditing import audit_each, evidence_at
from matchctl.client.errors import sentence
from matchctl.client.source import MatchSource


def replay_of(source: MatchSource, match: str, log: VisibleLog, at: int | None) -> Replay:
    viewers = log.viewpoints if log.viewer is None else [log.viewer]
    return replay_data({viewer: log.seen_by(viewer, at) for viewer in viewers}, _audit(source, match))


def _audit(source: MatchSource, match: str) -> Finding:
    try:
        (finding,) = audit_each(source, [match], evidence_at(source))
    except MatchError as error:
        # A spectator may watch a match, but not have it audited.
        return Finding(error=sentence(error))
    return finding
