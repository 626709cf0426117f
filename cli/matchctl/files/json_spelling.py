"""The JSON spellings of a message's fields that docs/log-format.md accepts, and no others.

protobuf's own reader takes whatever Python does, such as "1_0" for ten, so a file could be clean to it alone.
"""

import re
from base64 import b64decode
from collections.abc import Callable
from datetime import datetime
from functools import cache, partial
from typing import Any

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.timestamp_pb2 import Timestamp

_NUMBER = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?", re.ASCII)
_ENUM_NAME = re.compile(r"[A-Za-z]\w*", re.ASCII)
_BASE64 = re.compile(r"([\w+/-]*)(={0,2})", re.ASCII)
# By the length of the last group: the characters that leave no spare bit set.
_LAST_CHARACTERS = {1: "", 2: "AQgw", 3: "AEIMQUYcgkosw048"}
_TIME = re.compile(r"(\d{4}-\d\d-\d\dT(?:[01]\d|2[0-3]):\d\d:\d\d)(?:\.(\d{1,9}))?(Z|[+-]\d\d:[0-5]\d)", re.ASCII)
_SURROGATE = re.compile("[\ud800-\udfff]")
_INT32, _UINT32 = range(-(2**31), 2**31), range(2**32)
# The years 1 to 9999.
_SECONDS = range(-62_135_596_800, 253_402_300_800)


class UnknownNameError(Exception):
    """A field or an enum value that the schema lacks."""


class SpellingError(Exception):
    """Says what is wrong with the value of `field`, or with the whole value if that is empty."""

    field = ""


def fields_of(descriptor: Any, value: Any) -> dict[str, Any]:
    """The arguments that build the message which a JSON value spells."""
    # PHP writes an empty object as an empty list.
    if value == []:
        return {}
    if not isinstance(value, dict):
        raise SpellingError("is not a JSON object")
    readers, fields, named, chosen = _readers(descriptor), {}, set(), set()
    for key, content in value.items():
        if key not in readers:
            raise UnknownNameError(key)
        name, oneof, read = readers[key]
        try:
            if name in named:
                raise SpellingError("is given twice")
            named.add(name)
            if content is None:
                continue
            if oneof in chosen:
                raise SpellingError(f"is a second {oneof}")
            if oneof:
                chosen.add(oneof)
            fields[name] = read(content)
        except SpellingError as error:
            error.field = error.field or key
            raise
    return fields


@cache
def _readers(descriptor: Any) -> dict[str, tuple[str, str, Callable[[Any], Any]]]:
    """For both names of each field: its own name, its oneof, and what reads its value."""
    readers = {}
    for field in descriptor.fields:
        read = partial(_list, _reader(field)) if field.is_repeated else _reader(field)
        oneof = field.containing_oneof.name if field.containing_oneof else ""
        readers[field.name] = readers[field.json_name] = (field.name, oneof, read)
    return readers


def _reader(field: Any) -> Callable[[Any], Any]:
    if field.message_type:
        return _time if field.message_type is Timestamp.DESCRIPTOR else partial(fields_of, field.message_type)
    if field.enum_type:
        return partial(_enum, {value.name: value.number for value in field.enum_type.values})
    scalars: dict[int, Callable[[Any], Any]] = {
        FieldDescriptor.TYPE_INT32: partial(_integer, _INT32),
        FieldDescriptor.TYPE_UINT32: partial(_integer, _UINT32),
        FieldDescriptor.TYPE_BOOL: _boolean,
        FieldDescriptor.TYPE_STRING: _text,
        FieldDescriptor.TYPE_BYTES: _bytes,
    }
    return scalars[field.type]


def _list(read: Callable[[Any], Any], value: Any) -> list[Any]:
    if not isinstance(value, list):
        raise SpellingError("is not a list")
    return list(map(read, value))


def _integer(allowed: range, value: Any) -> int:
    if isinstance(value, str) and _NUMBER.fullmatch(value):
        value = float(value)
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if type(value) is not int or value not in allowed:
        raise SpellingError(f"is not a whole number from {allowed[0]:,} to {allowed[-1]:,}")
    return value


def _enum(numbers: dict[str, int], value: Any) -> int:
    if not isinstance(value, str):
        return _integer(_INT32, value)
    if value in numbers:
        return numbers[value]
    raise UnknownNameError(value) if _ENUM_NAME.fullmatch(value) else SpellingError("is not the name of a value")


def _boolean(value: Any) -> bool:
    if not isinstance(value, bool):
        raise SpellingError("is not true or false")
    return value


def _text(value: Any) -> str:
    if not isinstance(value, str) or (not value.isascii() and _SURROGATE.search(value)):
        raise SpellingError("is not text")
    return value


def _bytes(value: Any) -> bytes:
    if isinstance(value, str) and (found := _BASE64.fullmatch(value)):
        digits, padding = found.groups()
        rest, due = len(digits) % 4, "=" * (-len(digits) % 4)
        if padding in ("", due) and (not rest or digits[-1] in _LAST_CHARACTERS[rest]):
            return b64decode(digits.replace("-", "+").replace("_", "/") + due)
    raise SpellingError("is not base64")


def _time(value: Any) -> Timestamp:
    found = _TIME.fullmatch(value) if isinstance(value, str) else None
    try:
        if found and (seconds := int(datetime.fromisoformat(found[1] + found[3]).timestamp())) in _SECONDS:
            return Timestamp(seconds=seconds, nanos=int((found[2] or "").ljust(9, "0")))
    except ValueError:
        pass
    raise SpellingError("is not a time such as 2027-01-15T08:00:00Z")
