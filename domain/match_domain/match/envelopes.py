"""Puts a game's own messages into the typed envelopes of games.proto, and takes them out."""

from collections.abc import Callable
from operator import attrgetter
from typing import Any, TypeVar

from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from match_api.v1.games_pb2 import Choice, Fact
from match_domain.engine.messages import Readings, shared

EnvelopeT = TypeVar("EnvelopeT", bound=Message)

# A game's events and actions sit in a second envelope of its own.
_INNER = frozenset(
    GetMessageClass(field.message_type)
    for outer in (Fact, Choice)
    for field in outer.DESCRIPTOR.fields
    if field.message_type and field.message_type.name in ("Event", "Action")
)


@shared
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


@shared
def _slot(envelope: type[Message], content: type[Message]) -> Callable[[Message], Message]:
    return attrgetter(".".join(field.name for field in _paths(envelope)[content]))


def put(envelope: Message, content: Message) -> None:
    _slot(type(envelope), type(content))(envelope).CopyFrom(content)


def wrap(kind: type[EnvelopeT], content: Message) -> EnvelopeT:
    envelope = kind()
    put(envelope, content)
    return envelope


def unwrap(envelope: Message) -> Message | None:
    """The message inside, or None if the envelope is empty."""
    while name := envelope.WhichOneof("kind"):
        inside: Message = getattr(envelope, name)
        if type(inside) not in _INNER:
            return inside
        envelope = inside
    return None


def event_in(fact: Fact) -> Message:
    event = unwrap(fact)
    if event is None:
        raise ValueError("an event is empty")
    return event


@shared
def own_envelope(view: type[Message]) -> Callable[[Fact], Message]:
    """Takes from a fact the envelope of the game that has this view. It is empty if the event is not that game's."""
    event = view.DESCRIPTOR.file.message_types_by_name["Event"]
    return attrgetter(next(field.name for field in Fact.DESCRIPTOR.fields if field.message_type == event))


_ACTIONS = Readings(Choice, lambda choice: None if has_unknown_fields(choice) else unwrap(choice))


def action_in(choice: Choice) -> Message | None:
    """The action inside, which is shared. None if there is none, or if any field is unknown."""
    return _ACTIONS[choice.SerializeToString()]


def has_unknown_fields(message: Message) -> bool:
    encoded = message.SerializeToString()
    known = message.FromString(encoded)
    known.DiscardUnknownFields()
    return known.ByteSize() != len(encoded)
