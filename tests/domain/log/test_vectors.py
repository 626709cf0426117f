"""Holds the product to the log format page: its test vectors, and which signatures are valid."""

from types import SimpleNamespace

import pytest
from google.protobuf import json_format

from match_api.v1.log_pb2 import Cause, Entry, Sight
from match_api.v1.receipts_pb2 import SignedRefusal
from match_domain.engine.errors import MatchError, Reason
from match_domain.log.authorship import cause_to_sign
from match_domain.log.chain import Chain, encode, viewer_salt
from match_domain.log.keys import SigningKey, fingerprint, is_signed
from tests.support import signatures, vectors
from tests.support.keyed_match import KeyedMatch
from tests.support.matches import KEY, START, join_cause


def test_the_page_and_the_code_agree():
    entry = json_format.Parse(vectors.BODY, Entry())
    body, entry.salt = encode(entry), bytes(range(16))
    chain = Chain()
    chain.match_id, chain.seats = vectors.MATCH_ID, 2
    sealed = chain.seal(entry, KEY)
    sights = sealed.sights.encoded[:2]
    values = [body, *sights, viewer_salt(entry.salt, 1), *sealed.digests, entry.hash, KEY.public]
    expected = [*(value.hex() for value in values), fingerprint(KEY.public), entry.signature.hex()]
    assert expected == vectors.CHAIN_VALUES


def test_the_page_and_the_code_agree_on_signed_causes():
    match, values = SimpleNamespace(id=vectors.MATCH_ID, era=SimpleNamespace(first_entry=1)), []
    causes = [json_format.Parse(line, Cause()) for line in vectors.CAUSES]
    for cause in causes:
        signed = cause_to_sign(match, vectors.HASHES, cause)
        cause.signature = SigningKey(vectors.SEAT_SECRET).sign(signed)
        values += [signed, cause.signature, encode(cause)]
    assert [cause.WhichOneof("kind") for cause in causes] == ["join", "action", "resignation"]
    assert causes[0].join.public_key == SigningKey(vectors.SEAT_SECRET).public
    assert [value.hex() for value in values] == vectors.CAUSE_VALUES


def test_a_cause_is_the_only_message_that_go_puts_in_another_order():
    """Go writes the other fields first, and then each oneof in turn. An `optional` field is not a oneof to it."""
    seen, queue, reordered = set(), [Entry.DESCRIPTOR, SignedRefusal.DESCRIPTOR, Sight.DESCRIPTOR], []
    while queue:
        message = queue.pop()
        seen.add(message)
        oneofs = [oneof for oneof in message.oneofs if not oneof.name.startswith("_")]
        place = {field: index for index, oneof in enumerate(oneofs, 1) for field in oneof.fields}
        numbers = [number for _, number in sorted((place.get(field, 0), field.number) for field in message.fields)]
        reordered += [message.name] * (numbers != sorted(numbers))
        queue += {field.message_type for field in message.fields} - {None, *seen, *queue}
    assert reordered == ["Cause"]


def test_exactly_the_signatures_that_the_page_allows_are_valid():
    cases = signatures.cases(b"message")
    assert [name for name, key, signature, valid in cases if is_signed(key, b"message", signature) != valid] == []


def test_no_seat_joins_with_a_key_that_anyone_can_sign_for():
    played = KeyedMatch.of("royal-four-ces")
    for weak in signatures.WEAK_KEYS:
        cause = join_cause(1)
        cause.join.public_key = weak
        cause.signature = signatures.WeakKey(weak).sign(
            cause_to_sign(played.match, played.signed_match.chain.hashes, cause)
        )
        with pytest.raises(MatchError) as refusal:
            played.signed_match.record(cause, START)
        assert refusal.value.code == Reason.REASON_BAD_SIGNATURE
