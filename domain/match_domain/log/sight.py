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


def sights_of(entry: Entry, seats: int) -> list[Sight]:
    """The public's sight, then each seat's. Those that are told no more than the public share its message."""
    public = sight_of(entry, 0)
    insiders = {entry.cause.seat}
    for event in entry.events:
        insiders.update(event.audience.seats)
    return [public] + [sight_of(entry, seat) if seat in insiders else public for seat in range(1, seats + 1)]
