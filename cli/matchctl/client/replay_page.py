"""Gathers what a match's replay page shows: its audit, its analysis and every viewpoint that is open to the caller."""

from match_domain.analysis.review import Review
from match_domain.engine.errors import MatchError
from match_domain.log.findings import Finding
from match_domain.review.viewers import VisibleLog
from match_service.pages.analysis import ONE_VIEW, analysis_data
from match_service.pages.replay import Replay, replay_data
from matchctl.client.auditing import audit_each, evidence_at
from matchctl.client.errors import sentence
from matchctl.client.source import MatchSource


def replay_of(source: MatchSource, match: str, log: VisibleLog, at: int | None, review: Review | None = None) -> Replay:
    """Without a review of the whole log, the analysis has the win chances alone."""
    finding, in_full = _audit(source, match), log.viewer is None
    views = {viewer: log.seen_by(viewer, at) for viewer in (log.viewpoints if in_full else [log.viewer])}
    return replay_data(views, finding, analysis_data(log.entries, finding, review, at) if in_full else ONE_VIEW)


def _audit(source: MatchSource, match: str) -> Finding:
    try:
        (finding,) = audit_each(source, [match], evidence_at(source))
    except MatchError as error:
        # A spectator may watch a match, but not have it audited.
        return Finding(error=sentence(error))
    return finding
