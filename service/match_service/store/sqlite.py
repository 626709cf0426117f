"""The store in a SQLite file."""

import json
import sqlite3
import time
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any, cast

from eventsourcing.persistence import IntegrityError, PersistenceError, StoredEvent
from eventsourcing.sqlite import (
    SQLiteApplicationRecorder,
    SQLiteConnection,
    SQLiteConnectionPool,
    SQLiteCursor,
    SQLiteDatastore,
    SQLiteFactory,
)

from match_service.store.errors import StoreError
from match_service.store.events import Events
from match_service.store.index import ENDING_BYTES, HEARTBEAT_TABLE, Execute, Index, Place, marks
from match_service.store.sqlite_file import SqliteFile
from match_service.store.tasks import add_tasks

_OPEN_ATTEMPTS = 40
_ROWS_A_STATEMENT = 190


class _Pool(SQLiteConnectionPool):
    def __init__(self, file: SqliteFile) -> None:
        super().__init__(db_name="")
        self._file = file

    def _create_connection(self) -> SQLiteConnection:
        connection = self._file.connect()
        connection.row_factory = sqlite3.Row
        return SQLiteConnection(connection, max_age=None)


class _Recorder(SQLiteApplicationRecorder, Index):
    position_column, serial_type, bytes_type, bytewise = "rowid", "INTEGER", "BLOB", "BINARY"

    def __init__(self, datastore: SQLiteDatastore, file: SqliteFile) -> None:
        datastore.pool = _Pool(file)
        super().__init__(datastore)
        self._file = file

    def construct_create_table_statements(self) -> list[str]:
        return [*super().construct_create_table_statements(), HEARTBEAT_TABLE]

    def insert_events(self, stored_events: Sequence[StoredEvent], **kwargs: Any) -> None:
        with self._committing() as cursor:
            position = self._append(cursor, stored_events, kwargs["follows"])
            self.index(cursor.execute, kwargs["summaries"])
            add_tasks(cursor.execute, kwargs["tasks"])
        self._file.saved_up_to = position

    def _append(self, c: SQLiteCursor, stored_events: Sequence[StoredEvent], earlier: Sequence[bytes | None]) -> int:
        """Insert events, and return the last one's position."""
        # Many rows a statement. For each statement, and each row read, this thread must win the GIL back.
        table = self.events_table_name
        before = f"SELECT state FROM {table} WHERE originator_id = column1 AND originator_version = column2 - 1"
        rows = [
            (one.originator_id, one.originator_version, one.topic, one.state, follows)
            for one, follows in zip(stored_events, earlier, strict=True)
        ]
        for first in range(0, len(rows), _ROWS_A_STATEMENT):
            some = rows[first : first + _ROWS_A_STATEMENT]
            c.execute(
                f"INSERT INTO {table} SELECT column1, column2, column3, column4"
                f" FROM (VALUES {', '.join(['(?, ?, ?, ?, ?)'] * len(some))})"
                f" WHERE column5 IS NULL OR column5 = ({before})",
                [value for row in some for value in row],
            )
            if c.sqlite_cursor.rowcount != len(some):
                raise IntegrityError
        return int(c.lastrowid)

    def places_from(self, position: int) -> list[Place]:
        """The places from a position on. They come in one row, since this thread must win the GIL back for each."""
        place = f"json_array(rowid, originator_id, originator_version, hex(substr(state, -{ENDING_BYTES})))"
        statement = f"SELECT json_group_array({place}) FROM {self.events_table_name} WHERE rowid >= ?"
        rows = json.loads(self.query(statement, position)[0][0])
        return sorted(Place(at, stream, version, bytes.fromhex(ending)) for at, stream, version, ending in rows)

    def query(self, statement: str, *values: object) -> list[Any]:
        with self.datastore.transaction(commit=False) as cursor:
            cursor.execute(statement, values)
            return list(cursor.fetchall())

    @contextmanager
    def writing(self) -> Iterator[Execute]:
        with self._committing() as cursor:
            yield cursor.execute

    @contextmanager
    def _committing(self) -> Iterator[SQLiteCursor]:
        self._file.check_writable()
        with self.datastore.transaction(commit=True) as cursor:
            yield cursor
        # Afterwards, as only that shows where the commit went.
        self._file.check_in_place()

    def has_tables(self, *names: str) -> bool:
        return len(self.query(f"SELECT 1 FROM sqlite_master WHERE name IN ({marks(names)})", *names)) == len(names)


class SqliteEvents(Events):
    errors = (sqlite3.Error,)
    # SQLite cannot announce a write.
    poll_seconds = 0.05

    def __init__(self, file: SqliteFile) -> None:
        self._file = file
        # The library insists on a name. Its pool is replaced before any connection is made.
        super().__init__({"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": "unused"})

    def construct_recorder(self) -> _Recorder:
        self.index = recorder = _Recorder(cast(SQLiteFactory, self.factory).datastore, self._file)
        if self._file.writable:
            recorder.create_table()
        return recorder

    def check(self, *, afresh: bool) -> None:
        if afresh:
            self._file.check_in_place()
        else:
            self._file.check_not_lost()

    def check_writable(self) -> None:
        self._file.check_writable()

    def listening(self, match_ids: Container[str], wake: Callable[[], object]) -> AbstractContextManager[object]:
        return nullcontext()

    def recover(self) -> None:
        """A file has no connections to lose."""

    def interrupt(self) -> None:
        """A query on a file ends by itself."""


def open_sqlite(path: Path, prepare: Callable[[Events], None]) -> Events:
    attempts = 1
    while True:
        try:
            events = SqliteEvents(SqliteFile(path))
            prepare(events)
            events.check(afresh=True)
            return events
        except (PersistenceError, StoreError, sqlite3.OperationalError) as error:
            # SQLite does not wait for another process that is creating the same file.
            if "locked" not in str(error.__cause__ or error) or attempts == _OPEN_ATTEMPTS:
                raise
            attempts += 1
            time.sleep(0.05)
