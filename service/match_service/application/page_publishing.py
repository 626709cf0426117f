"""Sends the console a tournament's published folder as a zip, and tells it how far the work has come."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from itertools import count
from typing import IO, NamedTuple

from match_api.pages.v1.console_pb2 import PublishRequest, PublishResponse
from match_api.v1.log_pb2 import Entry
from match_api.v1.service_pb2 import ReadLogRequest
from match_api.v1.tournament_log_pb2 import TournamentEntry
from match_service.application.application import Application
from match_service.auth.caller import Caller

_REPORT_SECONDS = 0.3
_PART_BYTES = 256 * 1024


class Zipped(NamedTuple):
    # It is at its start, and is gone once it is closed.
    file: IO[bytes]
    verdict: str
    notices: list[str]


# Is given a task's name and size, and gives what to call after each step.
Progress = Callable[[str, int], AbstractContextManager[Callable[[], None]]]
# The command line's publisher, which the service cannot import. It blocks.
Publisher = Callable[[Sequence[TournamentEntry], Callable[[str], Sequence[Entry]], Progress], Zipped]


class _AbandonedError(Exception):
    pass


class _Work:
    """What the publisher's thread and the event loop share."""

    def __init__(self) -> None:
        self.reached = PublishResponse(task="Waiting for another download to be made")
        self.abandoned = False

    @contextmanager
    def progress(self, task: str, size: int) -> Iterator[Callable[[], None]]:
        steps = count()

        def advance() -> None:
            if self.abandoned:
                raise _AbandonedError
            self.reached = PublishResponse(task=task, done=next(steps), total=size)

        advance()
        yield advance


class PagePublishing:
    def __init__(self, application: Application, publisher: Publisher) -> None:
        self._access = application.tournaments.access
        self._archive = application.archive
        self._publisher = publisher
        # One publication takes every core, and room on the disk.
        self._turn = asyncio.Lock()

    async def publish(self, caller: Caller, request: PublishRequest) -> AsyncIterator[PublishResponse]:
        tournament_id = await self._access.whole_id(caller, request.tournament)
        work = _Work()
        making = asyncio.create_task(self._make(caller, tournament_id, work))
        try:
            while not making.done():
                await asyncio.wait([making], timeout=_REPORT_SECONDS)
                yield work.reached
            zipped = making.result()
            while part := await asyncio.to_thread(zipped.file.read, _PART_BYTES):
                yield PublishResponse(zip=part)
            name = f"tournament-{tournament_id}.zip"
            yield PublishResponse(name=name, verdict=zipped.verdict, notices=zipped.notices)
        finally:
            work.abandoned = True
            making.add_done_callback(_discard)

    async def _make(self, caller: Caller, tournament_id: str, work: _Work) -> Zipped:
        loop = asyncio.get_running_loop()
        # It reads one log at a time, and is not to be refused halfway for the organiser's other calls.
        reader = Caller(caller.organiser)

        async def log_of(match_id: str) -> list[Entry]:
            parts = self._archive.read_log(reader, ReadLogRequest(match_id=match_id))
            return [entry async for part in parts for entry in part.entries]

        def read_log(match_id: str) -> list[Entry]:
            return asyncio.run_coroutine_threadsafe(log_of(match_id), loop).result()

        async with self._turn:
            if work.abandoned:
                raise _AbandonedError
            work.reached = PublishResponse(task="Reading the tournament")
            entries = list((await self._access.enter(caller, tournament_id)).signed.entries)
            return await asyncio.to_thread(self._publisher, entries, read_log, work.progress)


def _discard(making: asyncio.Task[Zipped]) -> None:
    if not making.cancelled() and making.exception() is None:
        making.result().file.close()
