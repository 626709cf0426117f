"""The store in PostgreSQL, shared by any number of servers."""

import logging
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import Any, cast

import psycopg
from eventsourcing.persistence import StoredEvent
from eventsourcing.postgres import PostgresApplicationRecorder, PostgresDatastore, PostgresFactory
from psycopg.rows import tuple_row

from match_api.v1.service_pb2 import MatchSummary
from match_domain.match.clocks import milliseconds
from match_service.store.events import Events
from match_service.store.index import ENDING_BYTES, HEARTBEAT_TABLE, Execute, Index, Place, marks
from match_service.store.postgres_append import PLAN_KEPT_FROM, TABLE, append_statement
from match_service.store.postgres_connections import Connections
from match_service.store.postgres_notices import Notices
from match_service.store.records import MATCH_STREAM
from match_service.store.tasks import add_tasks

# Held while the tables are made, so that replicas can start together.
_SETUP_LOCK = int.from_bytes(b"matchctl", "big")
_SETTINGS = {
    "PERSISTENCE_MODULE": "eventsourcing.postgres",
    # The library insists on these four. Its pool is replaced before any connection is made.
    **dict.fromkeys(("POSTGRES_DBNAME", "POSTGRES_HOST", "POSTGRES_USER", "POSTGRES_PASSWORD"), ""),
}

# The pool would warn of each dead connection, and the store reports an outage once.
logging.getLogger("psycopg").setLevel(logging.ERROR)


class _Recorder(PostgresApplicationRecorder, Index):
    """The table of events.

    Reads and writes are tried once, where the library tries ten times. A client retries by command id.
    """

    position_column, serial_type, bytes_type, bytewise = "notification_id", "BIGSERIAL", "BYTEA", '"C"'

    def __init__(self, datastore: PostgresDatastore, codec: str, notices: Notices) -> None:
        # The library would look up a type that is not used here, and does not quote the schema's name to do so.
        datastore.register_type_adapters = lambda: None  # type: ignore[method-assign]
        super().__init__(datastore, events_table_name=TABLE)
        self.codec = codec
        self._notices = notices
        self._saved_up_to = 0

    def select_events(self, originator_id: Any, *, gt: int | None = None, **_: Any) -> list[StoredEvent]:
        rows = self.query(
            f"SELECT originator_version, topic, state FROM {TABLE}"
            " WHERE originator_id = ? AND originator_version > ? ORDER BY 1",
            originator_id,
            gt or 0,
        )
        return [StoredEvent(originator_id, *row) for row in rows]

    def insert_events(self, stored_events: Sequence[StoredEvent], **kwargs: Any) -> None:
        statement, values = self._append(stored_events, kwargs["follows"], kwargs["summaries"])
        with self.datastore.get_connection() as connection:
            cursor = connection.cursor(row_factory=tuple_row)
            with ExitStack() as together:
                if kwargs["tasks"]:
                    together.enter_context(connection.pipeline())
                    together.enter_context(connection.transaction())
                cursor.execute(statement, values, prepare=self._saved_up_to >= PLAN_KEPT_FROM)
                add_tasks(_executor(connection), kwargs["tasks"])
            ((self._saved_up_to,),) = cursor.fetchall()

    def _append(
        self, stored_events: Sequence[StoredEvent], earlier: Sequence[bytes | None], summaries: Sequence[MatchSummary]
    ) -> tuple[str, list[Any]]:
        events = [
            (one.originator_id, one.originator_version, one.topic, one.state, follows)
            for one, follows in zip(stored_events, earlier, strict=True)
        ]
        streams = {str(one.originator_id) for one in stored_events}
        grown = [stream.removeprefix(MATCH_STREAM) for stream in streams if stream.startswith(MATCH_STREAM)]
        latest = {summary.id: summary for summary in summaries}.values()
        rows = [(one.id, one.game, milliseconds(one.next_deadline) or None, one.SerializeToString()) for one in latest]
        labels = [(*self._as_stored(label), one.id) for one in latest for label in one.labels]
        return append_statement(self._notices.about(grown), events, rows, labels)

    def places_from(self, position: int) -> list[Place]:
        ending = f"substring(state FROM length(state) - {ENDING_BYTES - 1})"
        columns = f"notification_id, originator_id, originator_version, {ending}"
        statement = f"SELECT {columns} FROM {TABLE} WHERE notification_id >= ? ORDER BY 1"
        return [Place(*row) for row in self.query(statement, position)]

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
    # For a notice that was lost with its connection, and to see whether the store has gone back.
    poll_seconds = 1.0

    def __init__(self, connections: Connections, schema: str, codec: str) -> None:
        self._connections, self._schema, self._codec = connections, schema, codec
        self._notices = Notices(connections)
        super().__init__(_SETTINGS)

    def construct_recorder(self) -> _Recorder:
        datastore = cast(PostgresFactory, self.factory).datastore
        datastore.schema = self._schema
        datastore.pool = self._pool = self._connections.open_pool()
        self.index = self._recorder = _Recorder(datastore, self._codec, self._notices)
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

    def listening(self, match_ids: Container[str], wake: Callable[[], object]) -> AbstractContextManager[object]:
        return self._notices.listening(match_ids, wake)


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
