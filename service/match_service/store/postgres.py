"""The store in PostgreSQL, shared by any number of servers."""

import logging
import secrets
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from threading import Event, Thread
from typing import Any, cast

import psycopg
from eventsourcing.persistence import StoredEvent
from eventsourcing.postgres import PostgresApplicationRecorder, PostgresDatastore, PostgresFactory
from psycopg.rows import tuple_row

from match_service.store.events import Events
from match_service.store.index import ENDING_BYTES, HEARTBEAT_TABLE, Execute, Index, Place, marks
from match_service.store.postgres_connections import Connections
from match_service.store.tasks import add_tasks

_TABLE = "matchctl_events"
# Held while the tables are made, so that replicas can start together.
_SETUP_LOCK = int.from_bytes(b"matchctl", "big")
_SETTINGS = {
    "PERSISTENCE_MODULE": "eventsourcing.postgres",
    # The library insists on these four. Its pool is replaced before any connection is made.
    **dict.fromkeys(("POSTGRES_DBNAME", "POSTGRES_HOST", "POSTGRES_USER", "POSTGRES_PASSWORD"), ""),
}

# A row that does not follow what is stored gets no stream, which the table refuses. So no reply is waited for before
# the commit. It gets no state either, as PostgreSQL would quote that in its log.
_INSERT = f"""
    INSERT INTO {_TABLE} (originator_id, originator_version, topic, state)
    SELECT CASE WHEN fits THEN stream END, version, kind, CASE WHEN fits THEN content END
    FROM (
        SELECT *, follows IS NULL OR follows = (
            SELECT state FROM {_TABLE} WHERE originator_id = stream AND originator_version = version - 1
        ) AS fits
        FROM unnest(%b::text[], %b::bigint[], %b::text[], %b::bytea[], %b::bytea[])
            AS offered (stream, version, kind, content, follows)
        OFFSET 0
    ) AS checked
"""

# The pool would warn of each dead connection, and the store reports an outage once.
logging.getLogger("psycopg").setLevel(logging.ERROR)


class _Recorder(PostgresApplicationRecorder, Index):
    """The table of events.

    Reads and writes are tried once, where the library tries ten times. A client retries by command id.
    """

    position_column, serial_type, bytes_type, bytewise = "notification_id", "BIGSERIAL", "BYTEA", '"C"'

    def __init__(self, datastore: PostgresDatastore, codec: str) -> None:
        # The library would look up a type that is not used here, and does not quote the schema's name to do so.
        datastore.register_type_adapters = lambda: None  # type: ignore[method-assign]
        super().__init__(datastore, events_table_name=_TABLE)
        self.codec = codec
        self.sender = secrets.token_hex(8)

    def select_events(self, originator_id: Any, *, gt: int | None = None, **_: Any) -> list[StoredEvent]:
        rows = self.query(
            f"SELECT originator_version, topic, state FROM {_TABLE}"
            " WHERE originator_id = ? AND originator_version > ? ORDER BY 1",
            originator_id,
            gt or 0,
        )
        return [StoredEvent(originator_id, *row) for row in rows]

    def insert_events(self, stored_events: Sequence[StoredEvent], **kwargs: Any) -> None:
        rows = ((one.originator_id, one.originator_version, one.topic, one.state) for one in stored_events)
        columns = [*map(list, zip(*rows, strict=True)), kwargs["follows"]]
        with self.datastore.get_connection() as connection, connection.pipeline(), connection.transaction():
            # One writer at a time, so that positions are in the order of the commits.
            connection.execute(f"LOCK TABLE {_TABLE} IN EXCLUSIVE MODE", prepare=True)
            self._notify_channel(connection.cursor())
            connection.execute(_INSERT, columns, prepare=True)
            self.index(_executor(connection), kwargs["summaries"])
            add_tasks(_executor(connection), kwargs["tasks"])

    def places_from(self, position: int) -> list[Place]:
        ending = f"substring(state FROM length(state) - {ENDING_BYTES - 1})"
        columns = f"notification_id, originator_id, originator_version, {ending}"
        statement = f"SELECT {columns} FROM {_TABLE} WHERE notification_id >= ? ORDER BY 1"
        return [Place(*row) for row in self.query(statement, position)]

    def _notify_channel(self, curs: psycopg.Cursor[Any]) -> None:
        # An acknowledged move must be on disk, whatever the database's default.
        curs.execute(
            "SELECT pg_notify(%s, %s), CASE WHEN current_setting('synchronous_commit') = 'off'"
            " THEN set_config('synchronous_commit', 'on', true) END",
            (self.channel_name, self.sender),
            prepare=True,
        )

    def query(self, statement: str, *values: object) -> list[Any]:
        with self.datastore.get_connection() as connection:
            return connection.cursor(row_factory=tuple_row).execute(statement.replace("?", "%s"), values).fetchall()

    @contextmanager
    def writing(self) -> Iterator[Execute]:
        with self.datastore.get_connection() as connection, connection.transaction():
            yield _executor(connection)

    def has_tables(self, *names: str) -> bool:
        return all(self.query(f"SELECT {marks(names, 'to_regclass(?)')}", *names)[0])


def _executor(connection: psycopg.Connection[Any]) -> Execute:
    return lambda statement, values: connection.execute(statement.replace("?", "%s"), values)


class PostgresEvents(Events):
    errors = (psycopg.Error,)
    # Only for a notification that was lost with its connection.
    poll_seconds = 1.0

    def __init__(self, connections: Connections, schema: str, codec: str) -> None:
        self._connections, self._schema, self._codec = connections, schema, codec
        super().__init__(_SETTINGS)

    def construct_recorder(self) -> _Recorder:
        datastore = cast(PostgresFactory, self.factory).datastore
        datastore.schema = self._schema
        datastore.pool = self._pool = self._connections.open_pool()
        self.index = self._recorder = _Recorder(datastore, self._codec)
        # Creating the library's index takes a lock that would stall the servers that are running.
        if not self._recorder.query("SELECT to_regclass('match_heartbeat')")[0][0]:
            self._recorder.create_table()
            with self._recorder.writing() as execute:
                execute(HEARTBEAT_TABLE, ())
        return self._recorder

    def recover(self) -> None:
        """Replace dead connections.

        After a restart every pooled connection is dead, and each would fail a request of its own.
        """
        self._pool.check()

    def interrupt(self) -> None:
        self._close_pool()
        self._connections.cut()

    def close(self) -> None:
        self._close_pool()
        super().close()

    def _close_pool(self) -> None:
        # Its threads may be connecting to a database that does not answer. They do not keep the process alive.
        self._pool.close(timeout=0.1)

    @contextmanager
    def listening(self, wake: Callable[[], object]) -> Iterator[None]:
        stop = Event()
        Thread(target=self._listen, args=(wake, stop), name="matchctl-listener", daemon=True).start()
        try:
            yield
        finally:
            stop.set()

    def _listen(self, wake: Callable[[], object], stop: Event) -> None:
        while not stop.is_set():
            try:
                with self._connections.connect() as connection:
                    connection.execute(f"LISTEN {_TABLE}")
                    # Anything may have been written while nobody listened.
                    news = True
                    while not stop.is_set():
                        if news:
                            wake()
                        heard = list(connection.notifies(timeout=0.5, stop_after=1))
                        news = any(one.payload != self._recorder.sender for one in heard)
            except psycopg.Error:
                stop.wait(0.5)
            except RuntimeError:
                # The event loop that was to be woken has closed.
                return


def open_postgres(connections: Connections, prepare: Callable[[Events], None]) -> Events:
    # A connection of its own, as the pool would hide a wrong password behind a timeout.
    with connections.connect() as connection:
        ((schema, _),) = connection.execute("SELECT current_schema(), pg_advisory_lock(%s)", (_SETUP_LOCK,))
        events = PostgresEvents(connections, schema or "public", connections.codec(connection))
        try:
            prepare(events)
        except BaseException:
            events.close()
            raise
    return events
