"""How work on a store can fail."""

from match_domain.engine.errors import MatchError, Reason, quoted


class ConflictError(Exception):
    """Another writer got to one of these versions first. Nothing was saved."""


class StoreError(MatchError):
    """The store cannot be used. Where it is, and why, is for its operator and not for remote callers."""

    def __init__(self, location: str, cause: str) -> None:
        super().__init__(Reason.REASON_UNAVAILABLE, f"The store {location} cannot be used: {cause}.")


def no_such_match(name: str) -> MatchError:
    return MatchError(
        Reason.REASON_NOT_FOUND,
        f"There is no match {quoted(name)}. `matchctl list` shows the matches and their ids.",
    )


def for_callers(error: MatchError) -> str:
    return "The server's store cannot be used just now. Try again." if isinstance(error, StoreError) else error.message
