"""How much one caller, and all together, may ask of a server."""

import time
from collections import Counter, OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from match_domain.match.errors import MatchError, Reason
from match_service.access import Caller
from match_service.store import StoreError

MAX_MESSAGE_BYTES = 4 * 1024 * 1024
_BURST_SECONDS = 2
_ACCOUNTS_REMEMBERED = 100_000


@dataclass(frozen=True)
class Limits:
    # Requests a second for each token or ticket. Spectators are counted by their address.
    rate: int = 2000
    streams_each: int = 256
    streams: int = 20_000
    matches: int = 4096
    # How long a stream's reader may leave a message unread.
    unread_seconds: float = 30


DEFAULT_LIMITS = Limits()


def for_callers(error: MatchError) -> str:
    return "The server's store cannot be used just now. Try again." if isinstance(error, StoreError) else error.message


class Limiter:
    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.streams = 0
        self._streams_of: Counter[str] = Counter()
        # For each account, the time up to which its requests so far have used up the rate.
        self._paid_until: OrderedDict[str, float] = OrderedDict()

    def charge(self, caller: Caller) -> None:
        if not caller.account:
            return
        now = time.monotonic()
        paid_until = max(now, self._paid_until.get(caller.account, now))
        if paid_until - now >= _BURST_SECONDS:
            message = f"The limit is {self.limits.rate:,} requests a second for each caller. Slow down, and try again."
            raise MatchError(Reason.REASON_TOO_FAST, message)
        self._paid_until[caller.account] = paid_until + 1 / self.limits.rate
        self._paid_until.move_to_end(caller.account)
        if len(self._paid_until) > _ACCOUNTS_REMEMBERED:
            self._paid_until.popitem(last=False)

    @contextmanager
    def stream(self, caller: Caller) -> Iterator[None]:
        limits = self.limits
        if self._streams_of[caller.account] >= limits.streams_each:
            raise MatchError(
                Reason.REASON_OVER_LIMIT, f"A caller may have {limits.streams_each} streams open. Close one."
            )
        if self.streams >= limits.streams:
            raise MatchError(Reason.REASON_OVER_LIMIT, f"This server is at its limit of {limits.streams:,} streams.")
        self.streams += 1
        self._streams_of[caller.account] += 1
        try:
            yield
        finally:
            self.streams -= 1
            self._streams_of[caller.account] -= 1
            if not self._streams_of[caller.account]:
                del self._streams_of[caller.account]
