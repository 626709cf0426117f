"""How a commit tells the other processes which matches have grown, and how they listen."""

import secrets
import time
from collections.abc import Callable, Collection, Container, Iterator
from contextlib import contextmanager
from threading import Event, Thread
from typing import Any

import psycopg

from match_service.store.postgres_append import TABLE
from match_service.store.postgres_connections import Connections

# A notification holds less than 8,000 bytes.
_LONGEST = 7900
# After so long with nothing for this process, it reads what has come only between rests.
_QUIET_SECONDS = 1
_REST_SECONDS = 0.05


class Notices:
    """A notice is its sender, a colon, and the ids of the matches. A sender alone stands for any match.

    That is all that the first release sends, and it wakes for every notice but its own.
    """

    def __init__(self, connections: Connections) -> None:
        self._connections = connections
        self._sender = secrets.token_hex(8)

    def about(self, match_ids: Collection[str]) -> str:
        notice = f"{self._sender}:{' '.join(match_ids)}"
        return notice if len(notice) <= _LONGEST else self._sender

    @contextmanager
    def listening(self, match_ids: Container[str], wake: Callable[[], object]) -> Iterator[None]:
        stop = Event()
        Thread(target=self._listen, args=(match_ids, wake, stop), name="matchctl-listener", daemon=True).start()
        try:
            yield
        finally:
            stop.set()

    def _listen(self, match_ids: Container[str], wake: Callable[[], object], stop: Event) -> None:
        while not stop.is_set():
            try:
                with self._connections.connect() as connection:
                    connection.execute(f"LISTEN {TABLE}")
                    # Anything may have been written while nobody listened.
                    news, last_news = True, 0.0
                    while not stop.is_set():
                        if news:
                            last_news = time.monotonic()
                            wake()
                        elif time.monotonic() - last_news > _QUIET_SECONDS:
                            # Or each commit of every replica would take the interpreter from this one's moves.
                            stop.wait(_REST_SECONDS)
                        news = any(self._concerns(notice, match_ids) for notice in _heard(connection))
            except psycopg.Error:
                stop.wait(0.5)
            except RuntimeError:
                # The event loop that was to be woken has closed.
                return

    def _concerns(self, notice: str, match_ids: Container[str]) -> bool:
        sender, names_them, grown = notice.partition(":")
        return sender != self._sender and (not names_them or any(one in match_ids for one in grown.split()))


def _heard(connection: psycopg.Connection[Any]) -> list[str]:
    """All the notices that have come, after a short wait if there are none."""
    heard = list(connection.notifies(timeout=0.5, stop_after=1))
    # One read takes only so many.
    more = heard[1:]
    while more:
        heard += (more := list(connection.notifies(timeout=0)))
    return [one.payload for one in heard]
