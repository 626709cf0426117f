"""The one filter between a log and a viewer. It knows no game."""

from match_api.v1.log_pb2 import Entry, Sight


def sight_of(entry: Entry, viewer: int) -> Sight:
    """What a seat, or with 0 the public, is sent of an entry. Nothing is copied and then removed."""
    sight = Sight(number=entry.number, time=entry.time)
    cause = entry.cause
    if cause.seat in (0, viewer):
        sight.cause.CopyFrom(cause)
    else:
        sight.cause.seat = cause.seat
        if kind := cause.WhichOneof("kind"):
            getattr(sight.cause, kind).SetInParent()
    for event in entry.events:
        audience = event.audience
        if audience.everyone or (viewer and viewer in audience.seats):
            sight.events.append(event.full)
        elif event.HasField("public"):
            sight.events.append(event.public)
    return sight
