"""The application's calls as gRPC method handlers."""

from collections.abc import AsyncIterator
from contextlib import suppress
from functools import partial
from typing import Any

import grpc
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import DecodeError, Message
from google.protobuf.message_factory import GetMessageClass

from match_domain.engine.errors import MatchError, bad_request
from match_service.application.encoded import EncodedPlayResponse
from match_service.application.remote_calls import RemoteCall, RemoteCalls, ServerFailedError, credential_in
from match_service.grpc.statuses import to_status

CALLER_GONE = (grpc.aio.BaseError, grpc.aio.InternalError)


class Method:
    def __init__(self, calls: RemoteCalls, method: MethodDescriptor) -> None:
        self._calls = calls
        self._method = method
        self._request_type = GetMessageClass(method.input_type)

    def handler(self) -> "grpc.RpcMethodHandler[Any, Any]":
        # Requests are decoded here, so that bytes which are not a message get a proper status.
        shapes: dict[tuple[bool, bool], Any] = {
            (False, False): grpc.unary_unary_rpc_method_handler,
            (False, True): grpc.unary_stream_rpc_method_handler,
            (True, False): grpc.stream_unary_rpc_method_handler,
            (True, True): grpc.stream_stream_rpc_method_handler,
        }
        method = self._method
        shape = shapes[method.client_streaming, method.server_streaming]
        handler: grpc.RpcMethodHandler[Any, Any] = shape(self._serve, response_serializer=_encode)
        return handler

    async def _serve(self, request: Any, context: Any) -> Any:
        header = next((value for key, value in context.invocation_metadata() if key == "authorization"), "")
        credential, origin = credential_in(header), context.peer().rpartition(":")[0] or "unknown"
        streamed = self._method.client_streaming
        decode = partial(self._decode_each, context) if streamed else partial(self._decode, request)
        try:
            return await self._calls.serve(RemoteCall(self._method, credential, origin, decode, context.write))
        except (MatchError, ServerFailedError) as error:
            status = to_status(error)
        # Raised if the caller has gone before it could be told.
        with suppress(grpc.aio.InternalError):
            await context.abort(*status)
        return None

    async def _decode_each(self, context: Any) -> AsyncIterator[Any]:
        while (request := await context.read()) is not grpc.aio.EOF:
            yield self._decode(request)

    def _decode(self, request: bytes | None) -> Any:
        try:
            return self._request_type.FromString(request or b"")
        except DecodeError:
            raise bad_request(f"The bytes sent are not a {self._method.input_type.name}.") from None


def _encode(response: Message | EncodedPlayResponse) -> bytes:
    return response.content if isinstance(response, EncodedPlayResponse) else response.SerializeToString()
