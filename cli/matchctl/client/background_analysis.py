"""Analyses a log beside a screen, which must go on answering keys."""

import sys
from collections.abc import Callable, Sequence
from contextlib import redirect_stderr
from threading import Event, Thread
from typing import Self

from match_api.v1.log_pb2 import Entry
from match_domain.analysis.review import Review
from matchctl.client.analysing import Analyser, analyse, check_released
from matchctl.client.interrupter import StoppedError


class BackgroundAnalysis:
    """First the quick analysis, and then the full one. Nothing runs before `start`, or after the `with` block."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self.review: Review | None = None
        self.failure: Exception | None = None
        self._entries, self._done = entries, 0
        self._stopping = Event()
        self._thread: Thread | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        if self._thread is not None:
            self._thread.join()

    @property
    def share_done(self) -> float:
        return self._done / len(self._entries)

    def start(self, on_news: Callable[[], object]) -> None:
        """Raises MatchError unless the log is released. `on_news` is called from another thread."""
        check_released(self._entries)
        if self._thread is None:
            # A pool hands standard error on to a process, and a screen has put something that is no file in its place.
            with redirect_stderr(sys.__stderr__):
                analyser = Analyser(1, quick=False)
            self._thread = Thread(target=self._run, args=(analyser, on_news), name="matchctl-analysis", daemon=True)
            self._thread.start()

    def _run(self, analyser: Analyser, on_news: Callable[[], object]) -> None:
        def progress(entries: int) -> None:
            if self._stopping.is_set():
                raise StoppedError
            self._done += entries
            on_news()

        try:
            with analyser:
                self.review = analyse(self._entries, quick=True).review
                progress(0)
                self.review = analyser.one(self._entries, progress).review
        except Exception as error:
            self.failure = error
        if not self._stopping.is_set():
            on_news()
