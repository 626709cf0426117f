"""Finds where two logs part, and tells how each went on."""

from collections.abc import Sequence
from typing import NamedTuple

from google.protobuf.message import Message

from match_api.v1.log_pb2 import Sight
from match_domain.log.replay import applying
from match_domain.review.outcomes import how_it_stands
from match_domain.review.story import Narrator, Passage, short_story


class Comparison(NamedTuple):
    shared_entries: int
    same: bool
    # Of the first entry that differs. There are none if one log is the start of the other.
    differing_fields: list[str]


class Continuation(NamedTuple):
    match_id: str
    passages: list[Passage]
    outcome: str


def compare(ours: Sequence[Message], theirs: Sequence[Message]) -> Comparison:
    """Where two logs part. Both are entries, or both are sights."""
    for shared, (one, other) in enumerate(zip(ours, theirs, strict=False)):
        if one != other:
            return Comparison(shared, False, _differing_fields(one, other))
    return Comparison(min(len(ours), len(theirs)), len(ours) == len(theirs), [])


def continuation(seen: Sequence[Sight], after: int) -> Continuation:
    """The short story of the entries after a number, and where they leave the match."""
    narrator = Narrator(seen[0])
    passages = short_story(list(map(narrator.tell, seen))[after:])
    with applying(len(seen)):
        return Continuation(narrator.match.id, passages, how_it_stands(narrator.match))


def _differing_fields(one: Message, other: Message) -> list[str]:
    names = [field.name for field in one.DESCRIPTOR.fields if getattr(one, field.name) != getattr(other, field.name)]
    # These follow from any other difference.
    return [name for name in names if name not in ("salt", "hash", "signature")] or names
