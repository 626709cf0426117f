"""A store: its identity, and its repositories."""

import secrets
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from match_api.v1.store_pb2 import StoreCreated
from match_domain.match.opening import newer
from match_service.store.database import Database
from match_service.store.errors import ConflictError
from match_service.store.matches import MatchRepository
from match_service.store.records import STORE_STREAM, Record
from match_service.store.tokens import TokenRepository
from match_service.store.tournaments import VERSION_WITH_TOURNAMENTS, TournamentRepository

# The newest that can be read. A store is made in the first, so that every release can open it.
STORE_VERSION = VERSION_WITH_TOURNAMENTS
_FIRST_VERSION = 1


class Store:
    """The repositories on one database.

    Every method, and those of the repositories, blocks and may be called from any thread.
    """

    identity: StoreCreated

    def __init__(self, location: str | Path) -> None:
        self._database = database = Database(location)
        self.matches = MatchRepository(database)
        self.tokens = TokenRepository(database)
        self.tournaments = TournamentRepository(database)
        database.open(self._prepare)
        self.location = database.location
        self.poll_seconds = database.poll_seconds
        self.listening = database.listening
        self.check_writable = database.check_writable
        self.abandon = database.abandon

    def take_identity(self, identity: StoreCreated) -> None:
        """Become the store that is being moved here, so that its command ids keep their meaning."""
        earlier = self._database.read(STORE_STREAM)
        self._database.append([Record(STORE_STREAM, len(earlier) + 1, identity, self.identity)])
        self.identity = identity

    def present_identity(self) -> StoreCreated:
        """With the version that the store has by now."""
        identity: StoreCreated = self._database.read(STORE_STREAM)[-1]
        return identity

    def command_key(self, command_id: str) -> str:
        """What a command that makes a match or a tournament is remembered by."""
        return sha256(self.identity.store_id + command_id.encode()).hexdigest()[:16]

    def position(self) -> int:
        """A number that grows with every event."""
        with self._database.index() as index:
            return index.position()

    def probe(self) -> None:
        """Raises unless the store is where it was, and answers."""
        self._database.probe()

    def last_heartbeat(self) -> int:
        with self._database.index() as index:
            return index.last_heartbeat()

    def beat(self, time: int, future: int) -> None:
        with self._database.index() as index:
            index.beat(time, future)

    def close(self) -> None:
        self._database.close()

    def _prepare(self) -> None:
        database = self._database
        if not database.read(STORE_STREAM):
            created = StoreCreated(format_version=_FIRST_VERSION, store_id=secrets.token_bytes(16))
            with suppress(ConflictError):
                database.append([Record(STORE_STREAM, 1, created)])
        self.identity = self.present_identity()
        if self.identity.format_version > STORE_VERSION:
            raise newer(f"The store {database.location} is in format version {self.identity.format_version}")
        self.matches.rebuild_missing_index()
        if self.identity.format_version >= VERSION_WITH_TOURNAMENTS:
            self.tournaments.rebuild_missing_tasks()
