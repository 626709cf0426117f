"""An open database, which the repositories share."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Condition
from typing import Any, cast

from eventsourcing.persistence import IntegrityError, PersistenceError

from match_api.v1.service_pb2 import MatchSummary
from match_domain.engine.errors import bad_request
from match_service.store.errors import ConflictError, StoreError
from match_service.store.events import Events
from match_service.store.index import Index
from match_service.store.records import Record
from match_service.store.sqlite import SqliteEvents, open_sqlite
from match_service.store.tasks import Task

# How long a stop waits for a query before it gives the database up.
CLOSE_SECONDS = 2


def is_url(location: str) -> bool:
    return "://" in location


class Database:
    """A SQLite file or a PostgreSQL database.

    Whatever the driver raises leaves here as a ConflictError or a StoreError.
    """

    def __init__(self, location: str | Path) -> None:
        self.location = str(location)
        self._use = Condition()
        self._calls = 0
        self._closed = False
        self._errors: tuple[type[Exception], ...] = SqliteEvents.errors
        self._is_open = False

    def open(self, prepare: Callable[[], None]) -> None:
        """Connect, and make the tables.

        `prepare` is run once the tables exist, and on PostgreSQL by one process at a time.
        """

        def opened(events: Events) -> None:
            self._events = events
            prepare()

        if not is_url(self.location):
            with self._in_use():
                open_sqlite(Path(self.location), opened)
        elif self.location.startswith(("postgresql://", "postgres://")):
            # Here, so that work on a file does not wait for the driver to load.
            from match_service.store import postgres, postgres_connections

            connections = postgres_connections.Connections(self.location)
            self.location, self._errors = connections.location, postgres.PostgresEvents.errors
            with self._in_use():
                postgres.open_postgres(connections, opened)
        else:
            raise bad_request("A store is the path of a SQLite file, or a URL that starts with postgresql://.")
        self._is_open = True
        self.check_writable = self._events.check_writable
        self.poll_seconds = self._events.poll_seconds
        self.listening = self._events.listening

    def close(self) -> None:
        """Close once every query has ended.

        A cancelled task's query runs on in its thread, and SQLite crashes if it is closed under one.
        """
        with self._use:
            self._closed = True
            if not self._use.wait_for(lambda: not self._calls, CLOSE_SECONDS):
                self.abandon()
                self._use.wait_for(lambda: not self._calls)
        self._events.close()

    def abandon(self) -> None:
        """Fail the queries that wait for the database, and all later ones."""
        self._closed = True
        self._events.interrupt()

    def probe(self) -> None:
        with self._in_use():
            self._events.check(afresh=True)
            self._events.index.position()

    def read(self, stream: str, after: int = 0) -> list[Any]:
        with self._in_use():
            return [cast(Record, record).message for record in self._events.events.get(stream, gt=after)]

    def append(
        self, records: Sequence[Record], summaries: Sequence[MatchSummary] = (), tasks: Sequence[Task] = ()
    ) -> None:
        """Save the records, the projection's rows and the tasks, in one transaction."""
        follows = [None if one.follows is None else one.follows.SerializeToString() for one in records]
        with self._in_use():
            self._events.events.put(records, follows=follows, summaries=summaries, tasks=tasks)

    @contextmanager
    def index(self) -> Iterator[Index]:
        with self._in_use():
            yield self._events.index

    @contextmanager
    def _in_use(self) -> Iterator[None]:
        with self._use:
            if self._closed:
                raise StoreError(self.location, "it has been closed")
            self._calls += 1
        try:
            if self._is_open:
                self._events.check(afresh=False)
            yield
        except IntegrityError as error:
            raise ConflictError from error
        except Exception as error:
            if not isinstance(error, (PersistenceError, OSError, *self._errors)):
                raise
            if self._is_open and not self._closed:
                with suppress(Exception):
                    self._events.recover()
            # Later lines can quote the row that failed.
            cause = str(error).strip().partition("\n")[0].rstrip(".")
            raise StoreError(self.location, cause) from error
        finally:
            with self._use:
                self._calls -= 1
                self._use.notify_all()
