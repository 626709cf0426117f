"""The one filter between a log and a viewer. It knows no game."""

from collections.abc import Container, Iterable
from functools import lru_cache

from match_api.v1.log_pb2 import Cause, Entry, Sight
from match_domain.log.wire import field, number_field

_NUMBER, _TIME = Sight.NUMBER_FIELD_NUMBER, Sight.TIME_FIELD_NUMBER
_CAUSE, _EVENTS = Sight.CAUSE_FIELD_NUMBER, Sight.EVENTS_FIELD_NUMBER

# A piece of a sight's bytes: in full, the seats that are sent that or None for everyone, and what the rest are sent.
Piece = tuple[bytes, Container[int] | None, bytes]


def sight_of(entry: Entry, viewer: int) -> Sight:
    """What a seat, or with 0 the public, is sent of an entry."""
    return Sight.FromString(encoded_sights(pieces_of(entry), (viewer,))[0])


def encoded_sights(pieces: Iterable[Piece], viewers: Iterable[int]) -> list[bytes]:
    """Each viewer's sight, joined from the pieces that it may see. Nothing is copied and then removed."""
    public: list[bytes] = []
    secrets = []
    for full, seats, rest in pieces:
        if seats is None:
            public.append(full)
        else:
            secrets.append((len(public), seats, full))
            public.append(rest)
    sights = []
    for viewer in viewers:
        parts = public.copy()
        for place, seats, secret in secrets if viewer else ():
            if viewer in seats:
                parts[place] = secret
        sights.append(b"".join(parts))
    return sights


def pieces_of(entry: Entry) -> list[Piece]:
    pieces = [heading(entry)]
    for event in entry.events[:]:
        full, audience = field(_EVENTS, event.full.SerializeToString()), event.audience
        if audience.everyone:
            pieces.append((full, None, b""))
        else:
            rest = field(_EVENTS, event.public.SerializeToString()) if event.HasField("public") else b""
            pieces.append((full, audience.seats[:], rest))
    return pieces


def heading(entry: Entry) -> Piece:
    """The number, time and cause. What a seat sent is shown to that seat alone."""
    cause = entry.cause
    stamp = number_field(_NUMBER, entry.number) + field(_TIME, entry.time.SerializeToString())
    full = stamp + field(_CAUSE, cause.SerializeToString())
    if actor := cause.seat:
        return full, (actor,), stamp + _emptied_cause(actor, cause.WhichOneof("kind"))
    return full, None, b""


@lru_cache(maxsize=256)
def _emptied_cause(seat: int, kind: str | None) -> bytes:
    cause = Cause(seat=seat)
    if kind:
        getattr(cause, kind).SetInParent()
    return field(_CAUSE, cause.SerializeToString())
