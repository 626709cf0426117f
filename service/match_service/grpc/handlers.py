"""The application's calls as gRPC method handlers."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import aclosing, suppress
from typing import Any

import grpc
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import DecodeError
from google.protobuf.message_factory import GetMessageClass

from match_domain.engine.errors import MatchError, Reason, bad_request
from match_service.application.application import Application
from match_service.application.monitoring import Metrics
from match_service.application.watchdog import watchdog
from match_service.auth.caller import Caller, account_of
from match_service.grpc.statuses import to_status

_TICKET_UNCHECKED = ("ListGames", "GetServerKey")

logger = logging.getLogger(__name__)


class Method:
    def __init__(self, application: Application, metrics: Metrics, method: MethodDescriptor) -> None:
        self._application = application
        self._metrics = metrics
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
        serializer = GetMessageClass(method.output_type).SerializeToString
        shape = shapes[method.client_streaming, method.server_streaming]
        handler: grpc.RpcMethodHandler[Any, Any] = shape(self._serve, response_serializer=serializer)
        return handler

    async def _serve(self, request: Any, context: Any) -> Any:
        caller, reason, place = Caller(), "OK", {"after": 0}
        header = next((value for key, value in context.invocation_metadata() if key == "authorization"), "")
        credential, origin = header.strip().rpartition(" ")[2], context.peer().rpartition(":")[0] or "unknown"
        account, limiter = credential and account_of(credential), self._application.limiter
        try:
            if credential:
                limiter.admit(account, origin)
            caller = await self._application.access.identify(credential, origin)
            if caller.ticket and self._method.name in _TICKET_UNCHECKED:
                caller = Caller(account=origin)
            decoded = self._decode_each(request) if self._method.client_streaming else self._decode(request)
            if self._method.server_streaming:
                return await self._stream(caller, decoded, context, place)
            response = await self._application.call(self._method.name, caller, decoded)
            limiter.note_proven(caller.account)
            return response
        except MatchError as error:
            reason = error.reason
            # A ticket is checked against its match, so one that was refused before that may be made up.
            if credential and not caller.organiser and error.code != Reason.REASON_TOO_FAST:
                limiter.note_refused(account, origin, bad=error.code == Reason.REASON_BAD_CREDENTIAL)
            status = to_status(error, **{"after": str(place["after"])} if error.code == Reason.REASON_TOO_SLOW else {})
        except (asyncio.CancelledError, grpc.aio.BaseError, grpc.aio.InternalError) as error:
            reason = "CANCELLED"
            if isinstance(error, asyncio.CancelledError):
                raise
            return None
        except Exception:
            reason = "INTERNAL"
            logger.exception("%s failed", self._method.name)
            # gRPC would send the exception's text, which could name a hidden card.
            status = (grpc.StatusCode.INTERNAL, "The server failed. Its log has the cause.", ())
        finally:
            self._record(caller, reason)
        # Raised if the caller has gone before it could be told.
        with suppress(grpc.aio.InternalError):
            await context.abort(*status)
        return None

    async def _stream(self, caller: Caller, request: Any, context: Any, place: dict[str, int]) -> None:
        limiter = self._application.limiter
        seconds = limiter.limits.unread_seconds
        if self._method.client_streaming:
            request = await _begun(request, seconds)
        with limiter.stream(caller):
            try:
                responses = self._application.call(self._method.name, caller, request)
                async with aclosing(responses), watchdog(seconds) as writing:
                    async for response in responses:
                        if not place["after"]:
                            limiter.note_proven(caller.account)
                        with writing:
                            await context.write(response)
                        if updates := hasattr(response, "news") and response.news.updates:
                            place["after"] = updates[-1].sight.number
            except TimeoutError:
                resume = f" Resume after entry {place['after']}, or the last that you have." if place["after"] else ""
                message = f"The stream went unread for {seconds:g} seconds, and was dropped.{resume}"
                raise MatchError(Reason.REASON_TOO_SLOW, message) from None

    async def _decode_each(self, requests: AsyncIterator[bytes]) -> AsyncIterator[Any]:
        async for request in requests:
            yield self._decode(request)

    def _decode(self, request: bytes | None) -> Any:
        try:
            return self._request_type.FromString(request or b"")
        except DecodeError:
            raise bad_request(f"The bytes sent are not a {self._method.input_type.name}.") from None

    def _record(self, caller: Caller, reason: str) -> None:
        self._metrics.calls.labels(self._method.name, reason).inc()
        # A flood that is being refused must not fill the disk instead.
        routine = reason in ("TOO_FAST", "CANCELLED") or (reason == "OK" and not caller.organiser)
        fields: dict[str, object] = {"method": self._method.name, "reason": reason}
        if caller.organiser:
            fields["organiser"] = caller.organiser
        elif caller.ticket:
            fields |= {"match": caller.ticket.match_id, "seat": caller.ticket.seat}
        logger.log(logging.DEBUG if routine else logging.INFO, "call", extra={"fields": fields})


async def _begun(requests: AsyncIterator[Any], seconds: float) -> AsyncIterator[Any]:
    """The same requests, once the first has come. Until then the ticket is unchecked, and holds no place."""
    try:
        async with asyncio.timeout(seconds):
            first = await anext(requests, None)
    except TimeoutError:
        raise bad_request(f"The stream's first message did not come within {seconds:g} seconds.") from None

    async def again() -> AsyncIterator[Any]:
        if first is not None:
            yield first
            async for request in requests:
                yield request

    return again()
