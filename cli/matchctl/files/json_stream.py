"""Protobuf messages as a stream of JSON values: one to a line when written, laid out any way when read."""

import codecs
import json
import os
import re
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import Any, TypeVar

from google.protobuf import json_format
from google.protobuf.message import Message

from match_domain.engine.errors import MatchError, Reason, bad_request
from match_domain.log.limits import MAX_LOG_BYTES, MAX_LOG_ENTRIES
from match_domain.match.opening import newer
from matchctl.files.json_spelling import SpellingError, UnknownNameError, fields_of

MessageT = TypeVar("MessageT", bound=Message)

# Three bytes of JSON can take a hundred in memory, so a limit on bytes is not enough. No real log is this dense.
MAX_ITEMS = 12_000_000
MAX_ITEMS_IN_ENTRY = 1_000_000

_CHUNK = 2**20
# How a file begins, and what that makes it.
_ENCODINGS = (
    (rb"\xff\xfe\0\0|\0\0\xfe\xff", "utf-32"),
    (rb"\xff\xfe|\xfe\xff", "utf-16"),
    (rb"\xef\xbb\xbf", "utf-8-sig"),
    (rb"[^\0]\0[^\0]\0", "utf-16-le"),
    (rb"\0[^\0]\0[^\0]", "utf-16-be"),
)
_BRACE = re.compile(rb"[{}]")
# `jq --seq` puts a record separator before each value.
_SPACE = re.compile(rb"[ \t\n\x1e]*")


def to_line(message: Message) -> str:
    return json.dumps(json_format.MessageToDict(message), separators=(",", ":")) + "\n"


def read_utf8(path: Path, what: str) -> bytes:
    """A file as UTF-8 with \\n for every line ending. As a str, one emoji would make it four times the size."""
    with path.open("rb") as file, BytesIO() as kept:
        size = os.fstat(file.fileno()).st_size
        # In pieces, since a read sets aside all the memory that it asks for, and a pipe has no size.
        while size <= MAX_LOG_BYTES and (chunk := file.read(_CHUNK)):
            kept.write(chunk)
            size = max(size, kept.tell())
        data = kept.getvalue()
    if size > MAX_LOG_BYTES:
        raise _over_limit(path, f"{MAX_LOG_BYTES // 10**6} MB for {what}")
    encoding = next((name for start, name in _ENCODINGS if re.match(start, data)), "utf-8")
    try:
        data = _recoded(data, encoding, "strict" if encoding == "utf-8" else "replace")
    except UnicodeDecodeError:
        data = _recoded(data, "cp1252", "replace")
    if b"\0" in data:
        raise bad_request(f"{path} is not {what}: it is not a text file.")
    data = data.replace(b"\r\n", b"\n")
    return data.replace(b"\r", b"\n")


def _recoded(data: bytes, encoding: str, errors: str) -> bytes:
    if encoding == "utf-8" and data.isascii():
        return data
    chunks = (data[start : start + _CHUNK] for start in range(0, len(data), _CHUNK))
    with BytesIO() as recoded:
        recoded.writelines(text.encode() for text in codecs.iterdecode(chunks, encoding, errors))
        return recoded.getvalue()


def _over_limit(path: Path, limit: str) -> MatchError:
    return MatchError(Reason.REASON_OVER_LIMIT, f"{path} is over the limit of {limit}.")


class NotJsonError(Exception):
    def __init__(self, line: int, cut_short: bool) -> None:
        self.line = line
        self.cut_short = cut_short


def json_values(data: bytes, path: Path) -> Iterator[Any]:
    """A header and its entries, one at a time. A file past a limit is refused before any is parsed."""
    decoder, start = json.JSONDecoder(object_pairs_hook=_without_repeats), 0
    for end in _object_ends(data, path):
        while (start := _SPACE.match(data, start).end()) < end:  # type: ignore[union-attr]
            text = str(memoryview(data)[start:end], "utf-8")
            try:
                value, used = decoder.raw_decode(text)
            except json.JSONDecodeError as error:
                raise _not_json(data, start + len(text[: error.pos].encode())) from None
            except (ValueError, RecursionError):
                raise NotJsonError(data.count(b"\n", 0, start) + 1, False) from None
            start = end - len(text[used:].encode())
            del text
            yield value


def first_value(values: Iterator[Any], data: bytes, path: Path, kind: str) -> Any:
    """What should be a header with the format `kind`. None if the file does not begin with JSON."""
    try:
        return next(values, None)
    except NotJsonError:
        if kind.encode() in data[:200]:
            raise bad_request(f"{path} is cut short or damaged in its header. Copy or export it again.") from None
        return None


def broken_entry(path: Path, number: int, error: NotJsonError) -> MatchError:
    state = "cut short" if error.cut_short else "damaged"
    return bad_request(f"{path} is {state} in entry {number}, on line {error.line}. Copy or export it again.")


def _not_json(data: bytes, position: int) -> NotJsonError:
    rest = data[position:].strip()
    return NotJsonError(data.count(b"\n", 0, position) + 1, b"\n" not in rest and not rest.endswith(b"}"))


def _object_ends(data: bytes, path: Path) -> list[int]:
    """Where each outermost object ends, and then the end of the file."""
    outline = bytearray(data.replace(b"\\\\", b"__").replace(b'\\"', b"__"))
    # An item has at most two strings, and blanking many more would be slow.
    if outline.count(b'"') > 4 * MAX_ITEMS:
        raise _over_limit(path, f"{MAX_ITEMS:,} JSON items")
    _blank_strings(outline)

    def items(start: int, end: int) -> int:
        return sum(outline.count(mark, start, end) for mark in b"{[,")

    if items(0, len(data)) > MAX_ITEMS:
        raise _over_limit(path, f"{MAX_ITEMS:,} JSON items")
    ends: list[int] = []
    depth = 0
    for brace in _BRACE.finditer(outline):
        depth += 1 if brace[0] == b"{" else -1
        if depth < 0:
            break
        if depth == 0:
            ends.append(brace.end())
            if len(ends) > 1 + MAX_LOG_ENTRIES:
                raise _over_limit(path, f"{MAX_LOG_ENTRIES:,} entries")
    ends.append(len(data))
    for start, end in zip([0, *ends], ends, strict=False):
        if end - start > MAX_ITEMS_IN_ENTRY and items(start, end) > MAX_ITEMS_IN_ENTRY:
            # A lost brace or quote makes the rest of a long log look like one entry.
            line = data.count(b"\n", 0, start) + 1
            raise _over_limit(path, f"{MAX_ITEMS_IN_ENTRY:,} JSON items in one entry, or damaged, from line {line} on")
    return ends


def _blank_strings(outline: bytearray) -> None:
    """Put zeros for what stands between quotes, none of which is escaped."""
    inside = 0
    for start in range(0, len(outline), _CHUNK):
        parts = bytes(outline[start : start + _CHUNK]).split(b'"')
        parts[1 - inside :: 2] = map(bytes, map(len, parts[1 - inside :: 2]))
        outline[start : start + _CHUNK] = b'"'.join(parts)
        inside = (inside + len(parts) - 1) % 2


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
            raise SpellingError("is not a JSON object")
        return kind(**fields_of(kind.DESCRIPTOR, value))
    except UnknownNameError as error:
        raise newer(f"{path} is in a newer format: {place} has {str(error)[:80]!r}") from None
    except SpellingError as error:
        subject = f"Its {error.field}" if error.field else "It"
        raise bad_request(f"{path} is damaged: {place} cannot be read. {subject} {error}.") from None
