"""The quicker writer of JSON gives what protobuf's own does."""

from random import Random

import pytest
from google.protobuf.descriptor import FieldDescriptor as Field
from google.protobuf.json_format import MessageToDict
from google.protobuf.message_factory import GetMessageClass

from match_api.pages.v1 import console_pb2, hall_pb2, pages_pb2
from match_api.v1 import service_pb2, tournament_pb2
from match_service.pages.proto_json import message_json

FILES = (service_pb2, tournament_pb2, pages_pb2, hall_pb2, console_pb2)
SERVICES = [service for file in FILES for service in file.DESCRIPTOR.services_by_name.values()]
SCALARS = {
    Field.CPPTYPE_BOOL: [False, True],
    Field.CPPTYPE_INT32: [0, -7, 2**31 - 1],
    Field.CPPTYPE_UINT32: [0, 2**32 - 1],
    Field.CPPTYPE_INT64: [0, -(2**63)],
    Field.CPPTYPE_UINT64: [0, 2**64 - 1],
    Field.CPPTYPE_DOUBLE: [0, 0.1, -3, 1e300],
    Field.CPPTYPE_STRING: ["", '"Zoë" \\ \u05d0\u2028\x00\n\U0001f0a1'],
}


def scalar(field, rng):
    if field.enum_type:
        # A newer server may have stored a value that this one has no name for.
        return rng.choice([*field.enum_type.values_by_number, 999])
    return rng.randbytes(rng.randrange(9)) if field.type == Field.TYPE_BYTES else rng.choice(SCALARS[field.cpp_type])


def filled(message, rng, depth=8):
    message.SetInParent()
    if message.DESCRIPTOR.full_name == "google.protobuf.Timestamp":
        message.seconds, message.nanos = rng.randrange(2**32), rng.choice([0, 120_000_000, 1000, 1])
        return message
    oneofs = [rng.choice(oneof.fields) for oneof in message.DESCRIPTOR.oneofs]
    for field in [field for field in message.DESCRIPTOR.fields if not field.containing_oneof] + oneofs:
        if not depth or rng.random() < 0.2:
            continue
        value, inner = getattr(message, field.name), field.message_type
        if inner and inner.GetOptions().map_entry:
            key, held = scalar(inner.fields_by_name["key"], rng), inner.fields_by_name["value"]
            filled(value[key], rng, depth - 1) if held.message_type else value.update({key: scalar(held, rng)})
        elif inner:
            filled(value.add() if field.is_repeated else value, rng, depth - 1)
        elif field.is_repeated:
            value.append(scalar(field, rng))
        else:
            setattr(message, field.name, scalar(field, rng))
    return message


@pytest.mark.parametrize("service", SERVICES, ids=lambda service: service.name)
def test_every_response_has_the_json_that_protobuf_gives_it(service):
    rng = Random(0)
    for method in service.methods:
        for _ in range(20):
            response = filled(GetMessageClass(method.output_type)(), rng)
            assert message_json(response) == MessageToDict(response)
