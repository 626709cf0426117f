"""How a match has spent a round's time, from its entries. Times are in milliseconds."""

from collections import Counter
from collections.abc import Mapping

from match_api.v1.games_pb2 import MatchEnded
from match_api.v1.log_pb2 import Entry
from match_domain.match.clocks import milliseconds
from match_domain.match.envelopes import unwrap
from match_domain.match.state import OpenDecision


class MatchTime:
    """The pauses of a match, and the time that each seat has taken. Pauses and outages count for no seat."""

    def __init__(self) -> None:
        # From when to when, for each that has ended. Those before a rewind are in the match that it replaced.
        self.pauses: list[tuple[int, int]] = []
        self._paused_at: int | None = None
        self._time = 0
        # For each entry, how long the match had run by then.
        self._run: list[int] = []
        self._used: Counter[int] = Counter()

    @property
    def number(self) -> int:
        return len(self._run)

    def take(self, entry: Entry) -> None:
        cause, time = entry.cause, milliseconds(entry.time)
        self._run.append(self._run_by(milliseconds(cause.outage.since) if cause.HasField("outage") else time))
        self._time = time
        if decision := cause.action.decision or cause.timeout.decision:
            self._used[cause.seat] += self._run[-1] - self._run[decision - 1]
        elif cause.HasField("opening"):
            self.pauses, self._paused_at = [], None
        elif cause.ruling.HasField("pause"):
            self._paused_at = time
        elif self._paused_at is not None and _ends_a_pause(entry):
            self.pauses.append((self._paused_at, time))
            self._paused_at = None

    def used(self, decisions: Mapping[int, OpenDecision], now: int) -> Counter[int]:
        """By seat, with the time so far over the open decisions."""
        run, known = self._run_by(now), {seat: one.id for seat, one in decisions.items() if one.id <= self.number}
        return self._used + Counter({seat: run - self._run[opened - 1] for seat, opened in known.items()})

    def _run_by(self, time: int) -> int:
        return self._run[-1] + max(0, time - self._time) * (self._paused_at is None) if self._run else 0


def _ends_a_pause(entry: Entry) -> bool:
    ends_the_match = any(isinstance(unwrap(event.full), MatchEnded) for event in entry.events)
    return ends_the_match or entry.cause.ruling.WhichOneof("kind") in ("resume", "rewind")
