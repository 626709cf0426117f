"""The one filter between a log and a viewer. It knows no game."""

from collections.abc import Container, Iterable
from functools import lru_cache

from match_api.v1.log_pb2 import Cause, Entry, Sight
from match_domain.log.wire import field, field_start

_CAUSE, _EVENTS = Sight.CAUSE_FIELD_NUMBER, Sight.EVENTS_FIELD_NUMBER


def sight_of(entry: Entry, viewer: int) -> Sight:
    """What a seat, or with 0 the public, is sent of an entry."""
    return Sights(entry, (viewer,))[0]


class Sights:
    """Some viewers' sights of an entry. They are kept as bytes, which is how they are digested and sent."""

    __slots__ = ("encoded",)

    def __init__(self, entry: Entry, viewers: Iterable[int]) -> None:
        self.encoded = _encoded_sights(entry, viewers)

    def __getitem__(self, index: int) -> Sight:
        return Sight.FromString(self.encoded[index])


def _encoded_sights(entry: Entry, viewers: Iterable[int]) -> list[bytes]:
    """Each viewer's sight, joined from the parts that it may see. Nothing is copied and then removed."""
    cause = entry.cause
    actor = cause.seat
    # What everyone is sent, and for each place in that, any seats that are sent something else there.
    public = [Sight(number=entry.number, time=entry.time).SerializeToString()]
    secrets: list[tuple[int, Container[int], bytes]] = []
    whole_cause = field(_CAUSE, cause.SerializeToString())
    if actor:
        secrets.append((len(public), (actor,), whole_cause))
    public.append(_emptied_cause(actor, cause.WhichOneof("kind")) if actor else whole_cause)
    for event in entry.events[:]:
        fact, audience = event.full.SerializeToString(), event.audience
        full = field_start(_EVENTS, len(fact)) + fact
        if audience.everyone:
            public.append(full)
        else:
            secrets.append((len(public), audience.seats[:], full))
            public.append(field(_EVENTS, event.public.SerializeToString()) if event.HasField("public") else b"")
    sights = []
    for viewer in viewers:
        parts = public.copy()
        for place, seats, secret in secrets if viewer else ():
            if viewer in seats:
                parts[place] = secret
        sights.append(b"".join(parts))
    return sights


@lru_cache(maxsize=256)
def _emptied_cause(seat: int, kind: str | None) -> bytes:
    cause = Cause(seat=seat)
    if kind:
        getattr(cause, kind).SetInParent()
    return field(_CAUSE, cause.SerializeToString())
