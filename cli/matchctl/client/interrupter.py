"""Lets one thread end another's wait for news."""

from collections.abc import Generator
from contextlib import closing
from queue import SimpleQueue
from threading import Event, Thread

from match_api.v1.service_pb2 import PlayResponse

Responses = Generator[PlayResponse, None, None]


class StoppedError(Exception):
    """Raised in the seat's own thread, once another has stopped it."""


class Interrupter:
    """Ends a seat's wait from outside.

    `wake` and `stop` are the only calls that other threads may make on behalf of a seat.
    """

    def __init__(self) -> None:
        # Each item comes with the stream that it is from, or with None if it only wakes.
        self._queue: SimpleQueue[tuple[Event | None, PlayResponse | Exception | None]] = SimpleQueue()
        self._stopped = False

    def wake(self) -> None:
        self._queue.put((None, PlayResponse()))

    def stop(self) -> None:
        self._stopped = True
        self.wake()

    def check(self) -> None:
        if self._stopped:
            raise StoppedError

    def relay(self, responses: Responses) -> Responses:
        """The same responses, and an empty one for each `wake`."""
        self.check()
        dropped = Event()
        Thread(target=self._read, args=(responses, dropped), name="matchctl-stream", daemon=True).start()
        try:
            while True:
                source, item = self._queue.get()
                self.check()
                if source not in (None, dropped):
                    continue
                if item is None:
                    return
                if isinstance(item, Exception):
                    raise item
                yield item
        finally:
            dropped.set()

    def _read(self, responses: Responses, dropped: Event) -> None:
        """Pass a stream's messages on.

        A read cannot be cut short from outside, so a dropped stream ends at its next message or with the client.
        """
        try:
            with closing(responses):
                for response in responses:
                    if dropped.is_set():
                        return
                    self._queue.put((dropped, response))
            self._queue.put((dropped, None))
        except Exception as error:
            self._queue.put((dropped, error))
