"""Puts a game's own messages into the typed envelopes of games.proto, and takes them out."""

from collections.abc import Callable
from functools import cache
from operator import attrgetter
from typing import Any, TypeVar

from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from match_api.v1.games_pb2 import Choice, Fact
from match_domain.engine.messages import read_once

EnvelopeT = TypeVar("EnvelopeT", bound=Message)

# A game's events and actions sit in a second envelope of its own.
_INNER = frozenset(
    GetMessageClass(field.message_type)
    for outer in (Fact, Choice)
    for field in outer.DESCRIPTOR.fields
    if field.message_type and field.message_type.name in ("Event", "Action")
)


@cache
def _paths(envelope: Any) -> dict[type[Message], tuple[Any, ...]]:
    """For each kind of message that fits a kind of envelope, the fields that lead to it."""
    paths: dict[type[Message], tuple[Any, ...]] = {}
    for field in envelope.DESCRIPTOR.fields:
        kind = GetMessageClass(field.message_type)
        if kind in _INNER:
            paths |= {content: (field, *path) for content, path in _paths(kind).items()}
        else:
            paths[kind] = (field,)
    return paths


def field_numbers(envelope: type[Message], content: type[Message]) -> list[int]:
    """Of the fields that lead to a kind of message, the outermost first."""
    return [field.number for field in _paths(envelope)[content]]


@cache
def _slot(envelope: type[Message], content: type[Message]) -> Callable[[Message], Message]:
    return attrgetter(".".join(field.name for field in _paths(envelope)[content]))


def put(envelope: Message, content: Message) -> None:
    slot = _slot(type(envelope), type(content))(envelope)
    slot.SetInParent()
    slot.CopyFrom(content)


def wrap(kind: type[EnvelopeT], content: Message) -> EnvelopeT:
    envelope = kind()
    put(envelope, content)
    return envelope


def unwrap(envelope: Message) -> Message | None:
    """The message inside, or None if the envelope is empty."""
    while name := envelope.WhichOneof("kind"):
        envelope = getattr(envelope, name)
        if type(envelope) not in _INNER:
            return envelope
    return None


@read_once
def action_in(choice: Choice) -> Message | None:
    """The action inside, which is shared. None if there is none, or if any field is unknown."""
    return None if has_unknown_fields(choice) else unwrap(choice)


def has_unknown_fields(message: Message) -> bool:
    encoded = message.SerializeToString()
    known = message.FromString(encoded)
    known.DiscardUnknownFields()
    return known.ByteSize() != len(encoded)
