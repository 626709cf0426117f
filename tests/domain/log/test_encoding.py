"""The digests rest on one encoding. This holds the library to it, with an encoder written from the format page."""

from hashlib import sha256

import pytest

from match_api.v1.games_pb2 import Fact, MatchEnded, PlayBegan
from match_api.v1.log_pb2 import Audience, Cause, Draw, Entry, Event, Join, Sight, Update
from match_domain.engine.chance import Drawn
from match_domain.engine.events import Emitted
from match_domain.log.chain import Sealed, encode
from match_domain.log.content import decided_content, read_content
from match_domain.match.envelopes import wrap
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


def sight_by_the_page(entry, viewer):
    sight, cause = Sight(number=entry.number, time=entry.time, cause=entry.cause), entry.cause
    if cause.seat not in (0, viewer):
        kind = cause.WhichOneof("kind")
        sight.cause.CopyFrom(Cause(seat=cause.seat, **({kind: {}} if kind else {})))
    for event in entry.events:
        if event.audience.everyone or (viewer and viewer in event.audience.seats):
            sight.events.append(event.full)
        elif event.HasField("public"):
            sight.events.append(event.public)
    return sight


def check_joined_bytes(entry, seats):
    sealed, body = Sealed.of(entry, seats), Entry.FromString(encode(entry))
    body.salt = body.hash = body.signature = b""
    assert sealed.digests[0] == sha256(b"matchctl/1/entry\0" + entry.salt + encode(body)).digest()
    for viewer in range(seats + 1):
        sight = sight_by_the_page(entry, viewer)
        assert sealed.sights.encoded[viewer] == encode(sight)
        proof = {"digests": sealed.digests, "hash": entry.hash, "signature": entry.signature}
        assert sealed.encoded_update(viewer) == encode(Update(sight=sight, salt=sealed.salts[viewer], **proof))


@every_version
def test_bytes_that_are_joined_from_parts_are_the_librarys(game, version):
    entries = played(game, rules_version=version)
    for entry in entries:
        check_joined_bytes(entry, len(entries[0].cause.opening.players))


UNKNOWN_FIELD = b"\xf8\x07\x01"
BEGAN = Fact(play_began=PlayBegan())


@pytest.mark.parametrize(
    "entry",
    [
        Entry(),
        Entry(cause=Cause(seat=9), events=[Event()]),
        Entry(cause=Cause(seat=1, join=Join(entropy=bytes(20_000))), salt=b"salt"),
        Entry(events=[Event(full=BEGAN, audience=Audience(seats=[0, 2, 2])), Event(full=BEGAN, public=Fact())]),
        Entry(events=[Event(full=BEGAN, audience=Audience(everyone=True, seats=[1]), public=Fact())]),
        Entry(events=[Event(full=Fact.FromString(UNKNOWN_FIELD), audience=Audience(everyone=True))]),
        Entry.FromString(encode(Entry(number=2, salt=b"salt", hash=b"hash")) + UNKNOWN_FIELD),
    ],
)
def test_so_are_those_of_an_entry_that_no_server_would_write(entry):
    check_joined_bytes(entry, 2)


@pytest.mark.parametrize("size", [0, *range(110, 130), *range(16_365, 16_385)])
def test_an_outcome_is_the_librarys_where_a_length_takes_another_byte(size):
    ended, hidden = MatchEnded(condition="x" * size), MatchEnded()
    emitted = [Emitted(ended, None, None), Emitted(ended, (1, 2), hidden), Emitted(ended, (), None)]
    full = wrap(Fact, ended)
    events = [
        Event(full=full, audience=Audience(everyone=True)),
        Event(full=full, audience=Audience(seats=[1, 2]), public=wrap(Fact, hidden)),
        Event(full=full),
    ]
    begun = {"number": size, "time": {}, "cause": Cause(seat=2, command_id="x" * size, resignation={})}
    expected = Entry(**begun, draws=[Draw(purpose="die", bound=size + 1, value=size)], events=events)
    content = decided_content(Entry(**begun), 3, [Drawn("die", size + 1, size)], emitted)
    assert content.body == encode(expected)
    assert content.sights == [encode(sight_by_the_page(expected, viewer)) for viewer in range(4)]
    assert content == read_content(expected, 3)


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
