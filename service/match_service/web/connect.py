"""The application's calls as endpoints of the Connect protocol."""

import asyncio
import json
from collections.abc import AsyncIterator
from functools import partial
from typing import Any, NamedTuple, NoReturn

from connectrpc.code import Code
from connectrpc.errors import ConnectError, ErrorDetail
from connectrpc.method import IdempotencyLevel, MethodInfo, StreamType
from connectrpc.request import RequestContext
from connectrpc.server import ConnectASGIApplication, Endpoint
from google.protobuf import json_format
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import DecodeError, Message
from google.protobuf.message_factory import GetMessageClass
from google.rpc import code_pb2
from protobuf import wkt

from match_domain.engine.errors import MatchError, Reason, bad_request
from match_service.application.application import Application
from match_service.application.monitoring import Metrics
from match_service.application.remote_calls import RemoteCall, RemoteCalls, ServerFailedError, credential_in
from match_service.application.statuses import status_of
from match_service.auth.limits import MAX_MESSAGE_BYTES

# A stream that has been quiet this long is sent an empty message, so that a proxy keeps it, and so that either end
# notices when the other has vanished.
QUIET_SECONDS = 15.0
# JSON is read in Python, while every match waits. Only organisers have anything large to send.
MAX_JSON_BYTES = 256 * 1024

Context = RequestContext[Any, Any]


class _Undecoded(NamedTuple):
    """A request as it came. It is decoded once its caller has been admitted."""

    data: bytes
    is_json: bool


class _Codec:
    def __init__(self, *, is_json: bool) -> None:
        self._is_json = is_json

    def name(self) -> str:
        return "json" if self._is_json else "proto"

    def encode(self, message: Message) -> bytes:
        if self._is_json:
            return json.dumps(json_format.MessageToDict(message), ensure_ascii=False, separators=(",", ":")).encode()
        return message.SerializeToString()

    def decode(self, data: bytes | bytearray, message_class: type[Any]) -> Any:
        return _Undecoded(bytes(data), self._is_json)


class _Detail(ErrorDetail):
    """An error's detail, with its JSON form beside its bytes, so that a client needs no protobuf library."""

    def __init__(self, detail: Message) -> None:
        type_url = f"type.googleapis.com/{detail.DESCRIPTOR.full_name}"
        super().__init__(wkt.Any(type_url=type_url, value=detail.SerializeToString()))
        self._as_json = wkt.Struct.from_json(json_format.MessageToJson(detail))

    def value(self, *_: Any) -> Any:
        return self._as_json


class ConnectCalls(ConnectASGIApplication[None]):
    """Every service of an application, each method at /SERVICE/METHOD."""

    def __init__(self, application: Application, metrics: Metrics) -> None:
        self._calls = RemoteCalls(application, metrics, caller_gone=(ConnectionError,))
        self._streams: set[asyncio.Task[Any]] = set()
        self._stopping = False
        self.endpoints = {
            f"/{service.full_name}/{method.name}": self._endpoint(method, service in application.page_services)
            for service in (*application.services, *application.page_services)
            for method in service.methods
            if method.name in application.methods
        }
        codecs = [_Codec(is_json=True), _Codec(is_json=False)]
        super().__init__(
            service=None, endpoints=lambda _: self.endpoints, read_max_bytes=MAX_MESSAGE_BYTES, codecs=codecs
        )

    @property
    def path(self) -> str:
        return "/"

    def end_streams(self) -> None:
        """End the open streams and refuse new ones, so that their clients resume elsewhere."""
        self._stopping = True
        for stream in self._streams:
            stream.cancel()

    def _endpoint(self, method: MethodDescriptor, for_pages: bool) -> Any:
        info = partial(
            MethodInfo,
            name=method.name,
            service_name=method.containing_service.full_name,
            input=GetMessageClass(method.input_type),
            output=GetMessageClass(method.output_type),
            idempotency_level=IdempotencyLevel.UNKNOWN,
        )
        if method.client_streaming and method.server_streaming:
            return Endpoint.bidi_stream(info(stream_type=StreamType.BIDI_STREAM), _refuse_two_way)
        if method.server_streaming:
            # The other streams are short, and an empty message would be a wrong answer in them.
            stream = partial(self._stream, method, for_pages or method.name.startswith("Watch"))
            return Endpoint.server_stream(info(stream_type=StreamType.SERVER_STREAM), stream)
        if method.client_streaming:
            return Endpoint.client_stream(info(stream_type=StreamType.CLIENT_STREAM), partial(self._serve, method))
        return Endpoint.unary(method=info(stream_type=StreamType.UNARY), function=partial(self._serve, method))

    async def _serve(self, method: MethodDescriptor, request: Any, context: Context, send: Any = None) -> Any:
        credential = credential_in(context.request_headers.get("authorization", ""))
        origin = (context.client_address or "").rpartition(":")[0] or "unknown"
        # Nothing is decoded before a token has been checked.
        most = MAX_MESSAGE_BYTES if credential.startswith("token.") else MAX_JSON_BYTES
        decode = partial(_decode_each if method.client_streaming else _decode, method, most, request)
        try:
            response = await self._calls.serve(RemoteCall(method, credential, origin, decode, send))
        except (MatchError, ServerFailedError) as error:
            raise _connect_error(error) from None
        if response is None and not method.server_streaming:
            raise ConnectError(Code.CANCELED, "The caller has left.")
        return response

    async def _stream(
        self, method: MethodDescriptor, kept_alive: bool, request: _Undecoded, context: Context
    ) -> AsyncIterator[Message]:
        """The library pulls responses and RemoteCalls pushes them, so the call runs as a task beside this."""
        if self._stopping:
            raise _stopping()
        responses: asyncio.Queue[Message | None] = asyncio.Queue()

        async def send(response: Message) -> None:
            responses.put_nowait(response)
            await responses.join()

        def end(call: asyncio.Task[Any]) -> None:
            self._streams.discard(call)
            responses.put_nowait(None)

        call = asyncio.create_task(self._serve(method, request, context, send))
        call.add_done_callback(end)
        self._streams.add(call)
        try:
            while True:
                try:
                    async with asyncio.timeout(QUIET_SECONDS if kept_alive else None):
                        response = await responses.get()
                except TimeoutError:
                    yield GetMessageClass(method.output_type)()
                    continue
                if response is None:
                    break
                yield response
                responses.task_done()
            if call.cancelled():
                raise _stopping()
            call.result()
        finally:
            call.cancel()
            await asyncio.gather(call, return_exceptions=True)


def _decode(method: MethodDescriptor, most_json: int, request: _Undecoded) -> Message:
    message, name = GetMessageClass(method.input_type)(), method.input_type.name
    if request.is_json and len(request.data) > most_json:
        raise MatchError(
            Reason.REASON_OVER_LIMIT,
            f"Only an organiser may send JSON of more than {most_json:,} bytes.",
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


async def _decode_each(
    method: MethodDescriptor, most_json: int, requests: AsyncIterator[_Undecoded]
) -> AsyncIterator[Message]:
    try:
        async for request in requests:
            yield _decode(method, most_json, request)
    except ConnectError as error:
        if error.code == Code.CANCELED:
            raise ConnectionError from None
        reason = Reason.REASON_OVER_LIMIT if error.code == Code.RESOURCE_EXHAUSTED else Reason.REASON_BAD_REQUEST
        raise MatchError(reason, f"The request cannot be read: {error.message}.") from None


def _refuse_two_way(requests: object, context: Context) -> NoReturn:
    raise ConnectError(Code.UNIMPLEMENTED, "A two-way stream needs gRPC. Over Connect, use Watch and Submit.")


def _stopping() -> ConnectError:
    return _connect_error(MatchError(Reason.REASON_UNAVAILABLE, "The server is stopping. Try again."))


def _connect_error(error: MatchError | ServerFailedError) -> ConnectError:
    code, sentence, details = status_of(error)
    return ConnectError(Code[code_pb2.Code.Name(code)], sentence, map(_Detail, details))
