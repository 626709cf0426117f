"""Calls whose work grows with a log, a card set or the store. They take turns, in a lane of their own."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from match_domain.engine.errors import MatchError, Reason
from match_service.auth.caller import Caller
from match_service.auth.credentials import Credentials
from match_service.auth.limits import Limits
from match_service.runtime.lane import Lane

_WHAT = "heavy calls under way, such as audits and reads of whole logs"

T = TypeVar("T")


class HeavyWork:
    def __init__(self, limits: Limits, credentials: Credentials) -> None:
        self._limits = limits
        self._credentials = credentials
        self._lane = Lane("heavy")
        self._calls = 0
        self._calls_of: Counter[str] = Counter()

    def __len__(self) -> int:
        return self._calls

    @contextmanager
    def admitted(self, caller: Caller) -> Iterator[None]:
        """Counts one call, which may then `run` any number of jobs."""
        account, limits = caller.account, self._limits
        # A caller's only call is always let in, so that the others' floods cannot shut it out.
        if account and (own := self._calls_of[account]):
            if own >= limits.heavy_each:
                raise _busy(f"A caller may have {limits.heavy_each:,} {_WHAT}.")
            if self._calls >= limits.heavy:
                raise _busy(f"This server is at its limit of {limits.heavy:,} {_WHAT}.")
        self._calls += 1
        self._calls_of[account] += 1
        try:
            yield
        finally:
            self._calls -= 1
            self._calls_of[account] -= 1
            if not self._calls_of[account]:
                del self._calls_of[account]

    async def run(self, caller: Caller, job: Callable[[], T]) -> T:
        async with self._credentials.until_revoked(caller):
            return await self._lane.run(caller.account, job)

    async def call(self, caller: Caller, job: Callable[[], T]) -> T:
        """A call of one job."""
        with self.admitted(caller):
            return await self.run(caller, job)

    def close(self) -> None:
        self._lane.close()


def _busy(limit: str) -> MatchError:
    return MatchError(Reason.REASON_TOO_FAST, f"{limit} Wait for one of yours to end, and try again.")
