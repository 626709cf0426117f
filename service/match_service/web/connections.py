"""Bounds on an HTTP connection, which uvicorn leaves out: on its time, on its silence, and on how many there are."""

import asyncio
import socket
import sys
from contextlib import suppress
from functools import partial
from typing import Any

import h11
from uvicorn.protocols.http.h11_impl import H11Protocol

from match_service.auth.limits import Limits

# A request earns a second more for each so many bytes, so that a large one gets through a slow network.
SLOWEST_BYTES_A_SECOND = 10_000
# As long as gRPC waits for a client that has gone silent.
SILENT_SECONDS = 40
# For calls and files, beyond one connection for each stream.
SPARE_CONNECTIONS = 4096
# For the store, the keys and gRPC's callers.
_SHARE_OF_FILES_KEPT = 0.25


class BoundedConnection(H11Protocol):
    """Is cut if its client takes too long to send a request, or to read an answer."""

    def __init__(self, *arguments: Any, seconds: float, most: int, **named: Any) -> None:
        super().__init__(*arguments, **named)
        self._seconds = seconds
        self._most = most
        self._request_due = 0.0
        self._reading: asyncio.TimerHandle | None = None
        self._writing: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        if len(self.connections) > self._most:
            transport.abort()
            return
        set_option = partial(transport.get_extra_info("socket").setsockopt, socket.IPPROTO_TCP)
        # Raised if the client has gone already.
        with suppress(OSError):
            # An answer's body is written after its headers, and must not wait for them to be acknowledged.
            set_option(socket.TCP_NODELAY, 1)
            # Without this, the system's own limit on unacknowledged data applies, which is some minutes.
            if hasattr(socket, "TCP_USER_TIMEOUT"):
                set_option(socket.TCP_USER_TIMEOUT, SILENT_SECONDS * 1000)
        self._expect_request()

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        _cancel(self._reading)
        _cancel(self._writing)

    def data_received(self, data: bytes) -> None:
        earned = len(data) / SLOWEST_BYTES_A_SECOND
        self._request_due = min(self._request_due + earned, self.loop.time() + self._seconds)
        super().data_received(data)

    def on_response_complete(self) -> None:
        self._expect_request()
        super().on_response_complete()

    def pause_writing(self) -> None:
        super().pause_writing()
        # Later than the stream's own limit, so that a client that is only slow is told where to resume.
        self._writing = self.loop.call_later(2 * self._seconds, self.transport.abort)

    def resume_writing(self) -> None:
        super().resume_writing()
        _cancel(self._writing)

    def _expect_request(self) -> None:
        _cancel(self._reading)
        self._request_due = self.loop.time() + self._seconds
        self._reading = self.loop.call_later(self._seconds, self._check_request)

    def _check_request(self) -> None:
        if self.conn.their_state not in (h11.IDLE, h11.SEND_BODY):
            return
        if self.flow.read_paused:
            # It is the server that is behind.
            self._request_due = self.loop.time() + self._seconds
        left = self._request_due - self.loop.time()
        if left > 0:
            self._reading = self.loop.call_later(left, self._check_request)
        else:
            self.transport.close()


def make_room_for_connections(limits: Limits) -> int:
    """How many connections to take. Raises the process's limit on open files, which often starts at 1,024 or less."""
    wanted = limits.streams + SPARE_CONNECTIONS
    if sys.platform == "win32":
        return wanted
    import resource

    files, ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)
    needed = round(wanted / (1 - _SHARE_OF_FILES_KEPT))
    if files == resource.RLIM_INFINITY or files >= needed:
        return wanted
    with suppress(OSError, ValueError):
        raised = needed if ceiling == resource.RLIM_INFINITY else min(needed, ceiling)
        resource.setrlimit(resource.RLIMIT_NOFILE, (raised, ceiling))
        files = raised
    return round(files * (1 - _SHARE_OF_FILES_KEPT))


def _cancel(timer: asyncio.TimerHandle | None) -> None:
    if timer is not None:
        timer.cancel()
