"""The store in PostgreSQL, shared by any number of servers."""

import logging
import os
import secrets
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from threading import Event, Thread
from typing import Any, cast

import psycopg
from eventsourcing.persistence import StoredEvent
from eventsourcing.postgres import PostgresApplicationRecorder, PostgresDatastore, PostgresFactory
from psycopg.conninfo import conninfo_to_dict
from psycopg.rows import dict_row, tuple_row

from match_domain.engine.errors import bad_request
from match_service.store.events import Events
from match_service.store.index import ENDING_BYTES, HEARTBEAT_TABLE, Execute, Index, Place

_TABLE = "matchctl_events"
# Held while the tables are made, so that replicas can start together.
_SETUP_LOCK = int.from_bytes(b"matchctl", "big")
# Unless the URL says otherwise, a database that has gone silent is given up within seconds.
_DEFAULTS = {"connect_timeout": 5, "tcp_user_timeout": 10_000, "keepalives_idle": 10, "application_name": "matchctl"}
_SETTINGS = {
    "PERSISTENCE_MODULE": "eventsourcing.postgres",
    # The library insists on these four. The URL replaces them before any connection is made.
    **dict.fromkeys(("POSTGRES_DBNAME", "POSTGRES_HOST", "POSTGRES_USER", "POSTGRES_PASSWORD"), ""),
    "POSTGRES_CONNECT_TIMEOUT": "2",
    "POSTGRES_LOCK_TIMEOUT": "5",
    "POSTGRES_POOL_SIZE": "1",
    "POSTGRES_MAX_OVERFLOW": "9",
    # Rebuilding the index replays every match inside one transaction.
    "POSTGRES_IDLE_IN_TRANSACTION_SESSION_TIMEOUT": "30",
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
    """Reads and writes are tried once, where the library tries ten times. A client retries by command id."""

    position_column, serial_type, bytes_type = "notification_id", "BIGSERIAL", "BYTEA"

    def __init__(self, datastore: PostgresDatastore) -> None:
        super().__init__(datastore, events_table_name=_TABLE)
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

    def has_index(self) -> bool:
        return all(self.query("SELECT to_regclass('match_index'), to_regclass('match_labels')")[0])


def _executor(connection: psycopg.Connection[Any]) -> Execute:
    return lambda statement, values: connection.execute(statement.replace("?", "%s"), values)


class PostgresEvents(Events):
    errors = (psycopg.Error,)
    # Only for a notification that was lost with its connection.
    poll_seconds = 1.0

    def __init__(self, parameters: dict[str, Any], schema: str) -> None:
        self._parameters = parameters
        super().__init__(_SETTINGS | {"POSTGRES_SCHEMA": schema})

    def construct_recorder(self) -> _Recorder:
        datastore = cast(PostgresFactory, self.factory).datastore
        self._pool = datastore.pool
        # The library bounds only its writes' wait for a lock. Options of the operator's come later, and so win.
        options = f"-c lock_timeout=5s {self._parameters.get('options') or os.environ.get('PGOPTIONS', '')}"
        self._pool.kwargs = self._parameters | {"row_factory": dict_row, "options": options}
        # Or the pool would back off for minutes, and be slow to notice that the database is back.
        self._pool.reconnect_timeout = 1
        self.index = self._recorder = _Recorder(datastore)
        # Creating the library's index takes a lock that would stall the servers that are running.
        if not self._recorder.query("SELECT to_regclass('match_heartbeat')")[0][0]:
            self._recorder.create_table()
            with self._recorder.writing() as execute:
                execute(HEARTBEAT_TABLE, ())
        return self._recorder

    def recover(self) -> None:
        """After a restart every pooled connection is dead, and each would fail a request of its own."""
        self._pool.check()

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
                with psycopg.connect(**self._parameters, autocommit=True) as connection:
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


def parse_url(url: str) -> dict[str, Any]:
    try:
        return _DEFAULTS | conninfo_to_dict(url)
    except psycopg.Error:
        # The driver's own words could repeat the password.
        raise bad_request(
            "The store's URL cannot be read. Write postgresql://USER:PASSWORD@HOST:PORT/DATABASE?sslmode=require,"
            " with any of @ : / % ? in the password escaped, as in %40."
        ) from None


def describe(parameters: dict[str, Any]) -> str:
    """Where the database is, without user or password."""
    host = str(parameters.get("host", "")).rpartition("@")[2]
    port = f":{parameters['port']}" if str(parameters.get("port", "")).isdecimal() else ""
    return f"postgresql://{host}{port}/{str(parameters.get('dbname', '')).rpartition('@')[2]}"


def open_postgres(parameters: dict[str, Any], prepare: Callable[[Events], None]) -> Events:
    # A connection of its own, as the pool would hide a wrong password behind a timeout.
    with psycopg.connect(**parameters, autocommit=True) as connection:
        ((schema, _),) = connection.execute("SELECT current_schema(), pg_advisory_lock(%s)", (_SETUP_LOCK,))
        events = PostgresEvents(parameters, schema or "public")
        try:
            prepare(events)
        except BaseException:
            events.close()
            raise
    return events
