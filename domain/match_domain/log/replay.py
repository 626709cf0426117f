"""Rebuilds a match by applying its events. No rule is run, so any later version can replay a log."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from match_api.v1.log_pb2 import Entry, Reveal, Sight
from match_domain.engine.errors import MatchError, Reason
from match_domain.log.sight import sight_of
from match_domain.match.match import Match

_MISFITS = (ArithmeticError, AssertionError, AttributeError, LookupError, TypeError, ValueError)


def check_entry_number(number: int, entries: int) -> None:
    if not 1 <= number <= entries:
        raise MatchError(Reason.REASON_NO_SUCH_ENTRY, f"There is no entry {number}: the log runs from 1 to {entries}.")


def own_entries(entries: Sequence[Entry]) -> Sequence[Entry]:
    """From the last opening on: what a fork did not inherit."""
    openings = (index for index, entry in enumerate(entries) if entry.cause.HasField("opening"))
    return entries[max(openings, default=0) :]


def reveal_of(entries: Sequence[Entry]) -> Reveal | None:
    """The match's own reveal. Once it has one, the whole log is released; until then none of it is."""
    return next((entry.cause.reveal for entry in own_entries(entries) if entry.cause.HasField("reveal")), None)


@contextmanager
def applying(number: int) -> Iterator[None]:
    """Blame the input for an entry that does not fit.

    Events from a file can be anything, so a state that chokes on one is an error of the input.
    """
    try:
        yield
    except _MISFITS as error:
        raise _misfit(number) from error


def full_sight(entry: Entry) -> Sight:
    """An entry with nothing held back, in the shape of a sight."""
    events = [event.full for event in entry.events]
    return Sight(number=entry.number, time=entry.time, cause=entry.cause, events=events)


def sights(entries: Iterable[Entry], viewer: int | None) -> list[Sight]:
    """A log as one viewer saw it, or with None in full."""
    return [full_sight(entry) if viewer is None else sight_of(entry, viewer) for entry in entries]


def replay(entries: Sequence[Entry], viewer: int | None = None) -> Match:
    match = Match(entries[0].cause.opening)
    try:
        for entry in entries:
            match.apply(entry if viewer is None else sight_of(entry, viewer))
    except _MISFITS as error:
        raise _misfit(entry.number) from error
    return match


def _misfit(number: int) -> MatchError:
    message = f"Entry {number} does not fit the entries before it. An audit will say more."
    return MatchError(Reason.REASON_DAMAGED, message)
