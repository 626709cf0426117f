"""Seeded makers of messages that nobody should send, and of files as accidents leave them."""

import re

from google.protobuf.descriptor import FieldDescriptor

from tests.support.matches import parts_of

_NUMBERS = (0, 1, 2, 3, 4, 5, 9, 13, 52, 255, 1000, 2**31 - 1, 2**32 - 1, 2**63 - 1, -1, -(2**31), -(2**63))
_TEXTS = (
    *("", " ", "\0", "a\0b", "\n", "\x1b[2J", "%s", "%", "?", "'", '"', "\\", "{0}", "[/]", "../x", "=1+1", "<b>"),
    *("0", "1", "-1", "1e9", "1e999", "nan", "1.5", "9" * 17, "9" * 5000, "\xb2", "\u0663", "f" * 16, "a"),
    *("\xdf", "\u0130", "\u202e", "\ufeff", "\uffff", "\U0001f3b2" * 70, "x" * 65, "x" * 20_000),
    *("rex", "4789", "friends", "greedy", "random", "max_turns", "spectator", "127.0.0.1:1"),
)
_TOKENS = (
    *(text.encode() for text in _TEXTS),
    *(b"null", b"true", b"[]", b"{}", b"[[]]", b"[null]", b"[{}]", b'""', b'"\\ud800"', b"[" * 3000, b"NaN"),
    *(b",", b";", b"\t", b"\r", b"#", b"=", b"\xff", b"\xff\xfe", b"1979-05-27", b"0x10", b"4294967296"),
)
# A string, a word or a number.
_TOKEN = re.compile(rb'"[^"\n]*"|[\w.-]+')
_FIELD_UNKNOWN_TO_ALL = b"\xf8\x7f\x01"


def message(kind, rng):
    made = kind()
    _fill(made, rng, depth=5)
    return made


def mutated(original, rng):
    """A copy with a few of its fields, at any depth, changed."""
    copy = type(original).FromString(original.SerializeToString())
    for _ in range(rng.choice((1, 1, 1, 2, 4))):
        part = rng.choice(list(parts_of(copy)))
        present = [field for field, _ in part.ListFields()]
        fields = present if present and rng.random() < 0.6 else part.DESCRIPTOR.fields
        if not fields or rng.random() < 0.03:
            part.MergeFromString(_FIELD_UNKNOWN_TO_ALL)
            continue
        field = rng.choice(fields)
        if rng.random() < 0.15:
            part.ClearField(field.name)
        elif field.is_repeated and (items := getattr(part, field.name)) and rng.random() < 0.6:
            items.append(rng.choice(items)) if rng.random() < 0.5 else items.pop(rng.randrange(len(items)))
        else:
            _set(part, field, rng, depth=2)
    return copy


def damaged(data, rng):
    for _ in range(rng.choice((1, 1, 1, 2, 5))):
        data = rng.choice(_DAMAGE)(data, rng) if data else rng.randbytes(9)
    return data


def flipped(data, rng):
    at = rng.randrange(len(data))
    return data[:at] + bytes([data[at] ^ 1 << rng.randrange(8)]) + data[at + 1 :]


def _cut_short(data, rng):
    return data[: rng.randrange(len(data))]


def _spliced(data, rng):
    at = rng.randrange(len(data))
    patch = rng.choice((b"", rng.randbytes(rng.randrange(9)), bytes(64), rng.choice(_TOKENS)))
    return data[:at] + patch + data[at + rng.choice((0, 1, len(patch), 30)) :]


def _mistyped(data, rng):
    tokens = list(_TOKEN.finditer(data))
    if not tokens:
        return data
    token, other = rng.choice(tokens), rng.choice((rng.choice(_TOKENS), rng.choice(tokens)[0]))
    return data[: token.start()] + (b'"%s"' % other if rng.random() < 0.3 else other) + data[token.end() :]


def _lines_mixed_up(data, rng):
    lines = data.splitlines(keepends=True)
    line = lines.pop(rng.randrange(len(lines)))
    for _ in range(rng.randrange(3)):
        lines.insert(rng.randint(0, len(lines)), line)
    return b"".join(lines)


def _saved_otherwise(data, rng):
    return data.decode(errors="replace").encode(rng.choice(("utf-16", "utf-16-be", "utf-32", "cp1252")), "replace")


_DAMAGE = (flipped, flipped, _cut_short, _spliced, _spliced, *[_mistyped] * 6, *[_lines_mixed_up] * 2, _saved_otherwise)


def _fill(target, rng, depth):
    for field in target.DESCRIPTOR.fields if depth else ():
        if rng.random() < 0.6:
            _set(target, field, rng, depth - 1)


def _set(target, field, rng, depth):
    old = getattr(target, field.name)
    if field.is_repeated:
        for _ in range(rng.choice((1, 1, 2, 3) if field.message_type else (1, 1, 2, 30))):
            _fill(old.add(), rng, depth) if field.message_type else old.append(_scalar(field, rng, 0))
    elif field.message_type:
        old.SetInParent()
        _fill(old, rng, depth)
    else:
        setattr(target, field.name, _scalar(field, rng, old))


def _scalar(field, rng, old):
    match field.cpp_type:
        case FieldDescriptor.CPPTYPE_STRING if field.type == FieldDescriptor.TYPE_BYTES:
            return rng.randbytes(rng.choice((0, 1, 16, 31, 32, 32, 64, 65, 5000)))
        case FieldDescriptor.CPPTYPE_STRING:
            return rng.choice(("", "", old or "")) + rng.choice(_TEXTS)
        case FieldDescriptor.CPPTYPE_BOOL:
            return not old
        case FieldDescriptor.CPPTYPE_ENUM:
            return rng.choice((*field.enum_type.values_by_number, 99, -1))
    bits = 64 if field.cpp_type in (FieldDescriptor.CPPTYPE_INT64, FieldDescriptor.CPPTYPE_UINT64) else 32
    signed = field.cpp_type in (FieldDescriptor.CPPTYPE_INT32, FieldDescriptor.CPPTYPE_INT64)
    least = -(2 ** (bits - 1)) * signed
    return rng.choice([number for number in (*_NUMBERS, old - 1, old + 1) if least <= number < least + 2**bits])
