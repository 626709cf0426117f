"""The store in a SQLite file."""

import json
import os
import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from pathlib import Path
from typing import Any, cast

from eventsourcing.persistence import IntegrityError, PersistenceError, StoredEvent
from eventsourcing.sqlite import SQLiteApplicationRecorder, SQLiteCursor, SQLiteFactory

from match_domain.engine.errors import bad_request
from match_service.store.errors import StoreError
from match_service.store.events import Events
from match_service.store.index import ENDING_BYTES, HEARTBEAT_TABLE, Execute, Index, Place

_OPEN_ATTEMPTS = 40
_ROWS_A_STATEMENT = 190


class _Recorder(SQLiteApplicationRecorder, Index):
    position_column, serial_type, bytes_type = "rowid", "INTEGER", "BLOB"

    def construct_create_table_statements(self) -> list[str]:
        return [*super().construct_create_table_statements(), HEARTBEAT_TABLE]

    def _insert_events(self, c: SQLiteCursor, stored_events: Sequence[StoredEvent], **kwargs: Any) -> None:
        # Many rows a statement. For each statement, and each row read, this thread must win the GIL back.
        table = self.events_table_name
        before = f"SELECT state FROM {table} WHERE originator_id = column1 AND originator_version = column2 - 1"
        rows = [
            (one.originator_id, one.originator_version, one.topic, one.state, follows)
            for one, follows in zip(stored_events, kwargs["follows"], strict=True)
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
        self.index(c.execute, kwargs["summaries"])

    def places_from(self, position: int) -> list[Place]:
        """In one row, for the same reason."""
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
        with self.datastore.transaction(commit=True) as cursor:
            yield cursor.execute

    def has_index(self) -> bool:
        return len(self.query("SELECT 1 FROM sqlite_master WHERE name IN ('match_index', 'match_labels')")) == 2


class SqliteEvents(Events):
    errors = (sqlite3.Error,)
    # SQLite cannot announce a write.
    poll_seconds = 0.05

    def construct_recorder(self) -> _Recorder:
        self.index = recorder = _Recorder(cast(SQLiteFactory, self.factory).datastore)
        recorder.create_table()
        return recorder

    def listening(self, wake: Callable[[], object]) -> AbstractContextManager[object]:
        return nullcontext()

    def recover(self) -> None:
        """A file has no connections to lose."""


def open_sqlite(path: Path, prepare: Callable[[Events], None]) -> Events:
    attempts = 1
    while True:
        try:
            _claim(path)
            uri = path.resolve().as_uri()
            events = SqliteEvents({"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": uri})
            prepare(events)
            return events
        except (PersistenceError, StoreError, sqlite3.OperationalError) as error:
            # SQLite does not wait for another process that is creating the same file.
            if "locked" not in str(error.__cause__ or error) or attempts == _OPEN_ATTEMPTS:
                raise
            attempts += 1
            time.sleep(0.05)


def _claim(path: Path) -> None:
    """Make the file private before it holds a seed, and keep out of another program's database."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if not path.exists():
        os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
    with closing(sqlite3.connect(path)) as connection:
        tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
    if tables and "match_heartbeat" not in tables:
        raise bad_request(f"{path} is another program's database. Name a matchctl store, or a new file.")
