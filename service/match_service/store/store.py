"""Logs, secrets and tokens as streams of one eventsourcing application."""

import secrets
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

from eventsourcing.application import Application
from eventsourcing.persistence import IntegrityError, JSONTranscoder, PersistenceError
from eventsourcing.sqlite import SQLiteFactory
from eventsourcing.utils import Environment, EnvType

from match_api.v1.log_pb2 import Entry, Setting
from match_api.v1.service_pb2 import MatchSummary
from match_api.v1.store_pb2 import MatchSecrets, StoreCreated, TokensChanged
from match_domain.log.replay import replay
from match_domain.match.errors import MatchError, Reason
from match_domain.match.opening import newer
from match_service.store.records import (
    MATCH_STREAM,
    SECRETS_STREAM,
    STORE_STREAM,
    TOKENS_STREAM,
    ProtobufMapper,
    Record,
)
from match_service.store.sqlite import IndexingRecorder, prepare_file

STORE_VERSION = 1
_OPEN_ATTEMPTS = 20


class ConflictError(Exception):
    """Another writer got to one of these versions first. Nothing was saved."""


@dataclass(frozen=True)
class Change:
    """What is saved together or not at all. `summary` is given when more than the entry count has changed."""

    match_id: str
    entries: Sequence[Entry]
    summary: MatchSummary | None = None
    secrets: MatchSecrets | None = None

    def records(self) -> Iterator[Record]:
        for entry in self.entries:
            yield Record(MATCH_STREAM + self.match_id, entry.number, entry)
        if self.secrets is not None:
            yield Record(SECRETS_STREAM + self.match_id, self.secrets.reseats + 1, self.secrets)


class _Events(Application[str]):
    name = "matchctl"

    def construct_env(self, name: str, env: EnvType | None = None) -> Environment:
        # The library would let the process's environment redirect the store.
        return Environment(name, env)

    def construct_mapper(self) -> ProtobufMapper:
        return ProtobufMapper(JSONTranscoder())

    def construct_recorder(self) -> IndexingRecorder:
        recorder = IndexingRecorder(cast(SQLiteFactory, self.factory).datastore)
        recorder.create_table()
        return recorder


class Store:
    """Every method blocks, and may be called from any thread."""

    def __init__(self, path: Path) -> None:
        self.location = str(path)
        with self._failures():
            for attempts_left in reversed(range(_OPEN_ATTEMPTS)):
                try:
                    self._open(path)
                    break
                except (PersistenceError, sqlite3.OperationalError) as error:
                    # SQLite does not wait for another process that is creating the same file.
                    if "locked" not in str(error) or not attempts_left:
                        raise
                    time.sleep(0.05)

    def _open(self, path: Path) -> None:
        prepare_file(path)
        self._app = _Events(
            {
                "PERSISTENCE_MODULE": "eventsourcing.sqlite",
                "SQLITE_DBNAME": path.resolve().as_uri(),
                "ORIGINATOR_ID_TYPE": "text",
            }
        )
        self._recorder = cast(IndexingRecorder, self._app.recorder)
        if not self._read(STORE_STREAM):
            created = StoreCreated(format_version=STORE_VERSION, store_id=secrets.token_bytes(16))
            with suppress(IntegrityError):
                self._app.events.put([Record(STORE_STREAM, 1, created)])
        created = self._read(STORE_STREAM)[-1]
        if created.format_version > STORE_VERSION:
            raise newer(f"The store {self.location} is in format version {created.format_version}")
        self.id = created.store_id
        if not self._recorder.has_index():
            self._recorder.rebuild_index(map(self._summarise, self._recorder.match_ids()))

    def close(self) -> None:
        self._app.close()

    def save(self, changes: Sequence[Change]) -> None:
        records = [record for change in changes for record in change.records()]
        summaries = [change.summary for change in changes if change.summary is not None]
        with self._failures():
            self._app.events.put(records, summaries=summaries)

    def entries(self, match_id: str, after: int = 0) -> list[Entry]:
        with self._failures():
            return self._read(MATCH_STREAM + match_id, after)

    def secrets(self, match_id: str) -> MatchSecrets:
        """Empty for an imported match."""
        with self._failures():
            stored: list[MatchSecrets] = self._read(SECRETS_STREAM + match_id)
        return stored[-1] if stored else MatchSecrets()

    def token_changes(self, after: int) -> list[TokensChanged]:
        with self._failures():
            return self._read(TOKENS_STREAM, after)

    def save_token_change(self, version: int, change: TokensChanged) -> None:
        with self._failures():
            self._app.events.put([Record(TOKENS_STREAM, version, change)])

    def ids_starting(self, prefix: str, limit: int) -> list[str]:
        with self._failures():
            return self._recorder.ids_starting(prefix, limit)

    def page(self, game: str, labels: Sequence[Setting], before: int, limit: int) -> list[tuple[int, MatchSummary]]:
        """Matches with their positions, newest first."""
        with self._failures():
            return self._recorder.page(game, labels, before, limit)

    def deadlines(self) -> dict[str, int]:
        """The next deadline of each match whose clock runs."""
        with self._failures():
            return self._recorder.deadlines()

    def last_heartbeat(self) -> int:
        with self._failures():
            return self._recorder.last_heartbeat()

    def beat(self, time: int) -> None:
        with self._failures():
            self._recorder.beat(time)

    def position(self) -> int:
        with self._failures():
            return self._recorder.max_notification_id() or 0

    def grown_since(self, position: int) -> tuple[int, dict[str, int]]:
        """The store's position now, and the last entry of each match that has grown since the given one."""
        with self._failures():
            changes = self._recorder.changes_after(position)
        grown = {
            stream.removeprefix(MATCH_STREAM): number
            for _, stream, number in changes
            if stream.startswith(MATCH_STREAM)
        }
        return changes[-1][0] if changes else position, grown

    def _read(self, stream: str, after: int = 0) -> list[Any]:
        return [cast(Record, record).message for record in self._app.events.get(stream, gt=after)]

    def _summarise(self, match_id: str) -> MatchSummary:
        try:
            return replay(self.entries(match_id)).summary()
        except MatchError:
            # Still listed, so that an audit can find it and say what is wrong.
            return MatchSummary(id=match_id)

    @contextmanager
    def _failures(self) -> Iterator[None]:
        try:
            yield
        except IntegrityError as error:
            raise ConflictError from error
        except (PersistenceError, sqlite3.Error, OSError) as error:
            raise MatchError(
                Reason.REASON_UNAVAILABLE, f"The store {self.location} cannot be used: {error}."
            ) from error
