"""Deadlines, as they follow from the times in a log. All times are in milliseconds."""

from collections import Counter
from dataclasses import dataclass, field

from google.protobuf.timestamp_pb2 import Timestamp

TIMEOUTS_TO_FORFEIT = 3


def milliseconds(time: Timestamp) -> int:
    return time.seconds * 1000 + time.nanos // 1_000_000


def timestamp(time: int) -> Timestamp:
    return Timestamp(seconds=time // 1000, nanos=time % 1000 * 1_000_000)


@dataclass
class Clocks:
    # For each decision; 0 if there is no clock.
    limit: int = 0
    deadlines: dict[int, int] = field(default_factory=dict)
    # When each running clock last started, so that an outage is refunded only once.
    running_since: dict[int, int] = field(default_factory=dict)
    paused_at: int | None = None
    # Time that was added while the seat had nothing to decide.
    credit: Counter[int] = field(default_factory=Counter)
    timeouts_in_a_row: Counter[int] = field(default_factory=Counter)

    def deadline(self, seat: int) -> int | None:
        return self.deadlines.get(seat) if self.paused_at is None else None

    def next_deadline(self) -> int | None:
        return min(self.deadlines.values(), default=None) if self.paused_at is None else None

    def start(self, seat: int, now: int) -> None:
        start = now if self.paused_at is None else self.paused_at
        self.deadlines[seat] = start + self.limit + self.credit.pop(seat, 0)
        self.running_since[seat] = now

    def stop(self, seat: int) -> None:
        self.deadlines.pop(seat, None)
        self.running_since.pop(seat, None)

    def add(self, seat: int, time: int) -> None:
        (self.deadlines if seat in self.deadlines else self.credit)[seat] += time

    def resume(self, now: int) -> None:
        for seat in self.deadlines:
            self.deadlines[seat] += now - (self.paused_at or now)
            self.running_since[seat] = now
        self.paused_at = None

    def lost_since(self, since: int, now: int) -> dict[int, int]:
        """The time that each running clock has used in an outage."""
        running = self.running_since if self.paused_at is None else {}
        return {seat: max(0, now - max(since, start)) for seat, start in running.items()}

    def refund_outage(self, since: int, now: int) -> None:
        for seat, lost in self.lost_since(since, now).items():
            self.deadlines[seat] += lost
            self.running_since[seat] = now
