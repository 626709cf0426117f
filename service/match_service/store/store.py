"""Logs, secrets and tokens as streams of one eventsourcing application."""

import secrets
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Condition
from typing import Any, cast

from eventsourcing.persistence import IntegrityError, PersistenceError

from match_api.v1.log_pb2 import Entry, Setting
from match_api.v1.service_pb2 import MatchSummary
from match_api.v1.store_pb2 import MatchSecrets, StoreCreated, TokensChanged
from match_domain.engine.errors import MatchError, Reason, bad_request, quoted
from match_domain.log.replay import replay
from match_domain.match.opening import newer
from match_service.store.events import Events
from match_service.store.records import (
    MATCH_STREAM,
    SECRETS_STREAM,
    STORE_STREAM,
    TOKENS_STREAM,
    Record,
)
from match_service.store.sqlite import SqliteEvents, open_sqlite

STORE_VERSION = 1


class ConflictError(Exception):
    """Another writer got to one of these versions first. Nothing was saved."""


class StoreError(MatchError):
    """The store cannot be used. Where it is, and why, is for its operator and not for remote callers."""

    def __init__(self, location: str, cause: str) -> None:
        super().__init__(Reason.REASON_UNAVAILABLE, f"The store {location} cannot be used: {cause}.")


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


def no_such_match(name: str) -> MatchError:
    return MatchError(
        Reason.REASON_NOT_FOUND,
        f"There is no match {quoted(name)}. `matchctl list` shows the matches and their ids.",
    )


def is_url(location: str) -> bool:
    return "://" in location


class Store:
    """At a path or a postgresql:// URL. Every method blocks, and may be called from any thread."""

    def __init__(self, location: str | Path) -> None:
        self.location = str(location)
        self._use = Condition()
        self._calls = 0
        self._closed = False
        self._errors: tuple[type[Exception], ...] = SqliteEvents.errors
        self._recover: Callable[[], None] = lambda: None
        if not is_url(self.location):
            with self._in_use():
                open_sqlite(Path(location), self._prepare)
        elif self.location.startswith(("postgresql://", "postgres://")):
            # Here, so that work on a file does not wait for the driver to load.
            from match_service.store import postgres

            parameters = postgres.parse_url(self.location)
            self.location, self._errors = postgres.describe(parameters), postgres.PostgresEvents.errors
            with self._in_use():
                postgres.open_postgres(parameters, self._prepare)
        else:
            raise bad_request("A store is the path of a SQLite file, or a URL that starts with postgresql://.")
        self._recover = self._app.recover
        self.poll_seconds = self._app.poll_seconds
        self.listening = self._app.listening

    def _prepare(self, events: Events) -> None:
        self._app, self._recorder = events, events.index
        if not self._read(STORE_STREAM):
            created = StoreCreated(format_version=STORE_VERSION, store_id=secrets.token_bytes(16))
            with suppress(IntegrityError):
                self._app.events.put([Record(STORE_STREAM, 1, created)])
        self.identity: StoreCreated = self._read(STORE_STREAM)[-1]
        if self.identity.format_version > STORE_VERSION:
            raise newer(f"The store {self.location} is in format version {self.identity.format_version}")
        if not self._recorder.has_index():
            self._recorder.rebuild_index(map(self._summarise, self._recorder.match_ids()))

    def take_identity(self, identity: StoreCreated) -> None:
        """Become the store that is being moved here, so that its command ids keep their meaning."""
        with self._in_use():
            self._app.events.put([Record(STORE_STREAM, len(self._read(STORE_STREAM)) + 1, identity)])
        self.identity = identity

    def match_ids(self) -> list[str]:
        """Oldest first."""
        with self._in_use():
            return self._recorder.match_ids()

    def close(self) -> None:
        """A cancelled task's query runs on in its thread, and SQLite crashes if it is closed under one."""
        with self._use:
            self._closed = True
            self._use.wait_for(lambda: not self._calls)
        self._app.close()

    def save(self, changes: Sequence[Change]) -> None:
        records = [record for change in changes for record in change.records()]
        summaries = [change.summary for change in changes if change.summary is not None]
        with self._in_use():
            self._app.events.put(records, summaries=summaries)

    def entries(self, match_id: str, after: int = 0) -> list[Entry]:
        with self._in_use():
            return self._read(MATCH_STREAM + match_id, after)

    def secrets(self, match_id: str) -> MatchSecrets:
        """Empty for an imported match."""
        with self._in_use():
            stored: list[MatchSecrets] = self._read(SECRETS_STREAM + match_id)
        return stored[-1] if stored else MatchSecrets()

    def token_changes(self, after: int) -> list[TokensChanged]:
        with self._in_use():
            return self._read(TOKENS_STREAM, after)

    def save_token_change(self, version: int, change: TokensChanged) -> None:
        with self._in_use():
            self._app.events.put([Record(TOKENS_STREAM, version, change)])

    def ids_starting(self, prefix: str, limit: int) -> list[str]:
        with self._in_use():
            return self._recorder.ids_starting(prefix, limit)

    def page(self, game: str, labels: Sequence[Setting], before: int, limit: int) -> list[tuple[int, MatchSummary]]:
        """Matches with their positions, newest first."""
        with self._in_use():
            return self._recorder.page(game, labels, before, limit)

    def deadlines(self) -> dict[str, int]:
        """The next deadline of each match whose clock runs."""
        with self._in_use():
            return self._recorder.deadlines()

    def last_heartbeat(self) -> int:
        with self._in_use():
            return self._recorder.last_heartbeat()

    def beat(self, time: int) -> None:
        with self._in_use():
            self._recorder.beat(time)

    def position(self) -> int:
        with self._in_use():
            return self._recorder.position()

    def grown_since(self, position: int) -> tuple[int, dict[str, int]]:
        """The store's position now, and the last entry of each match that has grown since the given one."""
        with self._in_use():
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
    def _in_use(self) -> Iterator[None]:
        with self._use:
            if self._closed:
                raise StoreError(self.location, "it has been closed")
            self._calls += 1
        try:
            yield
        except IntegrityError as error:
            raise ConflictError from error
        except Exception as error:
            if not isinstance(error, (PersistenceError, OSError, *self._errors)):
                raise
            with suppress(Exception):
                self._recover()
            # Later lines can quote the row that failed.
            cause = str(error).strip().partition("\n")[0].rstrip(".")
            raise StoreError(self.location, cause) from error
        finally:
            with self._use:
                self._calls -= 1
                self._use.notify_all()
