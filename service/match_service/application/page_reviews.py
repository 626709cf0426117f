"""A released match's mistakes and luck, for its replay. One is made at a time, and all who ask for it share it."""

import asyncio
from collections import OrderedDict
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from functools import partial

from match_api.pages.v1.pages_pb2 import GetReviewRequest, GetReviewResponse
from match_domain.engine.errors import MatchError, Reason
from match_service.application.heavy_work import HeavyWork
from match_service.application.playing import Playing
from match_service.auth.caller import Caller
from match_service.pages import jobs
from match_service.runtime.live_match import LiveMatch
from match_service.runtime.worker import Worker

MAX_ENTRIES = 5000
MAX_UNDER_WAY = 32
MAX_KEPT = 256
_REPORT_SECONDS = 0.3


def check_released(live: LiveMatch, viewer: int) -> None:
    if not live.as_known_to(viewer).released:
        message = f"The log of match {live.id} is still secret. It opens once the match is over and any hold is lifted."
        raise MatchError(Reason.REASON_NOT_RELEASED, message)


class _Making:
    def __init__(self, stored: list[bytes], worker: Worker, turn: asyncio.Lock) -> None:
        self.callers = 0
        self.reached = GetReviewResponse(waiting=turn.locked(), total=len(stored))
        self.task = asyncio.create_task(self._make(stored, worker, turn))

    async def _make(self, stored: list[bytes], worker: Worker, turn: asyncio.Lock) -> str:
        async with turn:
            self.reached = GetReviewResponse(total=len(stored))
            if not await worker.run(partial(jobs.begin_review, stored)):
                raise MatchError(Reason.REASON_FAULTY_LOG, "The log does not audit clean, so it is not analysed.")
            while isinstance(reached := await worker.run(jobs.go_on_with_review), int):
                self.reached = GetReviewResponse(done=reached, total=len(stored))
            return reached


class PageReviews:
    def __init__(self, playing: Playing, heavy: HeavyWork, worker: Worker) -> None:
        self._playing = playing
        self._heavy = heavy
        self._worker = worker
        self._turn = asyncio.Lock()
        # Both by the hash of a log's last entry, which stands for all of it.
        self._under_way: dict[bytes, _Making] = {}
        self._kept: OrderedDict[bytes, str] = OrderedDict()

    async def get_review(self, caller: Caller, request: GetReviewRequest) -> AsyncIterator[GetReviewResponse]:
        live, viewer = await self._playing.enter(caller, request.match_id, to_read=True)
        check_released(live, viewer)
        if live.number > MAX_ENTRIES:
            message = f"A server analyses up to {MAX_ENTRIES:,} entries. Save the log, and run matchctl analyse on it."
            raise MatchError(Reason.REASON_OVER_LIMIT, message)
        key = live.hash_of(live.number)
        if (data := self._kept.get(key)) is None:
            with self._heavy.admitted(caller), self._waiting_for(key, live) as making:
                while not making.task.done():
                    yield making.reached
                    await asyncio.wait([making.task], timeout=_REPORT_SECONDS)
                data = self._kept[key] = making.task.result()
        self._kept.move_to_end(key)
        if len(self._kept) > MAX_KEPT:
            self._kept.popitem(last=False)
        yield GetReviewResponse(data=data)

    @contextmanager
    def _waiting_for(self, key: bytes, live: LiveMatch) -> Iterator[_Making]:
        """The work is dropped when its last caller leaves."""
        if key not in self._under_way:
            if len(self._under_way) >= MAX_UNDER_WAY:
                message = f"This server has {MAX_UNDER_WAY} matches to analyse, which is its limit. Ask again soon."
                raise MatchError(Reason.REASON_TOO_FAST, message)
            self._under_way[key] = _Making(live.stored(), self._worker, self._turn)
        making = self._under_way[key]
        making.callers += 1
        try:
            yield making
        finally:
            making.callers -= 1
            if not making.callers:
                making.task.cancel()
                del self._under_way[key]
