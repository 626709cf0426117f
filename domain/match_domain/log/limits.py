"""The largest log that is read or imported."""

from match_domain.engine.errors import MatchError, Reason

MAX_LOG_BYTES = 100_000_000
MAX_LOG_ENTRIES = 1_000_000


def check_log_size(what: str, size: int, entries: int) -> None:
    if size > MAX_LOG_BYTES:
        raise MatchError(
            Reason.REASON_OVER_LIMIT, f"{what} is over the limit of {MAX_LOG_BYTES // 10**6} MB for a log."
        )
    if entries > MAX_LOG_ENTRIES:
        raise MatchError(
            Reason.REASON_OVER_LIMIT, f"{what} is over the limit of {MAX_LOG_ENTRIES:,} entries for a log."
        )
