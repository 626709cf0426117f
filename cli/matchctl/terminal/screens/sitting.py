"""Seats on threads of their own, since a seat blocks and a screen must not."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from typing import Self

from google.protobuf.message import Message

from match_api.v1.log_pb2 import Update
from match_api.v1.service_pb2 import Decision
from match_domain.engine.errors import MatchError
from match_domain.match.clocks import milliseconds
from match_service.runtime.heartbeat import now
from matchctl.client.doorbell import Doorbell, HungUpError
from matchctl.client.seat import Habits, Seat

# A thread that is in a call to a frozen server ends only when the client is closed.
_SECONDS_TO_STOP = 2
_LAPSED = "The match had moved on, so that was not played."


@dataclass(frozen=True)
class News:
    """How things stand for the person's seat."""

    match_id: str
    updates: Sequence[Update]
    decision: Decision | None
    connected: bool
    # How many errands are done, and why the last one failed, if it did.
    errands: int
    refusal: str
    # How far the server's clock is ahead of this machine's, in milliseconds.
    skew: int


class Sitting:
    """A person's seat, and those of any bots against it. Only this class touches them until it is closed."""

    def __init__(self, join: Callable[[Habits], Seat], receipts: Path) -> None:
        self._doorbell = Doorbell()
        self._doorbells = [self._doorbell]
        self._threads: list[Thread] = []
        self._work: list[Callable[[], object]] = [self._serve]
        self._errands: SimpleQueue[Callable[[], str]] = SimpleQueue()
        self._done, self._refusal = 0, ""
        self._skew: int | None = None
        self._last: tuple[object, ...] = ()
        self._on_news: Callable[[News], object] | None = None
        # A person can quit, so the seat never gives up on the server.
        self.seat = join(Habits(math.inf, receipts=receipts, on_outage=self._tell_outage, doorbell=self._doorbell))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for doorbell in self._doorbells:
            doorbell.hang_up()
        for thread in self._threads:
            thread.join(_SECONDS_TO_STOP)

    def add_bot(self, join: Callable[[Habits], Seat], bot: str) -> None:
        self._doorbells.append(Doorbell())
        self._work.append(partial(join(Habits(math.inf, doorbell=self._doorbells[-1])).play, bot))

    def start(self, on_news: Callable[[News], object], on_failure: Callable[[Exception], object]) -> None:
        """Both are called from other threads."""
        self._on_news = on_news
        for work in self._work:
            self._threads.append(Thread(target=_run, args=(work, on_failure), name="matchctl-seat", daemon=True))
            self._threads[-1].start()

    def act(self, news: News, action: Message, text: str) -> None:
        """Answer the decision in `news`, and no later one."""

        def errand() -> str:
            seat = self.seat
            assert news.decision is not None
            still_open = (seat.match_id, seat._connection.decision.id) == (news.match_id, news.decision.id)
            return "" if still_open and seat._is_asked() and seat.act(action, text) else _LAPSED

        self._send(errand)

    def resign(self) -> None:
        def errand() -> str:
            self.seat.resign()
            return ""

        self._send(errand)

    def _send(self, errand: Callable[[], str]) -> None:
        self._errands.put(errand)
        self._doorbell.ring()

    def _serve(self) -> None:
        seat = self.seat
        while True:
            live, known = seat._connection.up_to_date, seat._match.number
            if live:
                self._tell(connected=True)
            if seat._finished:
                return
            if self._errands.empty():
                seat._listen()
            else:
                self._do(self._errands.get())
            if live and seat._connection.up_to_date and seat._match.number > known:
                # Each entry is a little old when it arrives, so the largest difference is the truest.
                skew = milliseconds(seat._match.time) - now()
                self._skew = skew if self._skew is None else max(self._skew, skew)

    def _do(self, errand: Callable[[], str]) -> None:
        try:
            self._refusal = errand()
        except MatchError as error:
            self._refusal = f"Refused: {error}"
        self._done += 1

    def _tell_outage(self) -> None:
        if self._on_news is not None:
            self._tell(connected=False)

    def _tell(self, *, connected: bool) -> None:
        seat, connection = self.seat, self.seat._connection
        # A rewind's connection has no match until its first message.
        decision = connection.decision if connection.witness.updates and seat._is_asked() else None
        state = (seat.match_id, len(connection.witness.updates), decision and decision.id, connected, self._done)
        if state != self._last and self._on_news is not None:
            self._last = state
            skew = self._skew or 0
            self._on_news(News(seat.match_id, seat.updates, decision, connected, self._done, self._refusal, skew))


def _run(work: Callable[[], object], on_failure: Callable[[Exception], object]) -> None:
    try:
        with suppress(HungUpError):
            work()
    except Exception as error:
        on_failure(error)
