"""Protobuf messages as a stream of JSON values: one to a line when written, laid out any way when read."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

from google.protobuf import json_format
from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message

from match_domain.engine.errors import bad_request
from match_domain.match.opening import newer

MessageT = TypeVar("MessageT", bound=Message)

_SPACE = re.compile(r"\s*")
_BASE64 = re.compile(r"(?:[\w+/-]{4})*(?:[\w+/-][AQgw](?:==)?|[\w+/-]{2}[AEIMQUYcgkosw048]=?)?", re.ASCII)


def to_line(message: Message) -> str:
    return json.dumps(json_format.MessageToDict(message), separators=(",", ":")) + "\n"


class NotJsonError(Exception):
    def __init__(self, line: int, cut_short: bool) -> None:
        self.line = line
        self.cut_short = cut_short


def json_values(text: str) -> Iterator[Any]:
    decoder = json.JSONDecoder(object_pairs_hook=_without_repeats)
    position = 0
    while (position := _SPACE.match(text, position).end()) < len(text):  # type: ignore[union-attr]
        try:
            value, position = decoder.raw_decode(text, position)
        except json.JSONDecodeError as error:
            in_last_line = "\n" not in text[error.pos :].strip()
            cut_short = in_last_line and (not text.rstrip().endswith("}") or error.pos >= len(text.rstrip()))
            raise NotJsonError(error.lineno, cut_short) from None
        except (ValueError, RecursionError):
            raise NotJsonError(text.count("\n", 0, position) + 1, False) from None
        yield value


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    # Readers differ on which of two values counts, so a forger could show each a different log.
    values = dict(pairs)
    if len(values) != len(pairs):
        raise ValueError("a key is repeated")
    return values


def from_json(value: Any, kind: type[MessageT], path: Path, place: str) -> MessageT:
    """`place` names the value for an error, as in "entry 12"."""
    try:
        if not isinstance(value, dict):
            raise json_format.ParseError("It is not a JSON object")
        message = json_format.ParseDict(_respelled(value, kind.DESCRIPTOR), kind())
    except (json_format.ParseError, TypeError, ValueError, OverflowError, AttributeError) as error:
        unknown = re.search(r'has no field named "(.{1,80}?)"|Invalid enum value (\w{1,80}) ', str(error))
        if unknown:
            raise newer(f"{path} is in a newer format: {place} has {unknown[1] or unknown[2]!r}") from None
        reason = str(error).splitlines()[0][:200].rstrip(".")
        raise bad_request(f"{path} is damaged: {place} cannot be read. {reason}.") from None
    return message


def _respelled(value: dict[str, Any], descriptor: Any) -> dict[str, Any]:
    """The library skips stray characters in base64, and lets a field stand under both of its names."""
    seen, respelled = set(), dict(value)
    for key, content in value.items():
        field = descriptor.fields_by_camelcase_name.get(key) or descriptor.fields_by_name.get(key)
        if field is None:
            continue
        if field.number in seen:
            raise ValueError(f"It gives {key} twice")
        seen.add(field.number)
        if field.type in (FieldDescriptor.TYPE_MESSAGE, FieldDescriptor.TYPE_BYTES):
            many = isinstance(content, list)
            respelled[key] = [_item(item, field) for item in content] if many else _item(content, field)
    return respelled


def _item(item: Any, field: Any) -> Any:
    if field.message_type:
        return _respelled(item, field.message_type) if isinstance(item, dict) else item
    if not _BASE64.fullmatch(item or ""):
        raise ValueError(f"Its {field.camelcase_name} is not base64")
    # The library decodes all base64 as URL-safe, where Python warns of + and / since 3.15, and means to drop them.
    return item and item.replace("+", "-").replace("/", "_")
