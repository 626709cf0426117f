"""What an entry says, as the bytes that are digested and sent."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from operator import itemgetter

from google.protobuf.message import Message

from match_api.v1.games_pb2 import Fact
from match_api.v1.log_pb2 import Audience, Draw, Entry, Event, Sight
from match_domain.engine.chance import Drawn
from match_domain.engine.events import Emitted, Kept
from match_domain.engine.messages import shared
from match_domain.log.sight import Piece, encoded_sights, heading, pieces_of
from match_domain.log.wire import field, field_start
from match_domain.match.envelopes import field_numbers

_IN_ENTRY, _IN_SIGHTS = itemgetter(0), itemgetter(1)
_EVERYONE = field(Event.AUDIENCE_FIELD_NUMBER, Audience(everyone=True).SerializeToString())


@dataclass(slots=True)
class Content:
    # The entry, but for its salt, hash and signature.
    body: bytes
    # The public's sight, and then each seat's.
    sights: list[bytes]


def read_content(entry: Entry, seats: int) -> Content:
    return Content(body_of(entry), encoded_sights(pieces_of(entry), range(seats + 1)))


def body_of(entry: Entry) -> bytes:
    encoded = entry.SerializeToString()
    if seal := Entry(salt=entry.salt, hash=entry.hash, signature=entry.signature).SerializeToString():
        # Only unknown fields can come after it, and they are digested too.
        known, _, unknown = encoded.rpartition(seal)
        return known + unknown
    return encoded


def decided_content(entry: Entry, seats: int, draws: Iterable[Drawn], events: Iterable[Emitted]) -> Content:
    """That of an entry with this one's number, time and cause, and these draws and events. Each is encoded once."""
    _, _, start = first = heading(entry)
    encoded = [
        event.encoded or _keep_encoded(event) if type(event) is Kept else _encoded_event(event) for event in events
    ]
    # An entry begins with the same three fields as a sight.
    body = b"".join([start, *map(_encoded_draw, draws), *map(_IN_ENTRY, encoded)])
    return Content(body, encoded_sights([first, *map(_IN_SIGHTS, encoded)], range(seats + 1)))


def _keep_encoded(event: Kept) -> tuple[bytes, Piece]:
    event.encoded = encoded = _encoded_event(event)
    return encoded


def _encoded_event(event: Emitted) -> tuple[bytes, Piece]:
    """In an entry, and in sights."""
    full, audience, public = event
    content = full.SerializeToString()
    in_entry, in_sight = _starts(type(full), len(content))
    if audience is None:
        return in_entry + content + _EVERYONE, (in_sight + content, (), b"")
    forms = _start(Event.FULL_FIELD_NUMBER, type(full), len(content)) + content + _audience(audience)
    rest = b""
    if public is not None:
        told = public.SerializeToString()
        forms += _start(Event.PUBLIC_FIELD_NUMBER, type(public), len(told)) + told
        rest = _start(Sight.EVENTS_FIELD_NUMBER, type(public), len(told)) + told
    return field(Entry.EVENTS_FIELD_NUMBER, forms), (rest, audience, in_sight + content)


@lru_cache(maxsize=8192)
def _encoded_draw(drawn: Drawn) -> bytes:
    purpose, bound, value = drawn
    return field(Entry.DRAWS_FIELD_NUMBER, Draw(purpose=purpose, bound=bound, value=value).SerializeToString())


@lru_cache(maxsize=256)
def _audience(seats: tuple[int, ...]) -> bytes:
    return field(Event.AUDIENCE_FIELD_NUMBER, Audience(seats=seats).SerializeToString()) if seats else b""


@shared
def _start(number: int, kind: type[Message], size: int) -> bytes:
    """The envelopes around an event in the field of that number. They depend only on its kind and size."""
    start = b""
    for enclosing in reversed((number, *field_numbers(Fact, kind))):
        start = field_start(enclosing, len(start) + size) + start
    return start


@shared
def _starts(kind: type[Message], size: int) -> tuple[bytes, bytes]:
    """What comes before an event in an entry that tells it to everyone, and in a sight."""
    start = _start(Event.FULL_FIELD_NUMBER, kind, size)
    in_entry = field_start(Entry.EVENTS_FIELD_NUMBER, len(start) + size + len(_EVERYONE)) + start
    return in_entry, _start(Sight.EVENTS_FIELD_NUMBER, kind, size)
