"""The projection of matches, and the other queries that both databases answer with the same SQL."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from contextlib import AbstractContextManager, suppress
from typing import Any, ClassVar, NamedTuple

from google.protobuf.message import DecodeError

from match_api.v1.log_pb2 import Entry, Setting
from match_api.v1.service_pb2 import MatchSummary
from match_domain.match.clocks import milliseconds
from match_service.store.records import MATCH_STREAM

# Runs one statement, with ? for each value.
Execute = Callable[[str, Sequence[object]], object]

HEARTBEAT_TABLE = "CREATE TABLE IF NOT EXISTS match_heartbeat (id INTEGER PRIMARY KEY, time BIGINT NOT NULL)"
# Enough of the end of an event to tell it from another in its place. An entry ends with its signature.
ENDING_BYTES = 16
# Within the limit that old versions of SQLite put on a statement.
_VALUES_A_QUERY = 500


def marks(values: Sized, each: str = "?") -> str:
    return ", ".join([each] * len(values))


class Place(NamedTuple):
    """An event, as much as is needed to know it again."""

    position: int
    stream: str
    version: int
    ending: bytes


class Index(ABC):
    """The projection of matches.

    A match's row is written in the same transaction as its entries, and can be rebuilt from them.
    """

    events_table_name: str
    # The column that orders all events, and the types of a counting key and of bytes.
    position_column: ClassVar[str]
    serial_type: ClassVar[str]
    bytes_type: ClassVar[str]
    # The collation that orders text by its bytes. A database's own may not: in Danish, "aa" comes after "z".
    bytewise: ClassVar[str]
    # The encoding of the database's text.
    codec = "utf-8"

    @abstractmethod
    def query(self, statement: str, *values: object) -> list[Any]: ...

    @abstractmethod
    def writing(self) -> AbstractContextManager[Execute]: ...

    @abstractmethod
    def has_tables(self, *names: str) -> bool: ...

    @abstractmethod
    def places_from(self, position: int) -> list[Place]:
        """The event at a position and all after it, in order."""

    def index(self, execute: Execute, summaries: Iterable[MatchSummary]) -> None:
        for summary in summaries:
            execute(
                "INSERT INTO match_index (id, game, due, summary) VALUES (?, ?, ?, ?)"
                " ON CONFLICT (id) DO UPDATE SET due = excluded.due, summary = excluded.summary",
                (summary.id, summary.game, milliseconds(summary.next_deadline) or None, summary.SerializeToString()),
            )
            for label in summary.labels:
                values = (*self._as_stored(label), summary.id)
                execute("INSERT INTO match_labels VALUES (?, ?, ?) ON CONFLICT DO NOTHING", values)

    def rebuild_index(self, summaries: Iterable[MatchSummary]) -> None:
        with self.writing() as execute:
            for statement in (
                "DROP TABLE IF EXISTS match_index",
                "DROP TABLE IF EXISTS match_labels",
                f"CREATE TABLE match_index (position {self.serial_type} PRIMARY KEY, id TEXT NOT NULL UNIQUE,"
                f" game TEXT, due BIGINT, summary {self.bytes_type})",
                "CREATE INDEX match_index_by_game ON match_index (game, position)",
                "CREATE INDEX match_index_by_due ON match_index (due) WHERE due IS NOT NULL",
                "CREATE TABLE match_labels (name TEXT, value TEXT, id TEXT, PRIMARY KEY (name, value, id))",
            ):
                execute(statement, ())
            self.index(execute, summaries)

    def streams(self, prefix: str) -> list[str]:
        """What follows the prefix in the names that have it. Oldest first, from the events themselves."""
        firsts = f"SELECT originator_id FROM {self.events_table_name} WHERE originator_version = 1"
        # In a damaged SQLite file, a name can be of any type.
        streams = (name for (name,) in self.query(f"{firsts} ORDER BY {self.position_column}") if isinstance(name, str))
        return [stream.removeprefix(prefix) for stream in streams if stream.startswith(prefix)]

    def ids_starting(self, prefix: str, limit: int) -> list[str]:
        ordered = f"id COLLATE {self.bytewise}"
        statement = f"SELECT id FROM match_index WHERE {ordered} >= ? AND {ordered} < ? ORDER BY {ordered} LIMIT ?"
        return [row[0] for row in self.query(statement, prefix, prefix + "z", limit) if row[0].startswith(prefix)]

    def summary(self, match_id: str) -> MatchSummary | None:
        rows = self.query("SELECT summary FROM match_index WHERE id = ?", match_id)
        return MatchSummary.FromString(rows[0][0]) if rows else None

    def page(self, game: str, labels: Sequence[Setting], before: int, limit: int) -> list[tuple[int, MatchSummary]]:
        statement = "position < ?"
        values: list[object] = [before]
        if game:
            statement += " AND game = ?"
            values.append(game)
        for label in labels:
            statement += " AND id IN (SELECT id FROM match_labels WHERE name = ? AND value = ?)"
            values += self._as_stored(label)
        return self._sealed_summaries(statement + " ORDER BY position DESC LIMIT ?", *values, limit)

    def summaries(self, ids: Sequence[str]) -> list[MatchSummary]:
        found = (self._sealed_summaries(f"id IN ({marks(some)})", *some) for some in _in_parts(ids))
        return [summary for rows in found for _, summary in rows]

    def last_events(self, prefix: str, names: Sequence[str]) -> dict[str, bytes]:
        """The last event in each of the streams with a prefix that has any."""
        select = f"SELECT column1, {self._last_event('column1')} FROM"
        found = (
            self.query(f"{select} (VALUES {marks(some, '(?)')}) AS wanted", prefix, *some) for some in _in_parts(names)
        )
        return {name: last for rows in found for name, last in rows if last is not None}

    def _last_event(self, name: str) -> str:
        """A subquery, which takes the prefix of the stream's name as its value."""
        events = f"SELECT state FROM {self.events_table_name} WHERE originator_id = ? || {name}"
        return f"({events} ORDER BY originator_version DESC LIMIT 1)"

    def _sealed_summaries(self, condition: str, *values: object) -> list[tuple[int, MatchSummary]]:
        # The last entry is looked up, so that a move need not rewrite its match's row.
        statement = f"SELECT position, summary, {self._last_event('id')} FROM match_index WHERE {condition}"
        page = []
        for position, stored, last in self.query(statement, MATCH_STREAM, *values):
            summary = MatchSummary.FromString(stored)
            with suppress(DecodeError, TypeError):
                entry = Entry.FromString(last)
                summary.entries = summary.seal.entry = entry.number
                summary.seal.hash, summary.seal.signature = entry.hash, entry.signature
            page.append((position, summary))
        return page

    def deadlines(self) -> dict[str, int]:
        return {row[0]: row[1] for row in self.query("SELECT id, due FROM match_index WHERE due IS NOT NULL")}

    def last_heartbeat(self) -> int:
        return int(self.query("SELECT COALESCE(MAX(time), 0) FROM match_heartbeat")[0][0])

    def beat(self, time: int, future: int) -> None:
        """Record that a server runs. A later heartbeat stands, unless it is beyond `future`."""
        with self.writing() as execute:
            execute(
                "INSERT INTO match_heartbeat VALUES (1, ?)"
                " ON CONFLICT (id) DO UPDATE SET time = excluded.time"
                " WHERE match_heartbeat.time NOT BETWEEN excluded.time AND ?",
                (time, future),
            )

    def position(self) -> int:
        return int(self.query(f"SELECT COALESCE(MAX({self.position_column}), 0) FROM {self.events_table_name}")[0][0])

    def _as_stored(self, label: Setting) -> list[str]:
        """Text that the database cannot hold is kept in hexadecimal, after a character that no label has."""
        return [
            text if text.encode(self.codec, "replace").decode(self.codec) == text else "\x01" + text.encode().hex()
            for text in (label.name, label.value.casefold())
        ]


def _in_parts(values: Sequence[str]) -> Iterator[Sequence[str]]:
    return (values[first : first + _VALUES_A_QUERY] for first in range(0, len(values), _VALUES_A_QUERY))
