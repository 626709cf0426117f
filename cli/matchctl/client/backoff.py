"""Paces the tries to reach a server that has stopped answering."""

import time

from match_domain.engine.errors import MatchError, Reason
from matchctl.client.transport import Transport, closed_error

_FIRST_PAUSE, _LONGEST_PAUSE = 0.05, 1.0
# The failures that go away by themselves.
TRANSIENT = (Reason.REASON_UNAVAILABLE, Reason.REASON_TOO_FAST, Reason.REASON_TOO_SLOW)


class Backoff:
    """Waits out an outage, for a limited time."""

    def __init__(self, transport: Transport, seconds: float) -> None:
        self._transport = transport
        self._seconds = seconds
        self.reset()

    def reset(self) -> None:
        self._deadline: float | None = None
        self._pause = _FIRST_PAUSE

    def wait_out(self, error: MatchError) -> None:
        """Pause before another try, or raise the error if trying again is no use."""
        if self._transport.closed:
            raise closed_error() from None
        if self._deadline is None:
            self._deadline = time.monotonic() + self._seconds
        if error.code not in TRANSIENT or not self._transport.reached:
            raise error
        if time.monotonic() >= self._deadline:
            raise error
        time.sleep(self._pause)
        self._pause = min(2 * self._pause, _LONGEST_PAUSE)
