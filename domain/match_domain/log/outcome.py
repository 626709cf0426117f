"""What followed from a cause, as the bytes that its entry holds."""

from collections.abc import Iterable
from functools import lru_cache

from google.protobuf.message import Message

from match_api.v1.games_pb2 import Fact
from match_api.v1.log_pb2 import Audience, Draw, Entry, Event
from match_domain.engine.chance import Drawn
from match_domain.engine.game import Emitted
from match_domain.log.wire import field, field_start
from match_domain.match.envelopes import field_numbers

_EVERYONE = field(Event.AUDIENCE_FIELD_NUMBER, Audience(everyone=True).SerializeToString())


def encode_outcome(draws: Iterable[Drawn], events: Iterable[Emitted]) -> bytes:
    """An entry with nothing but these draws and events."""
    parts = [*map(_encoded_draw, draws)]
    for full, audience, public in events:
        if audience is None:
            content = full.SerializeToString()
            parts += _public_event_start(type(full), len(content)), content, _EVERYONE
        else:
            event = _form(Event.FULL_FIELD_NUMBER, full) + _audience(audience)
            if public is not None:
                event += _form(Event.PUBLIC_FIELD_NUMBER, public)
            parts.append(field(Entry.EVENTS_FIELD_NUMBER, event))
    return b"".join(parts)


@lru_cache(maxsize=8192)
def _encoded_draw(drawn: Drawn) -> bytes:
    purpose, bound, value = drawn
    return field(Entry.DRAWS_FIELD_NUMBER, Draw(purpose=purpose, bound=bound, value=value).SerializeToString())


@lru_cache(maxsize=256)
def _audience(seats: tuple[int, ...]) -> bytes:
    return field(Event.AUDIENCE_FIELD_NUMBER, Audience(seats=seats).SerializeToString()) if seats else b""


def _form(number: int, event: Message) -> bytes:
    content = event.SerializeToString()
    return _form_start(number, type(event), len(content)) + content


@lru_cache(maxsize=8192)
def _form_start(number: int, kind: type[Message], size: int) -> bytes:
    """The envelopes around one form of an event, which depend only on its kind and size."""
    start = b""
    for enclosing in reversed((number, *field_numbers(Fact, kind))):
        start = field_start(enclosing, len(start) + size) + start
    return start


@lru_cache(maxsize=8192)
def _public_event_start(kind: type[Message], size: int) -> bytes:
    start = _form_start(Event.FULL_FIELD_NUMBER, kind, size)
    return field_start(Entry.EVENTS_FIELD_NUMBER, len(start) + size + len(_EVERYONE)) + start
