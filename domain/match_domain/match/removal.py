"""The ruling that removes a seat, and the entries that stand for it in a log.

The first release calls a log faulty if it holds a ruling that it does not know, and drops such a ruling from the logs
and receipts that it saves. So a removal is logged in causes that every release knows: a reseat, which revokes the
seat's key, and then a resignation that the server makes for it.
"""

from match_api.v1.log_pb2 import Cause, Join, Remove, Reseat, Resignation, Result, Ruling

# Starts the reason of the reseat, and tells it from any other.
MARK = "Removed from the match: "
# It moves no dice, as the seat's first join gave its entropy.
_ENTROPY = bytes(16)


def as_logged(cause: Cause) -> Cause:
    """The cause of the first entry that a caller's cause leads to."""
    ruling = cause.ruling
    if not ruling.HasField("remove"):
        return cause
    reseat = Ruling(organiser=ruling.organiser, reason=MARK + ruling.reason, reseat=Reseat(seat=ruling.remove.seat))
    return Cause(command_id=cause.command_id, ruling=reseat)


def as_made(ruling: Ruling) -> Ruling:
    """A logged ruling as its organiser made it."""
    if not (seat := removed_by(ruling)):
        return ruling
    return Ruling(organiser=ruling.organiser, reason=ruling.reason.removeprefix(MARK), remove=Remove(seat=seat))


def removed_by(ruling: Ruling) -> int:
    """The seat that a logged ruling removes, or 0."""
    return ruling.reseat.seat if ruling.reason.startswith(MARK) else 0


def causes_to_remove(ruling: Ruling, others: set[int], *, has_joined: bool) -> list[Cause]:
    """What follows the reseat. `others` are the seats that can still win."""
    seat = ruling.remove.seat
    if len(others) == 1:
        return [Cause(ruling=Ruling(organiser=ruling.organiser, reason=ruling.reason, result=Result(winners=others)))]
    # A reseated seat has to join before it can resign.
    return [Cause(seat=seat, join=Join(entropy=_ENTROPY))] * has_joined + [Cause(seat=seat, resignation=Resignation())]
