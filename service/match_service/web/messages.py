"""Requests, responses and errors in the forms that the Connect protocol gives them."""

import zlib
from collections.abc import AsyncIterator
from functools import lru_cache
from typing import Any, NamedTuple

from connectrpc.code import Code
from connectrpc.compression.gzip import GzipCompression
from connectrpc.errors import ConnectError, ErrorDetail
from google.protobuf import json_format
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import DecodeError, Message
from google.protobuf.message_factory import GetMessageClass
from google.rpc import code_pb2
from protobuf import wkt

from match_domain.engine.errors import MatchError, Reason, bad_request
from match_service.application.remote_calls import ServerFailedError
from match_service.application.statuses import status_of
from match_service.auth.limits import MAX_MESSAGE_BYTES
from match_service.pages.proto_json import json_text_of

# Many are sent the same standings or the same move, one after another. It is encoded and compressed for the first.
_RECENT_MESSAGES = 32
_LARGEST_KEPT = 250_000
_GZIP, _LEAST_WBITS = 16, 9


class Undecoded(NamedTuple):
    """A request as it came. It is decoded once its caller has been admitted."""

    data: bytes
    is_json: bool


class Codec:
    def __init__(self, *, is_json: bool) -> None:
        self._is_json = is_json

    def name(self) -> str:
        return "json" if self._is_json else "proto"

    def encode(self, message: Message) -> bytes:
        data = message.SerializeToString()
        if not self._is_json:
            return data
        return (_recent_json if len(data) <= _LARGEST_KEPT else _json)(message.DESCRIPTOR.full_name, data)

    def decode(self, data: bytes | bytearray, message_class: type[Any]) -> Any:
        return Undecoded(bytes(data), self._is_json)


def _json(full_name: str, data: bytes) -> bytes:
    return json_text_of(full_name, data).encode()


def _gzipped(data: bytes) -> bytes:
    """Most messages are small, and setting up the usual window and tables would cost more than compressing them."""
    bits = min(zlib.MAX_WBITS, max(_LEAST_WBITS, len(data).bit_length()))
    member = zlib.compressobj(zlib.Z_BEST_SPEED, wbits=bits | _GZIP, memLevel=bits - 7)
    return member.compress(data) + member.flush()


_recent_json = lru_cache(_RECENT_MESSAGES)(_json)
_recent_gzipped = lru_cache(_RECENT_MESSAGES)(_gzipped)


class _Detail(ErrorDetail):
    """An error's detail, with its JSON form beside its bytes, so that a client needs no protobuf library."""

    def __init__(self, detail: Message) -> None:
        type_url = f"type.googleapis.com/{detail.DESCRIPTOR.full_name}"
        super().__init__(wkt.Any(type_url=type_url, value=detail.SerializeToString()))
        self._as_json = wkt.Struct.from_json(json_format.MessageToJson(detail))

    def value(self, *_: Any) -> Any:
        return self._as_json


class Gzip(GzipCompression):
    def compress(self, data: bytes | bytearray | memoryview) -> bytes:
        return (_recent_gzipped if len(data) <= _LARGEST_KEPT else _gzipped)(bytes(data))

    def decompress(self, data: bytes | bytearray | memoryview, read_max_bytes: int | None = None) -> bytes:
        """One member only. The library takes any number, in time that grows with the square of it."""
        member = zlib.decompressobj(wbits=zlib.MAX_WBITS | _GZIP)
        plain = member.decompress(data, MAX_MESSAGE_BYTES + 1)
        if len(plain) > MAX_MESSAGE_BYTES:
            limit = f"A request has at most {MAX_MESSAGE_BYTES:,} bytes once decompressed."
            raise connect_error(MatchError(Reason.REASON_OVER_LIMIT, limit))
        if member.unused_data or not member.eof:
            raise connect_error(bad_request("The request is not one whole gzip member."))
        return plain


def decode(method: MethodDescriptor, most: int, request: Undecoded) -> Message:
    message, name = GetMessageClass(method.input_type)(), method.input_type.name
    if len(request.data) > most:
        raise MatchError(
            Reason.REASON_OVER_LIMIT,
            f"Only an organiser may send JSON of more than {most:,} bytes.",
        )
    try:
        if request.is_json:
            json_format.Parse(request.data.decode("utf-8-sig").strip() or "{}", message)
        else:
            message.ParseFromString(request.data)
    except (DecodeError, UnicodeError):
        raise bad_request(f"The bytes sent are not a {name}.") from None
    except json_format.ParseError as error:
        raise bad_request(f"The JSON sent is not a {name}. {' '.join(str(error)[:600].split())}") from None
    return message


async def decode_each(
    method: MethodDescriptor, most: int, requests: AsyncIterator[Undecoded]
) -> AsyncIterator[Message]:
    try:
        async for request in requests:
            yield decode(method, most, request)
    except ConnectError as error:
        if error.code == Code.CANCELED:
            raise ConnectionError from None
        reason = Reason.REASON_OVER_LIMIT if error.code == Code.RESOURCE_EXHAUSTED else Reason.REASON_BAD_REQUEST
        raise MatchError(reason, f"The request cannot be read: {error.message}.") from None


def connect_error(error: MatchError | ServerFailedError) -> ConnectError:
    code, sentence, details = status_of(error)
    return ConnectError(Code[code_pb2.Code.Name(code)], sentence, map(_Detail, details))
