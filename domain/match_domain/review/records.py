"""A game's messages as JSON, with the false and zero that protobuf would leave out."""

from collections.abc import Collection
from typing import Any

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message

from match_domain.engine.game import Game
from match_domain.review.viewers import Viewpoint

_NOT_NUMBERS = (FieldDescriptor.CPPTYPE_STRING, FieldDescriptor.CPPTYPE_ENUM, FieldDescriptor.CPPTYPE_MESSAGE)


def message_record(message: Message, game: Game[Any], viewer: Viewpoint) -> dict[str, Any]:
    """A message for JSON, with its zeros.

    A number that is kept from the viewer reads as zero too, and stays left out.
    """
    record = MessageToDict(message, preserving_proto_field_name=True)
    _add_zeros(record, message, () if viewer is None else game.secret_numbers, viewer)
    return record


def _add_zeros(
    record: dict[str, Any], message: Any, secrets: Collection[tuple[type[Message], str]], viewer: Viewpoint
) -> None:
    for field in message.DESCRIPTOR.fields:
        name, value = field.name, getattr(message, field.name)
        # In a card set, a number that is left out need not mean zero.
        if field.message_type and name in record and name != "card_set":
            parts = zip(record[name], value, strict=True) if field.is_repeated else [(record[name], value)]
            for inner_record, inner in parts:
                _add_zeros(inner_record, inner, secrets, viewer)
        elif not (field.cpp_type in _NOT_NUMBERS or field.is_repeated or field.has_presence):
            hidden = (type(message), name) in secrets and message.seat != viewer
            if not hidden:
                record.setdefault(name, value)
