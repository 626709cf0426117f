"""The service inside this process, on a store that the user can open anyway."""

import asyncio
from collections.abc import AsyncIterator, Coroutine, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from threading import Lock, Thread
from typing import Any

from match_domain.engine.errors import MatchError, Reason
from match_domain.match.rulings import LOCAL_ORGANISER
from match_service.application.application import Application
from match_service.application.encoded import EncodedPlayResponse
from match_service.auth.caller import Caller
from matchctl.client.transport import Transport

# Each seat's stream keeps one thread waiting, and the store needs its own.
_THREADS = 32


class Local(Transport):
    def __init__(self, application: Application, organiser: str = LOCAL_ORGANISER) -> None:
        self._operator = Caller(organiser)
        self.application = application
        self._loop = asyncio.new_event_loop()
        self._loop.set_default_executor(ThreadPoolExecutor(_THREADS))
        self._closing = Lock()
        self._reads: set[asyncio.Task[Any]] = set()
        self._thread = Thread(target=self._loop.run_forever, name="matchctl-local", daemon=True)
        self._thread.start()

    def call(self, method: str, request: Any, credential: str) -> Any:
        response = self.run(self.run(self._start(method, request, credential)))
        # The list of games says nothing of the store, whose first failure is not to be waited out.
        self.reached |= method != "ListGames"
        return response

    def stream(self, method: str, request: Any, credential: str) -> Generator[Any, None, None]:
        responses = self.run(self._start(method, request, credential))
        try:
            while (response := self.run(self._next(responses))) is not None:
                self.reached = True
                yield response.decoded() if isinstance(response, EncodedPlayResponse) else response
        finally:
            if not self.closed and self._thread.is_alive() and not responses.ag_running:
                self.run(_close(responses))

    def run(self, work: Coroutine[Any, Any, Any]) -> Any:
        with self._closing:
            if self.closed:
                work.close()
                raise MatchError(Reason.REASON_UNAVAILABLE, "The store has been closed.")
            future = asyncio.run_coroutine_threadsafe(work, self._loop)
        try:
            return future.result()
        finally:
            future.cancel()

    def close(self) -> None:
        with self._closing:
            self.closed = True
        if self._thread.is_alive():
            asyncio.run_coroutine_threadsafe(self._shut_down(), self._loop).result()
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
            self._loop.close()

    async def _shut_down(self) -> None:
        """End the reads, and close the store. Other threads may still be waiting on streams."""
        for read in self._reads:
            read.cancel()
        await asyncio.gather(*self._reads, return_exceptions=True)
        await self._loop.shutdown_asyncgens()
        await self.application.close()

    async def _next(self, responses: Any) -> Any:
        read = asyncio.current_task()
        assert read is not None
        self._reads.add(read)
        try:
            return await anext(responses, None)
        finally:
            self._reads.discard(read)

    async def _start(self, method: str, request: Any, credential: str) -> Any:
        caller = await self.application.credentials.identify(credential) if credential else self._operator
        return self.application.call(method, caller, _pull(request) if isinstance(request, Iterator) else request)


async def _pull(requests: Iterator[Any]) -> AsyncIterator[Any]:
    while (request := await asyncio.to_thread(next, requests, None)) is not None:
        yield request


async def _close(responses: Any) -> None:
    await responses.aclose()
