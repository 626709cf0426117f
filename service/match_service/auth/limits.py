"""How much one caller, and all together, may ask of a server."""

import time
from collections import Counter, OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

from match_domain.engine.errors import MatchError, Reason
from match_service.auth.caller import Caller

MAX_MESSAGE_BYTES = 4 * 1024 * 1024
_BURST_SECONDS = 2
_ACCOUNTS_REMEMBERED = 100_000
_FAILURES = "failed credentials from "
_SIGN_UPS = "sign-ups from "

T = TypeVar("T")


@dataclass(frozen=True)
class Limits:
    # Requests a second for each token, ticket or link. Spectators are counted by their address.
    rate: int = 2000
    streams_each: int = 256
    streams: int = 20_000
    matches: int = 4096
    # How long a stream's reader may leave a message unread.
    unread_seconds: float = 30
    # Heavy calls that are running or waiting. As many as streams, since old clients do not retry a refused stream.
    heavy_each: int = 256
    heavy: int = 4096
    # How many callers' worth of streams an address may hold with no credential. A hall's spectators share one.
    callers_an_address: int = 1
    tournaments: int = 128
    # How many may sign up at once from one address, which a whole hall may share. After those, one a second.
    sign_ups: int = 512
    # The forks in which players play on against the server's bots at once.
    practice: int = 32


DEFAULT_LIMITS = Limits()
CALLERS_IN_A_HALL = 16


class Limiter:
    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.streams = 0
        self._streams_of: Counter[str] = Counter()
        # For each account, the time up to which its requests so far have used up the rate.
        self._paid_until: OrderedDict[str, float] = OrderedDict()
        self._proven: OrderedDict[str, None] = OrderedDict()

    def charge(self, caller: Caller) -> None:
        if caller.account:
            self._check(caller.account)
            self._pay(caller.account)

    def count_sign_up(self, caller: Caller) -> None:
        if not caller.account:
            return
        account, now = _SIGN_UPS + caller.account, time.monotonic()
        paid_until = max(now, self._paid_until.get(account, 0)) + 1
        if paid_until > now + self.limits.sign_ups:
            raise MatchError(
                Reason.REASON_TOO_FAST,
                f"One address may sign up {self.limits.sign_ups:,} players at once, and then one a second. Try again.",
            )
        _remember(self._paid_until, account, paid_until)

    def admit(self, account: str, origin: str) -> None:
        """Refuse an untried credential from an address where too many have failed.

        Credentials cost nothing to make up, so those that fail share one rate for their address.
        """
        if account not in self._proven:
            self._check(_FAILURES + origin)

    def note_refused(self, account: str, origin: str, *, bad: bool) -> None:
        """Count a refusal against an untried credential's address.

        `bad` if it was the credential itself that was refused.
        """
        if bad:
            self._proven.pop(account, None)
        if account not in self._proven:
            self._pay(_FAILURES + origin)

    def note_proven(self, account: str) -> None:
        _remember(self._proven, account, None)

    def _check(self, account: str) -> None:
        if self._paid_until.get(account, 0) - time.monotonic() >= _BURST_SECONDS:
            message = f"The limit is {self.limits.rate:,} requests a second for each caller. Slow down, and try again."
            raise MatchError(Reason.REASON_TOO_FAST, message)

    def _pay(self, account: str) -> None:
        paid_until = max(time.monotonic(), self._paid_until.get(account, 0))
        _remember(self._paid_until, account, paid_until + 1 / self.limits.rate)

    @contextmanager
    def stream(self, caller: Caller) -> Iterator[None]:
        limits = self.limits
        anonymous = caller == Caller(account=caller.account)
        most = limits.streams_each * (limits.callers_an_address if anonymous else 1)
        if self._streams_of[caller.account] >= most:
            raise MatchError(Reason.REASON_OVER_LIMIT, f"A caller may have {most} streams open. Close one.")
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


def _remember(accounts: OrderedDict[str, T], account: str, value: T) -> None:
    accounts[account] = value
    accounts.move_to_end(account)
    if len(accounts) > _ACCOUNTS_REMEMBERED:
        accounts.popitem(last=False)
