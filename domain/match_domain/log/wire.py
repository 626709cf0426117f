"""Protobuf's binary form, for joining a message's bytes from those of its parts.

That is several times quicker than building the message and encoding it. Tests hold the two to the same bytes.
"""

from functools import lru_cache


@lru_cache(maxsize=16384)
def field_start(number: int, size: int) -> bytes:
    """What comes before the content of a field that holds bytes or a message."""
    return _varint(number << 3 | 2) + _varint(size)


def field(number: int, content: bytes) -> bytes:
    return field_start(number, len(content)) + content


@lru_cache(maxsize=4096)
def number_field(number: int, value: int) -> bytes:
    return _varint(number << 3) + _varint(value) if value else b""


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)
