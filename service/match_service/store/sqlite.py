"""The library's SQLite recorder, with an index of matches that is written in the same transaction."""

import os
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from eventsourcing.persistence import StoredEvent
from eventsourcing.sqlite import SQLiteApplicationRecorder, SQLiteCursor
from google.protobuf.message import DecodeError

from match_api.v1.log_pb2 import Entry, Setting
from match_api.v1.service_pb2 import MatchSummary
from match_domain.match.clocks import milliseconds
from match_domain.match.errors import bad_request
from match_service.store.records import MATCH_STREAM

_INDEX_TABLES = (
    "DROP TABLE IF EXISTS match_index",
    "DROP TABLE IF EXISTS match_labels",
    "CREATE TABLE match_index (position INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, game TEXT,"
    " due INTEGER, summary BLOB)",
    "CREATE INDEX match_index_by_due ON match_index (due) WHERE due IS NOT NULL",
    "CREATE INDEX match_index_by_game ON match_index (game, position)",
    "CREATE TABLE match_labels (name TEXT, value TEXT, id TEXT, PRIMARY KEY (name, value, id)) WITHOUT ROWID",
)


def prepare_file(path: Path) -> None:
    """Make the file private before it holds a seed, and keep out of another program's database."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if not path.exists():
        os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
    with closing(sqlite3.connect(path)) as connection:
        tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
    if tables and "stored_events" not in tables:
        raise bad_request(f"{path} is another program's database. Name a matchctl store, or a new file.")


class IndexingRecorder(SQLiteApplicationRecorder):
    def construct_create_table_statements(self) -> list[str]:
        heartbeat = "CREATE TABLE IF NOT EXISTS heartbeat (id INTEGER PRIMARY KEY, time BIGINT NOT NULL)"
        return [*super().construct_create_table_statements(), heartbeat]

    def _insert_events(
        self, c: SQLiteCursor, stored_events: Sequence[StoredEvent], **kwargs: Any
    ) -> Sequence[int] | None:
        positions = super()._insert_events(c, stored_events)
        self._index(c, kwargs.get("summaries", ()))
        return positions

    def _index(self, cursor: SQLiteCursor, summaries: Iterable[MatchSummary]) -> None:
        for summary in summaries:
            cursor.execute(
                "INSERT INTO match_index (id, game, due, summary) VALUES (?, ?, ?, ?)"
                " ON CONFLICT (id) DO UPDATE SET due = excluded.due, summary = excluded.summary",
                (summary.id, summary.game, milliseconds(summary.next_deadline) or None, summary.SerializeToString()),
            )
            cursor.executemany(
                "INSERT INTO match_labels VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
                [(label.name, label.value.casefold(), summary.id) for label in summary.labels],
            )

    def has_index(self) -> bool:
        return len(self._query("SELECT 1 FROM sqlite_master WHERE name IN ('match_index', 'match_labels')")) == 2

    def rebuild_index(self, summaries: Iterable[MatchSummary]) -> None:
        with self.datastore.transaction(commit=True) as cursor:
            for statement in _INDEX_TABLES:
                cursor.execute(statement)
            self._index(cursor, summaries)

    def match_ids(self) -> list[str]:
        """Oldest first, from the events themselves."""
        rows = self._query("SELECT originator_id FROM stored_events WHERE originator_version = 1 ORDER BY rowid")
        return [row[0].removeprefix(MATCH_STREAM) for row in rows if row[0].startswith(MATCH_STREAM)]

    def ids_starting(self, prefix: str, limit: int) -> list[str]:
        statement = "SELECT id FROM match_index WHERE id >= ? AND id < ? ORDER BY id LIMIT ?"
        return [row[0] for row in self._query(statement, prefix, prefix + "z", limit)]

    def page(self, game: str, labels: Sequence[Setting], before: int, limit: int) -> list[tuple[int, MatchSummary]]:
        # The last entry is looked up, so that a move need not rewrite its match's row.
        statement = (
            "SELECT position, summary, (SELECT state FROM stored_events"
            " WHERE originator_id = ? || id ORDER BY originator_version DESC LIMIT 1)"
            " FROM match_index WHERE position < ?"
        )
        values: list[object] = [MATCH_STREAM, before]
        if game:
            statement += " AND game = ?"
            values.append(game)
        for label in labels:
            statement += " AND id IN (SELECT id FROM match_labels WHERE name = ? AND value = ?)"
            values += [label.name, label.value.casefold()]
        page = []
        for position, stored, last in self._query(statement + " ORDER BY position DESC LIMIT ?", *values, limit):
            summary = MatchSummary.FromString(stored)
            with suppress(DecodeError, TypeError):
                entry = Entry.FromString(last)
                summary.entries = summary.seal.entry = entry.number
                summary.seal.hash, summary.seal.signature = entry.hash, entry.signature
            page.append((position, summary))
        return page

    def deadlines(self) -> dict[str, int]:
        return {row[0]: row[1] for row in self._query("SELECT id, due FROM match_index WHERE due IS NOT NULL")}

    def last_heartbeat(self) -> int:
        return int(self._query("SELECT COALESCE(MAX(time), 0) FROM heartbeat")[0][0])

    def beat(self, time: int) -> None:
        with self.datastore.transaction(commit=True) as cursor:
            cursor.execute(
                "INSERT INTO heartbeat VALUES (1, ?) ON CONFLICT (id) DO UPDATE SET time = excluded.time", (time,)
            )

    def changes_after(self, position: int) -> list[tuple[int, str, int]]:
        statement = "SELECT rowid, originator_id, originator_version FROM stored_events WHERE rowid > ? ORDER BY rowid"
        return [(row[0], row[1], row[2]) for row in self._query(statement, position)]

    def _query(self, statement: str, *values: object) -> list[Any]:
        with self.datastore.transaction(commit=False) as cursor:
            cursor.execute(statement, values)
            return list(cursor.fetchall())
