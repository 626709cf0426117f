"""Messages in protobuf's JSON. `json_format` writes it in Python while every match waits, at four times the cost."""

import json
from collections.abc import Iterable, Mapping
from functools import cache

from google.protobuf.descriptor import Descriptor, FileDescriptor
from google.protobuf.descriptor_pb2 import DescriptorProto, FileDescriptorProto, FileDescriptorSet
from google.protobuf.message import Message
from protobuf import Registry, wkt

from match_api.pages.v1 import console_pb2, hall_pb2
from match_service.pages.frames import Json


def message_json(message: Message) -> Json:
    return json_of(message.DESCRIPTOR.full_name, message.SerializeToString())


def json_of(full_name: str, data: bytes) -> Json:
    value: Json = json.loads(json_text_of(full_name, data))
    return value


def json_text_of(full_name: str, data: bytes) -> str:
    described = _registry().message(full_name)
    assert described is not None, full_name
    return described.type.from_binary(data).to_json()


@cache
def _registry() -> Registry:
    """The other library's own classes for our messages. Between them, these two files import all that a call has."""
    files: dict[str, FileDescriptorProto] = {}

    def add(file: FileDescriptor) -> None:
        if file.name not in files:
            for imported in file.dependencies:
                add(imported)
            files[file.name] = FileDescriptorProto.FromString(file.serialized_pb)
            _name_fields(files[file.name].message_type, file.message_types_by_name)

    add(console_pb2.DESCRIPTOR)
    add(hall_pb2.DESCRIPTOR)
    return wkt.FileDescriptorSet.from_binary(FileDescriptorSet(file=files.values()).SerializeToString()).to_registry()


def _name_fields(messages: Iterable[DescriptorProto], known: Mapping[str, Descriptor]) -> None:
    """Generated Python leaves out the names that fields have in JSON."""
    for message in messages:
        for field in message.field:
            field.json_name = known[message.name].fields_by_name[field.name].json_name
        _name_fields(message.nested_type, known[message.name].nested_types_by_name)
