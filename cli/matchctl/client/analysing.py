"""Analyses released logs on every core, with only a few in memory at a time."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from itertools import islice
from math import ceil
from typing import Self

from match_api.v1.log_pb2 import Entry
from match_api.v1.service_pb2 import ReadLogResponse
from match_domain.analysis.estimates import Estimate, estimates
from match_domain.analysis.review import Review, review
from match_domain.engine.errors import MatchError, Reason, bad_request
from match_domain.log.audit import audit
from match_domain.log.findings import CLEAN, verdict_word
from match_domain.log.replay import reveal_of
from matchctl.client.errors import FAILS_EVERY_LOG, sentence
from matchctl.client.source import MatchSource
from matchctl.client.workers import finished, in_order, usable_cores, workers

# Each part of a log starts by replaying what came before it, so there are not many.
_PARTS_A_CORE = 12
# In entries. Whoever stops the work waits for the parts that have begun.
_LARGEST_PART = 25
# With fewer logs than this for each core, the cores share each log.
_LOGS_A_CORE = 4
# Fewer quick analyses than this are done before other processes could start.
_WORTH_A_POOL = 16

# It is told how many more entries are done. It may raise, to stop the work.
Progress = Callable[[int], None]


@dataclass(frozen=True)
class Analysis:
    estimates: list[Estimate]
    review: Review


def not_released() -> MatchError:
    return MatchError(
        Reason.REASON_NOT_RELEASED,
        "The log is not released, and an analysis would give its secrets away."
        " A log opens when its match has ended and any hold is lifted.",
    )


def released_log(source: MatchSource, name: str) -> list[Entry]:
    """Never a look, whoever asks."""
    try:
        entries = source.entries_without_look(name)
    except OSError as error:
        raise bad_request(sentence(error)) from None
    except MatchError as error:
        raise not_released() if error.code == Reason.REASON_NOT_RELEASED else error from None
    check_released(entries)
    return entries


def check_released(entries: Sequence[Entry]) -> None:
    if reveal_of(entries) is None:
        raise not_released()


def analyse(entries: Sequence[Entry], *, quick: bool) -> Analysis:
    """On this thread."""
    _check(entries)
    found = list(estimates(entries, luck=not quick, choices=not quick))
    return Analysis(found, review(entries, found))


class Analyser:
    """Workers for so many logs. The results are the same for any number of them."""

    def __init__(self, logs: int, *, quick: bool) -> None:
        self._quick = quick
        self._cores = 1 if quick and logs < _WORTH_A_POOL else usable_cores()
        self._shares_logs = not quick and logs < _LOGS_A_CORE * self._cores
        self._pool = workers(self._cores)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.shutdown(cancel_futures=True)

    def one(self, entries: Sequence[Entry], progress: Progress = lambda _: None) -> Analysis:
        """With a part of the log for each core at a time, so that there is little to wait for when it is stopped."""
        if self._quick:
            return analyse(entries, quick=True)
        _check(entries)
        log, numbers = ReadLogResponse(entries=entries), range(1, len(entries) + 1)
        size = min(ceil(len(entries) / (_PARTS_A_CORE * self._cores)), _LARGEST_PART)
        parts = (numbers[start : start + size] for start in range(0, len(entries), size))
        found: list[Estimate] = []
        running: set[Future[list[Estimate]]] = set()
        while len(found) < len(entries):
            running |= {self._pool.submit(_part, log, part) for part in islice(parts, self._cores - len(running))}
            done, running = wait(running, return_when=FIRST_COMPLETED)
            for future in done:
                found += future.result()
                progress(len(future.result()))
        found.sort(key=lambda estimate: estimate.entry)
        return Analysis(found, review(entries, found))

    def each(
        self, source: MatchSource, names: Iterable[str]
    ) -> Iterator[tuple[str, Sequence[Entry], Analysis | MatchError]]:
        """In the order of the names. A log that is refused does not stop the rest."""
        begun: deque[tuple[str, Sequence[Entry]]] = deque()

        def begin(name: str) -> Future[Analysis | MatchError]:
            entries, future = self._begin(source, name)
            begun.append((name, entries))
            return future

        for found in in_order(map(begin, names), 2 * self._cores):
            yield *begun.popleft(), found

    def _begin(self, source: MatchSource, name: str) -> tuple[Sequence[Entry], Future[Analysis | MatchError]]:
        entries: Sequence[Entry] = ()
        try:
            entries = released_log(source, name)
            if not self._shares_logs:
                return entries, self._pool.submit(_whole, ReadLogResponse(entries=entries), self._quick)
            return entries, finished(self.one(entries))
        except MatchError as error:
            if error.code in FAILS_EVERY_LOG:
                raise
            return entries, finished(error)


def _check(entries: Sequence[Entry]) -> None:
    check_released(entries)
    report = audit(entries)
    if report.HasField("fault"):
        problem = f"The log is faulty at entry {report.fault.entry}, so it is not analysed. An audit will say more."
        raise MatchError(Reason.REASON_FAULTY_LOG, problem)
    if verdict_word(report) != CLEAN:
        problem = "The log cannot be checked to its end, so it is not analysed. An audit will say more."
        raise MatchError(Reason.REASON_INCOMPLETE_LOG, problem)


def _part(log: ReadLogResponse, numbers: range) -> list[Estimate]:
    return list(islice(estimates(list(log.entries), only=numbers), len(numbers)))


def _whole(log: ReadLogResponse, quick: bool) -> Analysis | MatchError:
    try:
        return analyse(list(log.entries), quick=quick)
    except MatchError as error:
        return error
