"""Runs seats on threads of their own, since a seat blocks and a screen must not."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Self

from google.protobuf.message import Message

from match_api.v1.log_pb2 import Update
from match_api.v1.service_pb2 import Decision
from match_domain.analysis.bots import Bot
from match_domain.engine.errors import MatchError
from match_domain.match.clocks import milliseconds
from match_service.runtime.heartbeat import now
from matchctl.client.interrupter import Interrupter, StoppedError
from matchctl.client.seat_client import SeatClient, SeatOptions

# A thread that is in a call to a frozen server ends only when the client is closed.
_SECONDS_TO_STOP = 2
_LAPSED = "The match had moved on, so that was not played."

Join = Callable[[SeatOptions], SeatClient]


@dataclass(frozen=True)
class SeatStatus:
    """How things stand for the person's seat."""

    match_id: str
    updates: Sequence[Update]
    decision: Decision | None
    connected: bool
    # How many of the person's requests are done, and why the last one failed, if it did.
    requests_done: int
    refusal: str
    # How far the server's clock is ahead of this machine's, in milliseconds.
    skew: int


class BotThreads:
    """The seats of bots. Only this class touches them until it is closed."""

    def __init__(self) -> None:
        self._seats: list[tuple[Interrupter, Callable[[], object]]] = []
        self._threads: list[Thread] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for interrupter, _work in self._seats:
            interrupter.stop()
        for thread in self._threads:
            thread.join(_SECONDS_TO_STOP)

    def add_bot(self, join: Join, bot: Bot) -> None:
        """It takes its seat now, and plays once the threads are started."""
        interrupter = Interrupter()
        self._seats.append((interrupter, partial(join(SeatOptions(math.inf, interrupter=interrupter)).play, bot)))

    def play_until_failure(self) -> Exception:
        failures: SimpleQueue[Exception] = SimpleQueue()
        self._start_threads(failures.put)
        while True:
            # On Windows, Ctrl-C does not end a wait that has no limit.
            with suppress(Empty):
                return failures.get(timeout=0.5)

    def _start_threads(self, on_failure: Callable[[Exception], object]) -> None:
        for _, work in self._seats:
            thread = Thread(target=_run, args=(work, on_failure), name="matchctl-seat", daemon=True)
            thread.start()
            self._threads.append(thread)


class SeatThreads(BotThreads):
    """A person's seat, beside those of any bots against it."""

    def __init__(self, join: Join, receipts: Path) -> None:
        super().__init__()
        self._interrupter = Interrupter()
        self._seats.append((self._interrupter, self._serve))
        self._requests: SimpleQueue[Callable[[], str]] = SimpleQueue()
        self._done, self._refusal = 0, ""
        self._skew: int | None = None
        self._last: tuple[object, ...] = ()
        self._on_status: Callable[[SeatStatus], object] | None = None
        # A person can quit, so the seat never gives up on the server.
        self.seat = join(
            SeatOptions(math.inf, receipts=receipts, on_outage=self._tell_outage, interrupter=self._interrupter)
        )

    def start(self, on_status: Callable[[SeatStatus], object], on_failure: Callable[[Exception], object]) -> None:
        """Start the seats. Both callbacks are called from other threads."""
        self._on_status = on_status
        self._start_threads(on_failure)

    def act(self, status: SeatStatus, action: Message, text: str) -> None:
        """Answer the decision in `status`, and no later one."""

        def request() -> str:
            seat = self.seat
            assert status.decision is not None
            still_open = (seat.match_id, seat.connection.decision.id) == (status.match_id, status.decision.id)
            return "" if still_open and seat.is_asked and seat.act(action, text) else _LAPSED

        self._send(request)

    def resign(self) -> None:
        def request() -> str:
            self.seat.resign()
            return ""

        self._send(request)

    def _send(self, request: Callable[[], str]) -> None:
        self._requests.put(request)
        self._interrupter.wake()

    def _serve(self) -> None:
        seat = self.seat
        while True:
            live, known = seat.connection.up_to_date, seat.match.number
            if live:
                self._tell(connected=True)
            if seat.finished:
                return
            if self._requests.empty():
                seat.listen()
            else:
                self._do(self._requests.get())
            if live and seat.connection.up_to_date and seat.match.number > known:
                # Each entry is a little old when it arrives, so the largest difference is the truest.
                skew = milliseconds(seat.match.time) - now()
                self._skew = skew if self._skew is None else max(self._skew, skew)

    def _do(self, request: Callable[[], str]) -> None:
        try:
            self._refusal = request()
        except MatchError as error:
            self._refusal = f"Refused: {error}"
        self._done += 1

    def _tell_outage(self) -> None:
        if self._on_status is not None:
            self._tell(connected=False)

    def _tell(self, *, connected: bool) -> None:
        seat, connection = self.seat, self.seat.connection
        # A rewind's connection has no match until its first message.
        decision = connection.decision if connection.verified.updates and seat.is_asked else None
        state = (seat.match_id, len(connection.verified.updates), decision and decision.id, connected, self._done)
        if state != self._last and self._on_status is not None:
            self._last = state
            skew = self._skew or 0
            self._on_status(
                SeatStatus(seat.match_id, seat.updates, decision, connected, self._done, self._refusal, skew)
            )


def _run(work: Callable[[], object], on_failure: Callable[[Exception], object]) -> None:
    try:
        with suppress(StoppedError):
            work()
    except Exception as error:
        on_failure(error)
