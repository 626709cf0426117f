"""The digests rest on one encoding. This holds the library to it, with an encoder written from the format page."""

from match_api.v1.log_pb2 import Entry
from match_domain.log.chain import encode
from tests.support.matches import played
from tests.support.versions import every_version


def varint(number):
    number &= 2**64 - 1
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def by_the_page(message):
    out = b""
    for field in sorted(message.DESCRIPTOR.fields, key=lambda field: field.number):
        value = getattr(message, field.name)
        if not (message.HasField(field.name) if field.has_presence else value):
            continue
        items = value if field.is_repeated else [value]
        if field.type in (field.TYPE_MESSAGE, field.TYPE_STRING, field.TYPE_BYTES):
            bodies = [by_the_page(i) if field.message_type else i.encode() if isinstance(i, str) else i for i in items]
        elif field.is_repeated:
            bodies = [b"".join(map(varint, items))]
        else:
            out += varint(field.number << 3) + varint(int(value))
            continue
        out += b"".join(varint(field.number << 3 | 2) + varint(len(body)) + body for body in bodies)
    return out


@every_version
def test_the_library_encodes_as_the_page_says(game, version):
    for entry in played(game, rules_version=version):
        assert encode(entry) == by_the_page(entry)


def test_an_entry_holds_only_types_that_have_one_encoding():
    seen, queue = set(), [Entry.DESCRIPTOR]
    while queue:
        message = queue.pop()
        seen.add(message)
        assert message.full_name.startswith("match_api.") or message.full_name == "google.protobuf.Timestamp"
        assert not message.GetOptions().map_entry
        for field in message.fields:
            plain = ("MESSAGE", "STRING", "BYTES", "ENUM", "BOOL", "UINT32", "INT32", "INT64")
            assert field.type in [getattr(field, f"TYPE_{name}") for name in plain], field.full_name
            queue += [field.message_type] if field.message_type and field.message_type not in seen else []
    assert len(seen) > 50
