"""How work on a store can fail."""

from match_domain.engine.errors import MatchError, Reason, quoted


class ConflictError(Exception):
    """A stream does not end where the writer thought: it has grown, or the store has gone back. Nothing was saved."""


class StoreError(MatchError):
    """The store cannot be used. Where it is, and why, is for its operator and not for remote callers."""

    def __init__(self, location: str, cause: str) -> None:
        super().__init__(Reason.REASON_UNAVAILABLE, f"The store {location} cannot be used: {cause}.")


def no_such_match(name: str) -> MatchError:
    return MatchError(
        Reason.REASON_NOT_FOUND,
        f"There is no match {quoted(name)}. `matchctl list` shows the matches and their ids.",
    )


def not_stored(match_id: str) -> MatchError:
    """The error for a whole id, which may be from a ticket that was once good."""
    return MatchError(
        Reason.REASON_NOT_FOUND,
        f"{no_such_match(match_id).message} A ticket for it is for another store, or this one has gone back to"
        " before the match was made, as after a restore: ask the organiser for a new ticket.",
    )


def for_callers(error: MatchError) -> str:
    return "The server's store cannot be used just now. Try again." if isinstance(error, StoreError) else error.message
