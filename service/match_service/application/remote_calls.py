"""What every call from outside the process goes through, whatever carried it: admission, limits and the record."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import aclosing, nullcontext
from typing import Any, NamedTuple

from google.protobuf.descriptor import MethodDescriptor

from match_api.v1.tournament_pb2 import WatchTournamentResponse
from match_domain.engine.errors import MatchError, Reason, bad_request
from match_service.application.application import Application
from match_service.application.encoded import EncodedPlayResponse
from match_service.application.monitoring import Metrics
from match_service.application.watchdog import watchdog
from match_service.auth.caller import Caller, account_of

logger = logging.getLogger(__name__)


class RemoteCall(NamedTuple):
    method: MethodDescriptor
    credential: str
    # The caller's address, without its port.
    origin: str
    # Gives the request, or an async iterator of them. Nothing is decoded for a caller who is turned away.
    request: Callable[[], Any]
    # Sends one message of a streamed response.
    send: Callable[[Any], Awaitable[object]]


def credential_in(authorization: str) -> str:
    """The credential in a header such as "Bearer X"."""
    return authorization.strip().rpartition(" ")[2]


class UnreadStreamError(MatchError):
    """A stream was dropped. `after` is the last entry that it was sent."""

    def __init__(self, seconds: float, after: int) -> None:
        resume = f" Resume after entry {after}, or the last that you have." if after else ""
        message = f"The stream went unread for {seconds:g} seconds, and was dropped.{resume}"
        super().__init__(Reason.REASON_TOO_SLOW, message)
        self.after = after


class ServerFailedError(Exception):
    """Stands in for an unexpected exception, whose own text could name a hidden card."""

    def __init__(self) -> None:
        super().__init__("The server failed. Its log has the cause.")


class RemoteCalls:
    def __init__(self, application: Application, metrics: Metrics, caller_gone: tuple[type[Exception], ...]) -> None:
        """`caller_gone` is what the transport raises on reading from, or sending to, a caller who has left."""
        self._application = application
        self._limiter = application.limiter
        self._metrics = metrics
        self._caller_gone = caller_gone

    async def serve(self, call: RemoteCall) -> Any:
        """The response, or None for a stream or a caller who has left. Raises MatchError or ServerFailedError."""
        method, credential, origin = call.method.name, call.credential, call.origin
        caller, reason = Caller(), "OK"
        account, limiter = credential and account_of(credential), self._limiter
        try:
            if credential:
                limiter.admit(account, origin)
            caller = await self._application.credentials.identify(credential, origin)
            caller = self._application.counted_as(method, caller, origin)
            # A unary call is left to finish, so that its caller learns whether it took effect.
            is_stream = call.method.client_streaming or call.method.server_streaming
            async with self._application.credentials.until_revoked(caller) if is_stream else nullcontext():
                if call.method.server_streaming:
                    return await self._stream(call, caller)
                response = await self._application.call(method, caller, call.request())
            limiter.note_proven(caller.account)
            return response
        except MatchError as error:
            reason = error.reason
            # A ticket or link is checked by the use case, so one that was refused before that may be made up.
            if credential and not caller.organiser and error.code != Reason.REASON_TOO_FAST:
                limiter.note_refused(account, origin, bad=error.code == Reason.REASON_BAD_CREDENTIAL)
            raise
        except asyncio.CancelledError:
            reason = "CANCELLED"
            raise
        except self._caller_gone:
            reason = "CANCELLED"
            return None
        except Exception:
            reason = "INTERNAL"
            logger.exception("%s failed", method)
            raise ServerFailedError from None
        finally:
            self._record(method, caller, reason)

    async def _stream(self, call: RemoteCall, caller: Caller) -> None:
        limiter, request, after = self._limiter, call.request(), 0
        seconds = limiter.limits.unread_seconds
        if call.method.client_streaming:
            request = await _begun(request, seconds)
        with limiter.stream(caller):
            try:
                responses = self._application.call(call.method.name, caller, request)
                async with aclosing(responses), watchdog(seconds) as sending:
                    async for response in responses:
                        if not after:
                            limiter.note_proven(caller.account)
                        with sending:
                            await call.send(response)
                        if isinstance(response, EncodedPlayResponse):
                            after = response.reached
                        elif updates := hasattr(response, "news") and response.news.updates:
                            after = updates[-1].sight.number
                        elif isinstance(response, WatchTournamentResponse) and response.entries:
                            after = response.entries[-1].number
            except TimeoutError:
                raise UnreadStreamError(seconds, after) from None

    def _record(self, method: str, caller: Caller, reason: str) -> None:
        self._metrics.calls.labels(method, reason).inc()
        # A flood that is being refused must not fill the disk instead.
        routine = reason in ("TOO_FAST", "CANCELLED") or (reason == "OK" and not caller.organiser)
        fields: dict[str, object] = {"method": method, "reason": reason}
        if caller.organiser:
            fields["organiser"] = caller.organiser
        elif caller.ticket:
            fields |= {"match": caller.ticket.match_id, "seat": caller.ticket.seat}
        elif caller.link:
            fields |= {"tournament": caller.link.tournament_id, "player": caller.link.player}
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
