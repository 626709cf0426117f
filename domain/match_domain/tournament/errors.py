"""The refusals that are a tournament's own."""

from match_domain.engine.errors import MatchError, Reason


def not_now(message: str) -> MatchError:
    """For an act that is well formed, and does not fit the tournament as it stands."""
    return MatchError(Reason.REASON_RULING_IMPOSSIBLE, message)


def not_found(message: str) -> MatchError:
    return MatchError(Reason.REASON_NOT_FOUND, message)


def not_allowed(message: str) -> MatchError:
    return MatchError(Reason.REASON_NOT_ALLOWED, message)
