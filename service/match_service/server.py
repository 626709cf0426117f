"""The gRPC server: the application's calls, health and reflection."""

import logging
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager
from typing import Any

import grpc
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import DecodeError
from google.protobuf.message_factory import GetMessageClass
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from match_api.v1 import service_pb2
from match_domain.match.errors import MatchError, Reason, bad_request
from match_service.application import Application
from match_service.statuses import to_status
from match_service.tickets import check_address

DEFAULT_LISTEN = "127.0.0.1:50051"
SERVICE = service_pb2.DESCRIPTOR.services_by_name["MatchService"]
_GRACE_SECONDS = 0.5
_OPTIONS = (
    # Or a second server would bind the same port without a word, and take half the connections.
    ("grpc.so_reuseport", 0),
    # Clients ping through a long think, to notice a dead connection.
    ("grpc.http2.min_ping_interval_without_data_ms", 5000),
    ("grpc.keepalive_time_ms", 60_000),
)

logger = logging.getLogger(__name__)


@asynccontextmanager
async def serving(application: Application, listen: str) -> AsyncIterator[str]:
    """Serve for as long as the block runs. Gives the address, with the real port if 0 was asked for."""
    host = check_address(listen).rpartition(":")[0]
    server = grpc.aio.server(options=_OPTIONS)
    handlers = {method.name: _Method(application, method).handler() for method in SERVICE.methods}
    server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler(SERVICE.full_name, handlers)])
    status = health.aio.HealthServicer()
    health_pb2_grpc.add_HealthServicer_to_server(status, server)
    reflection.enable_server_reflection([SERVICE.full_name, health.SERVICE_NAME, reflection.SERVICE_NAME], server)
    try:
        port = server.add_insecure_port(listen)
    except RuntimeError:
        raise MatchError(
            Reason.REASON_UNAVAILABLE,
            f"Cannot listen on {listen}: the port is taken, or the address is not this machine's."
            " Choose another with --listen.",
        ) from None
    application.organising.address = f"{host}:{port}"
    await status.set(SERVICE.full_name, health_pb2.HealthCheckResponse.SERVING)
    try:
        async with application.timekeeper.running():
            await server.start()
            yield f"{host}:{port}"
    finally:
        await status.enter_graceful_shutdown()
        await server.stop(_GRACE_SECONDS)


class _Method:
    def __init__(self, application: Application, method: MethodDescriptor) -> None:
        self._application = application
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
        behaviour = self._stream if method.server_streaming else self._reply
        serializer = GetMessageClass(method.output_type).SerializeToString
        shape = shapes[method.client_streaming, method.server_streaming]
        handler: grpc.RpcMethodHandler[Any, Any] = shape(behaviour, response_serializer=serializer)
        return handler

    async def _reply(self, request: Any, context: Any) -> Any:
        try:
            return await (await self._start(request, context))
        except MatchError as error:
            await context.abort(*to_status(error))
        except Exception:
            await self._fail(context)

    async def _stream(self, request: Any, context: Any) -> None:
        try:
            async with aclosing(await self._start(request, context)) as responses:
                async for response in responses:
                    await context.write(response)
        except MatchError as error:
            await context.abort(*to_status(error))
        except (grpc.aio.BaseError, grpc.aio.InternalError):
            logger.debug("A client went away during %s", self._method.name)
        except Exception:
            await self._fail(context)

    async def _start(self, request: Any, context: Any) -> Any:
        header = next((value for key, value in context.invocation_metadata() if key == "authorization"), "")
        caller = await self._application.access.identify(header.strip().rpartition(" ")[2])
        decoded = self._decode_each(request) if self._method.client_streaming else self._decode(request)
        return self._application.call(self._method.name, caller, decoded)

    async def _decode_each(self, requests: AsyncIterator[bytes]) -> AsyncIterator[Any]:
        async for request in requests:
            yield self._decode(request)

    def _decode(self, request: bytes) -> Any:
        try:
            return self._request_type.FromString(request)
        except DecodeError:
            raise bad_request(f"The bytes sent are not a {self._method.input_type.name}.") from None

    async def _fail(self, context: Any) -> None:
        logger.exception("%s failed", self._method.name)
        # gRPC would send the exception's text, which could name a hidden card.
        await context.abort(grpc.StatusCode.INTERNAL, "The server failed. Its log has the cause.")
