"""The one filter between a log and a viewer. It knows no game."""

from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache

from match_api.v1.log_pb2 import Cause, Entry, Sight
from match_domain.log.wire import field, number_field

_NUMBER, _TIME = Sight.NUMBER_FIELD_NUMBER, Sight.TIME_FIELD_NUMBER
_CAUSE, _EVENTS = Sight.CAUSE_FIELD_NUMBER, Sight.EVENTS_FIELD_NUMBER

# A piece of a sight's bytes: what the public is sent, any seats that are sent something else, and what that is.
Piece = tuple[bytes, Collection[int], bytes]


def sight_of(entry: Entry, viewer: int) -> Sight:
    """What a seat, or with 0 the public, is sent of an entry."""
    return Sight.FromString(encoded_sights(pieces_of(entry), (viewer,))[0])


def encoded_sights(pieces: Sequence[Piece], viewers: Iterable[int]) -> list[bytes]:
    """Each viewer's sight, joined from the pieces that it may see. Nothing is copied and then removed."""
    public = [piece[0] for piece in pieces]
    private = [place for place, piece in enumerate(pieces) if piece[1]]
    sights = []
    for viewer in viewers:
        parts = public.copy()
        for place in private if viewer else ():
            _, audience, secret = pieces[place]
            if viewer in audience:
                parts[place] = secret
        sights.append(b"".join(parts))
    return sights


def pieces_of(entry: Entry) -> list[Piece]:
    pieces = [heading(entry)]
    for event in entry.events[:]:
        full, audience = field(_EVENTS, event.full.SerializeToString()), event.audience
        if audience.everyone:
            pieces.append((full, (), b""))
        else:
            rest = field(_EVENTS, event.public.SerializeToString()) if event.HasField("public") else b""
            pieces.append((rest, audience.seats[:], full))
    return pieces


def heading(entry: Entry) -> Piece:
    """The number, time and cause. What a seat sent is shown to that seat alone."""
    cause = entry.cause
    stamp = number_field(_NUMBER, entry.number) + field(_TIME, entry.time.SerializeToString())
    full = stamp + field(_CAUSE, cause.SerializeToString())
    if actor := cause.seat:
        return stamp + _emptied_cause(actor, cause.WhichOneof("kind")), (actor,), full
    return full, (), full


@lru_cache(maxsize=256)
def _emptied_cause(seat: int, kind: str | None) -> bytes:
    cause = Cause(seat=seat)
    if kind:
        getattr(cause, kind).SetInParent()
    return field(_CAUSE, cause.SerializeToString())
