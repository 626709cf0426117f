"""Splits a log or a list into messages."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from google.protobuf.message import Message

_BYTES_A_MESSAGE = 1_000_000

MessageT = TypeVar("MessageT", bound=Message)


def in_batches(items: Sequence[MessageT]) -> Iterator[Sequence[MessageT]]:
    """Parts that fit well within gRPC's default limit on a message."""
    start = size = 0
    for index, item in enumerate(items):
        size += item.ByteSize()
        if size > _BYTES_A_MESSAGE and index > start:
            yield items[start:index]
            start, size = index, item.ByteSize()
    yield items[start:]
