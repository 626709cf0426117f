"""Bounds the memory that requests take, since each is read before its caller is known."""

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from match_domain.engine.errors import MatchError, Reason
from match_service.web.messages import connect_error

# A move is far smaller, so play goes on however many large requests there are.
LARGE_BYTES = 16 * 1024
MAX_LARGE_REQUESTS = 64


class LimitedUploads:
    """Lets only so many large requests be under way at once."""

    def __init__(self, calls: ASGIApp) -> None:
        self._calls = calls
        self._large: set[object] = set()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, size = object(), 0

        async def receive_counting() -> Message:
            nonlocal size
            message = await receive()
            size += len(message.get("body", b""))
            if size > LARGE_BYTES and request not in self._large:
                if len(self._large) >= MAX_LARGE_REQUESTS:
                    busy = f"The server takes {MAX_LARGE_REQUESTS} large requests at a time. Wait a moment, and retry."
                    raise connect_error(MatchError(Reason.REASON_TOO_FAST, busy))
                self._large.add(request)
            return message

        try:
            await self._calls(scope, receive_counting, send)
        finally:
            self._large.discard(request)
