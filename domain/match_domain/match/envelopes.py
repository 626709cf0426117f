"""Puts a game's own messages into the typed envelopes of games.proto, and takes them out."""

from collections.abc import Callable
from functools import cache
from operator import attrgetter
from typing import Any, TypeVar

from google.protobuf.message import Message

EnvelopeT = TypeVar("EnvelopeT", bound=Message)

# A game's events and actions sit in a second envelope of its own, which has one of these names.
_INNER = ("Event", "Action")


@cache
def _slots(envelope: Any) -> dict[object, Callable[[Message], Message]]:
    """For each kind of message that fits a kind of envelope, the way to its field."""
    paths: dict[object, str] = {}
    for field in envelope.fields:
        if field.message_type.name in _INNER:
            paths |= {inner.message_type: f"{field.name}.{inner.name}" for inner in field.message_type.fields}
        else:
            paths[field.message_type] = field.name
    return {kind: attrgetter(path) for kind, path in paths.items()}


def put(envelope: Message, content: Message) -> None:
    slot = _slots(envelope.DESCRIPTOR)[content.DESCRIPTOR](envelope)
    slot.SetInParent()
    slot.CopyFrom(content)


def wrap(kind: type[EnvelopeT], content: Message) -> EnvelopeT:
    envelope = kind()
    put(envelope, content)
    return envelope


def unwrap(envelope: Message) -> Message | None:
    """The message inside, or None if the envelope is empty."""
    name = envelope.WhichOneof("kind")
    if name is None:
        return None
    content: Message = getattr(envelope, name)
    return unwrap(content) if content.DESCRIPTOR.name in _INNER else content


def has_unknown_fields(message: Message) -> bool:
    known = type(message)()
    known.CopyFrom(message)
    known.DiscardUnknownFields()
    return known.ByteSize() != message.ByteSize()
