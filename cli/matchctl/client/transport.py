"""How a client reaches the service."""

import time
from abc import ABC, abstractmethod
from collections.abc import Generator
from typing import Any

from match_domain.engine.errors import MatchError, Reason

_FIRST_PAUSE, _LONGEST_PAUSE = 0.05, 1.0
# The failures that go away by themselves.
PASSING = (Reason.REASON_UNAVAILABLE, Reason.REASON_TOO_FAST, Reason.REASON_TOO_SLOW)


class Transport(ABC):
    """Calls by RPC name. A streamed request is an iterator. Every failure is a MatchError."""

    # HOST:PORT, or empty for a local store.
    address = ""
    # Whether the service has ever answered. Before that, a failure is more likely a typo than an outage.
    reached = False

    @abstractmethod
    def call(self, method: str, request: Any, credential: str) -> Any: ...

    @abstractmethod
    def stream(self, method: str, request: Any, credential: str) -> Generator[Any, None, None]:
        """Closing the generator ends the call."""

    @abstractmethod
    def close(self) -> None: ...


class Patience:
    """Waits out an outage, for a limited time."""

    def __init__(self, transport: Transport, seconds: float) -> None:
        self._transport = transport
        self._seconds = seconds
        self.renew()

    def renew(self) -> None:
        self._deadline: float | None = None
        self._pause = _FIRST_PAUSE

    def wait_out(self, error: MatchError) -> None:
        """Pause before another try, or raise the error if trying again is no use."""
        if self._deadline is None:
            self._deadline = time.monotonic() + self._seconds
        if error.code not in PASSING or not self._transport.reached:
            raise error
        if time.monotonic() >= self._deadline:
            raise error
        time.sleep(self._pause)
        self._pause = min(2 * self._pause, _LONGEST_PAUSE)
