"""Parts of a log, quoted in a fault."""

from google.protobuf import text_format
from google.protobuf.message import Message

from match_api.v1.log_pb2 import Draw, Event
from match_domain.match.envelopes import unwrap

_MAX_QUOTE = 600


def quote(message: Message | None) -> str:
    if message is None:
        return "nothing"
    text = text_format.MessageToString(message, as_one_line=True)
    text = text if len(text) <= _MAX_QUOTE else text[:_MAX_QUOTE] + "..."
    return f"{message.DESCRIPTOR.name} {{ {text} }}"


def quote_draw(draw: Draw | None) -> str:
    if draw is None:
        return "no further draw"
    return f"{draw.purpose[:60]}: value {draw.value if draw.HasField('value') else 'unset'} of {draw.bound}"


def quote_event(event: Event | None) -> str:
    if event is None:
        return "no further event"
    seats = " and ".join(f"seat {seat}" for seat in event.audience.seats[:8])
    audience = "everyone" if event.audience.everyone else seats or "nobody"
    others = f"; others get {quote(unwrap(event.public))}" if event.HasField("public") else ""
    return f"{quote(unwrap(event.full))}, shown to {audience}{others}"
