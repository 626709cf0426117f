"""How much may go into a log, so that each of its parts fits a message and the whole fits a file.

These bounds hold for what is new. An audit does not apply them, since a log may be older than they are.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from match_api.v1.log_pb2 import Cause, Entry
from match_domain.engine.errors import MatchError, Reason, bad_request
from match_domain.match.checks import check_command_id
from match_domain.match.opening import MATCH_ID

# Sizes are those of the protobuf encoding. As JSON in a file, a log takes up to six times as much.
MAX_GROWN_BYTES = 15_000_000
# An audit's report quotes each ruling, look, outage and later opening, in one message.
MAX_INTERVENTION_BYTES = 2_000_000
# The reveal holds a seed for each.
MAX_OPENINGS = 1000
# An opening with the largest card set takes less.
MAX_IMPORTED_ENTRY_BYTES = 3_000_000
# The largest deck takes about half of it.
MAX_CAUSE_BYTES = 64_000
MAX_DECK_NAME = 300

_INTERVENTIONS = ("ruling", "look", "outage")


@dataclass
class LogSize:
    in_all: int = 0
    interventions: int = 0
    openings: int = 0

    def add(self, cause: Cause, entry_bytes: int) -> None:
        kind = cause.WhichOneof("kind")
        self.in_all += entry_bytes
        if kind in _INTERVENTIONS or (kind == "opening" and self.openings):
            self.interventions += entry_bytes
        self.openings += kind == "opening"


def admit_cause(cause: Cause, size: LogSize, *, over: bool) -> None:
    """Refuse a caller's cause that is too large, or for which the log has no room. `over` is said of the match."""
    kind = cause.WhichOneof("kind")
    check_command_id(cause.command_id)
    if kind == "join" and len(name := cause.join.deck.name) > MAX_DECK_NAME:
        raise bad_request(f"A deck's name has at most {MAX_DECK_NAME} characters, not {len(name)}.")
    if cause.ByteSize() > MAX_CAUSE_BYTES:
        raise MatchError(
            Reason.REASON_MALFORMED_ACTION if kind == "action" else Reason.REASON_BAD_REQUEST,
            f"This {kind} takes {cause.ByteSize():,} bytes, and may take at most {MAX_CAUSE_BYTES:,}.",
        )
    interventions = size.interventions if kind in _INTERVENTIONS else 0
    openings = size.openings + 1 if kind == "ruling" and cause.ruling.HasField("rewind") else 0
    if (limit := _limit_passed(size.in_all, interventions, openings)) and not _leads_to_the_end(cause, over):
        raise _over_limit(f"{limit}, and this one is full. The match can still be ended, by a result or a resignation.")


def admit_log(entries: Iterable[Entry]) -> None:
    """Refuse a log that is too large, and written in one go: a fork, or a match between bots."""
    size = LogSize()
    for entry in entries:
        size.add(entry.cause, entry.ByteSize())
    if limit := _limit_passed(size.in_all, size.interventions, size.openings):
        raise _over_limit(f"{limit}, and this one would hold more. Fork from an earlier entry, or allow fewer turns.")


def admit_import(entries: Iterable[Entry], *, remote: bool) -> None:
    """Refuse an imported log with entries that are too large.

    Whoever can open the store itself may import entries of any size, so that every old log has a way in.
    """
    for entry in entries:
        # It is in the match's summary, and so in every list.
        if (replaced := entry.cause.opening.parent.rewind_of) and not MATCH_ID.fullmatch(replaced):
            raise bad_request(f"The rewind in entry {entry.number} must name the match that it replaces by its id.")
        if remote and entry.ByteSize() > MAX_IMPORTED_ENTRY_BYTES:
            raise _over_limit(
                f"Entry {entry.number} is over the limit of {_megabytes(MAX_IMPORTED_ENTRY_BYTES)} for an import"
                " through a server. Import the log where the store is, with --store."
            )


def _limit_passed(in_all: int, interventions: int, openings: int) -> str:
    if in_all > MAX_GROWN_BYTES:
        return f"A log grows to at most {_megabytes(MAX_GROWN_BYTES)}"
    if interventions > MAX_INTERVENTION_BYTES:
        return f"A log holds at most {_megabytes(MAX_INTERVENTION_BYTES)} of rulings and looks"
    if openings > MAX_OPENINGS:
        return f"A log holds at most {MAX_OPENINGS:,} openings, counting its forks and rewinds"
    return ""


def _leads_to_the_end(cause: Cause, over: bool) -> bool:
    """Whether a cause helps to end a match. None of these can be repeated on a full log."""
    ruling = cause.ruling.WhichOneof("kind")
    return (
        cause.HasField("resignation") or ruling in ("resume", "release", "remove") or (ruling == "result" and not over)
    )


def _megabytes(size: int) -> str:
    return f"{size / 10**6:g} MB"


def _over_limit(message: str) -> MatchError:
    return MatchError(Reason.REASON_OVER_LIMIT, message)
