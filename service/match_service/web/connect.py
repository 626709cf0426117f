"""The application's calls as endpoints of the Connect protocol."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from functools import partial
from typing import Any, NoReturn

from connectrpc.code import Code
from connectrpc.errors import ConnectError
from connectrpc.method import IdempotencyLevel, MethodInfo, StreamType
from connectrpc.request import RequestContext
from connectrpc.server import ConnectASGIApplication, Endpoint
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from match_domain.engine.errors import MatchError, Reason
from match_service.application.application import Application
from match_service.application.monitoring import Metrics
from match_service.application.remote_calls import RemoteCall, RemoteCalls, ServerFailedError, credential_in
from match_service.auth.credentials import TOKEN_PREFIX
from match_service.auth.limits import MAX_MESSAGE_BYTES
from match_service.web.messages import Codec, Gzip, Undecoded, connect_error, decode, decode_each

# A stream that has been quiet this long is sent an empty message, so that a proxy keeps it, and so that either end
# notices when the other has vanished.
QUIET_SECONDS = 15.0
# Only organisers have anything large to send, and JSON is read in Python, while every match waits.
MAX_BYTES_WITHOUT_TOKEN = 256 * 1024
# A stream keeps its request for as long as it is open.
MAX_STREAM_BYTES_WITHOUT_TOKEN = 8 * 1024

Context = RequestContext[Any, Any]


class _WithoutTracebacks:
    """The library keeps a call's error in a frame of that error's traceback. Each stream that a page closed would
    stay in memory as a cycle, until a search that stops every match.
    """

    async def on_start(self, ctx: Context) -> None:
        pass

    async def on_end(self, token: None, ctx: Context, error: Exception | None) -> None:
        if isinstance(error, ConnectError):
            error.__traceback__ = error.__cause__ = error.__context__ = None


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
        codecs = [Codec(is_json=True), Codec(is_json=False)]
        super().__init__(
            service=None,
            endpoints=lambda _: self.endpoints,
            interceptors=[_WithoutTracebacks()],
            read_max_bytes=MAX_MESSAGE_BYTES,
            compressions=[Gzip()],
            codecs=codecs,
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
        # A token is checked before the request is decoded, so a made-up one gains nothing.
        most = MAX_MESSAGE_BYTES if credential.startswith(TOKEN_PREFIX) else _most_without_token(method)
        read = partial(decode_each if method.client_streaming else decode, method, most, request)
        try:
            response = await self._calls.serve(RemoteCall(method, credential, origin, read, send))
        except (MatchError, ServerFailedError) as error:
            raise connect_error(error) from None
        if response is None and not method.server_streaming:
            raise ConnectError(Code.CANCELED, "The caller has left.")
        return response

    async def _stream(
        self, method: MethodDescriptor, kept_alive: bool, request: Undecoded, context: Context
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
            # A task keeps its cancellation, and with that all of its frames, until it is asked for it.
            with suppress(asyncio.CancelledError):
                call.exception()


def _most_without_token(method: MethodDescriptor) -> int:
    return MAX_STREAM_BYTES_WITHOUT_TOKEN if method.server_streaming else MAX_BYTES_WITHOUT_TOKEN


def _refuse_two_way(requests: object, context: Context) -> NoReturn:
    raise ConnectError(Code.UNIMPLEMENTED, "A two-way stream needs gRPC. Over Connect, use Watch and Submit.")


def _stopping() -> ConnectError:
    return connect_error(MatchError(Reason.REASON_UNAVAILABLE, "The server is stopping. Try again."))
