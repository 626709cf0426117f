"""Splits a log for a stream."""

from collections.abc import Iterator, Sequence

from match_api.v1.log_pb2 import Entry

_BYTES_A_MESSAGE = 1_000_000


def in_batches(entries: Sequence[Entry]) -> Iterator[Sequence[Entry]]:
    """Parts that fit well within gRPC's default limit on a message."""
    start = size = 0
    for index, entry in enumerate(entries):
        size += entry.ByteSize()
        if size > _BYTES_A_MESSAGE and index > start:
            yield entries[start:index]
            start, size = index, entry.ByteSize()
    yield entries[start:]
