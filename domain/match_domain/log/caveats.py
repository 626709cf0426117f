"""What a verdict leaves unproved."""

from collections.abc import Iterator, Sequence

from match_api.v1.audit_pb2 import AuditReport, Caveat
from match_api.v1.games_pb2 import Ending
from match_domain.match.removal import removed_by
from match_domain.match.rulings import LOCAL_ORGANISER
from match_domain.scenes.parts import listed

UNKNOWN_KEY = "unknown_key"
SUPERSEDED_LOG_ABSENT = "superseded_log_absent"
CONTINUATION_ABSENT = "continuation_absent"


def add_caveat(report: AuditReport, kind: str, text: str) -> None:
    """Note something that a report leaves unproved. A faulty log has none, as its verdict vouches for nothing."""
    if not report.HasField("fault") and Caveat(kind=kind, text=text) not in report.caveats:
        report.caveats.add(kind=kind, text=text)


def remove_caveat(report: AuditReport, kind: str) -> None:
    for caveat in [caveat for caveat in report.caveats if caveat.kind == kind]:
        report.caveats.remove(caveat)


def has_caveat(report: AuditReport, kind: str) -> bool:
    return any(caveat.kind == kind for caveat in report.caveats)


def add_own_caveats(report: AuditReport) -> None:
    """Add the caveats of a log with nothing beside it. None tells more than its seats may know during play."""
    if not report.HasField("fault"):
        add_caveat(report, UNKNOWN_KEY, "The audit did not confirm whose log this is, and anyone can sign one.")
        for kind, text in (*_of_seats(report), *_of_forks(report), *_of_result(report)):
            add_caveat(report, kind, text)


def _names(report: AuditReport, seats: Sequence[int]) -> str:
    return listed([report.players[seat - 1] for seat in sorted(set(seats))])


def _of_seats(report: AuditReport) -> Iterator[tuple[str, str]]:
    if unsigned := [holder.seat for holder in report.holders if not holder.signed]:
        text = f"Only the server vouches for what {_names(report, unsigned)} did without a key."
        yield "unsigned_seats", f"{text} A browser has none, and `matchctl play` signs."
    for holder in report.holders:
        if holder.reseated_at:
            name = _names(report, [holder.seat])
            yield (
                "reseated",
                f"The log does not show that it was {name} who took the seat after entry {holder.reseated_at}.",
            )
    if removed := [seat for sight in report.interventions if (seat := removed_by(sight.cause.ruling))]:
        yield (
            "removed_by_ruling",
            f"An organiser removed {_names(report, removed)}, which does not follow from the play.",
        )


def _of_forks(report: AuditReport) -> Iterator[tuple[str, str]]:
    parents = [branch.parent for branch in report.branches]
    if forks := [parent for parent in parents if not parent.rewind_of]:
        dice = " It keeps that match's dice, which anyone with that log could foresee." * forks[-1].same_dice
        yield "what_if", f"It is a what-if fork of match {forks[-1].match_id}, and counts in no results.{dice}"
    if parents and (replaced := parents[-1].rewind_of):
        text = f"It replaces match {replaced} by a rewind, and was not checked against every log that it supersedes."
        yield SUPERSEDED_LOG_ABSENT, text
    own = report.branches[-1].entry if parents else 0
    for sight in report.interventions:
        if sight.number > own and (fork_id := sight.cause.ruling.rewind.fork_id):
            yield CONTINUATION_ABSENT, f"The result is in the log of match {fork_id}, which was not checked with it."


def _of_result(report: AuditReport) -> Iterator[tuple[str, str]]:
    if report.result.ending == Ending.ENDING_RULING:
        yield "result_by_ruling", "The result is an organiser's ruling, and does not follow from the play."
    elif report.result.ending == Ending.ENDING_TIME:
        yield "result_on_time", "The match was lost on time, and only the server vouches for its clock."
    rulings = [(sight.number, sight.cause.ruling) for sight in report.interventions]
    rulings += [(branch.entry, act.ruling) for branch in report.branches for act in branch.parent.set_aside]
    if local := sorted({entry for entry, ruling in rulings if ruling.organiser == LOCAL_ORGANISER}):
        where = f"entry {local[0]}" + f" and {len(local) - 1:,} more" * (len(local) > 1)
        yield "local_ruling", f"A ruling was made on a local store, with no token to say by whom ({where})."
