"""The repository of tournaments: their list, each one's log and secrets, and the tasks that are left."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from match_api.v1.store_pb2 import StoreCreated, StoredTournament, TableClaim, TournamentListed, TournamentSecrets
from match_api.v1.tournament_log_pb2 import TournamentEntry
from match_service.store import tasks
from match_service.store.database import Database
from match_service.store.records import (
    CLAIM_STREAM,
    STORE_STREAM,
    TOURNAMENT_SECRETS_STREAM,
    TOURNAMENT_STREAM,
    TOURNAMENTS_STREAM,
    Record,
)
from match_service.store.tasks import EVERY_TABLE, Task, Waiting

# The first release would play a tournament's matches without its checks, so it must refuse the store.
VERSION_WITH_TOURNAMENTS = 2


@dataclass(frozen=True)
class TournamentChange:
    """What is saved together or not at all. Nothing is saved unless the store has the entry that it `follows`."""

    tournament_id: str
    entries: Sequence[TournamentEntry] = ()
    secrets: Sequence[TournamentSecrets] = ()
    follows: TournamentEntry | None = None
    # By the id of each table's first match. A second claim on a table is a conflict.
    claims: Mapping[str, TableClaim] = field(default_factory=dict)
    # For a new tournament: its line in the list, and the store's new version.
    listing: Sequence[Record] = ()
    # True to leave one task for all of its tables, and not one for each entry.
    every_table: bool = False

    def records(self) -> Iterator[Record]:
        yield from self.listing
        for index, entry in enumerate(self.entries):
            yield Record(TOURNAMENT_STREAM + self.tournament_id, entry.number, entry, None if index else self.follows)
        for secrets in self.secrets:
            yield Record(TOURNAMENT_SECRETS_STREAM + self.tournament_id, secrets.entry, secrets)
        for match_id, claim in self.claims.items():
            yield Record(CLAIM_STREAM + match_id, 1, claim)

    def tasks(self) -> Iterator[Task]:
        for number in [EVERY_TABLE] if self.every_table else [entry.number for entry in self.entries]:
            yield Task(self.tournament_id, number)


class LaterEntries(NamedTuple):
    entries: list[TournamentEntry]
    # By entry.
    secrets: dict[int, TournamentSecrets]


class TournamentRepository:
    """It reads. Changes are saved with those of matches, since some must be one transaction with them."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def listed(self) -> list[TournamentListed]:
        """Oldest first."""
        return self._database.read(TOURNAMENTS_STREAM)

    def opening(
        self,
        earlier: Sequence[TournamentListed],
        listed: TournamentListed,
        entries: Sequence[TournamentEntry],
        secrets: Sequence[TournamentSecrets],
    ) -> TournamentChange:
        """What adds a tournament to the list after those `earlier`. The first also raises the store's version."""
        listing = [Record(TOURNAMENTS_STREAM, len(earlier) + 1, listed, earlier[-1] if earlier else None)]
        identities: list[StoreCreated] = self._database.read(STORE_STREAM)
        if (identity := identities[-1]).format_version < VERSION_WITH_TOURNAMENTS:
            raised = StoreCreated(format_version=VERSION_WITH_TOURNAMENTS, store_id=identity.store_id)
            listing.append(Record(STORE_STREAM, len(identities) + 1, raised, identity))
        return TournamentChange(listed.tournament_id, entries, secrets, listing=listing, every_table=True)

    def entries(self, tournament_id: str, after: int = 0) -> list[TournamentEntry]:
        """A log after some entry, unchecked. Empty for a tournament that is not stored."""
        return self._database.read(TOURNAMENT_STREAM + tournament_id, after)

    def with_secrets(self, tournament_id: str, start: int) -> LaterEntries:
        """A log from some entry on, and the secrets of those after it. From 0, all of both."""
        entries = self.entries(tournament_id, max(0, start - 1))
        last = entries[-1].number if entries else 0
        secrets = self._database.read(TOURNAMENT_SECRETS_STREAM + tournament_id, start) if last > start else ()
        return LaterEntries(entries, {one.entry: one for one in secrets if one.entry <= last})

    def whole(self, listed: TournamentListed) -> StoredTournament:
        entries, secrets = self.with_secrets(listed.tournament_id, 0)
        return StoredTournament(listed=listed, entries=entries, secrets=secrets.values())

    def last_entries(self, ids: Sequence[str]) -> dict[str, bytes]:
        """As they are stored. An entry ends with its signature."""
        with self._database.index() as index:
            return index.last_events(TOURNAMENT_STREAM, ids)

    def claims(self, match_ids: Sequence[str]) -> dict[str, TableClaim]:
        """The claims that there are on tables, by the id of each one's first match."""
        with self._database.index() as index:
            stored = index.last_events(CLAIM_STREAM, match_ids)
        return {match_id: TableClaim.FromString(claim) for match_id, claim in stored.items()}

    def tasks(self, tournament_id: str) -> list[Task]:
        with self._database.index() as index:
            return tasks.tasks_of(index, tournament_id)

    def finish(self, tournament_id: str, done: Sequence[Task], entry: int, due: int | None) -> None:
        """Remove tasks, and note when the round's clock is next due as of an entry."""
        with self._database.index() as index, index.writing() as execute:
            # First, as its row's lock keeps two replicas from deleting the same tasks in different orders.
            tasks.set_clock(execute, tournament_id, entry, due)
            tasks.finish_tasks(execute, done)

    def waiting(self) -> Waiting:
        with self._database.index() as index:
            return tasks.waiting(index)

    def rebuild_missing_tasks(self) -> None:
        with self._database.index() as index:
            if not index.has_tables(*tasks.TABLES) and (listed := self.listed()):
                with index.writing() as execute:
                    tasks.add_tasks(execute, [Task(one.tournament_id, EVERY_TABLE) for one in listed])
