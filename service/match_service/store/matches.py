"""The repository of matches: each one's log and secrets, and the projection that lists them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from match_api.v1.log_pb2 import Entry, Setting
from match_api.v1.service_pb2 import MatchSummary
from match_api.v1.store_pb2 import MatchSecrets
from match_domain.engine.errors import MatchError
from match_domain.log.replay import replay
from match_domain.match.match import Match
from match_service.store.database import Database
from match_service.store.errors import no_such_match
from match_service.store.records import MATCH_STREAM, SECRETS_STREAM, Record

# A position beyond every match, from which a list starts.
NEWEST = 2**62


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


class MatchRepository:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, match_id: str) -> Match:
        return replay(self.log(match_id))

    def log(self, match_id: str) -> list[Entry]:
        """The entries as they are, unchecked, so that a damaged log can still be audited."""
        entries = self.entries(match_id)
        if not entries:
            raise no_such_match(match_id)
        return entries

    def entries(self, match_id: str, after: int = 0) -> list[Entry]:
        """Empty for a match that is not stored."""
        return self._database.read(MATCH_STREAM + match_id, after)

    def secrets(self, match_id: str) -> MatchSecrets:
        """Empty for an imported match."""
        stored: list[MatchSecrets] = self._database.read(SECRETS_STREAM + match_id)
        return stored[-1] if stored else MatchSecrets()

    def save(self, changes: Sequence[Change]) -> None:
        records = [record for change in changes for record in change.records()]
        self._database.append(records, [change.summary for change in changes if change.summary is not None])

    def ids(self) -> list[str]:
        """Oldest first."""
        with self._database.index() as index:
            return index.match_ids()

    def ids_starting(self, prefix: str, limit: int) -> list[str]:
        with self._database.index() as index:
            return index.ids_starting(prefix, limit)

    def summary(self, match_id: str) -> MatchSummary | None:
        """Read without the log. Its count of entries may lag in mid-play. None if the log has no sound summary."""
        with self._database.index() as index:
            summary = index.summary(match_id)
        return summary if summary is not None and summary.game else None

    def page(self, game: str, labels: Sequence[Setting], before: int, limit: int) -> list[tuple[int, MatchSummary]]:
        """Matches with their positions, newest first."""
        with self._database.index() as index:
            return index.page(game, labels, before, limit)

    def deadlines(self) -> dict[str, int]:
        """The next deadline of each match whose clock runs."""
        with self._database.index() as index:
            return index.deadlines()

    def grown_since(self, position: int) -> tuple[int, dict[str, int]]:
        """The store's position now, and the last entry of each match that has grown since the given one."""
        with self._database.index() as index:
            changes = index.changes_after(position)
        grown = {
            stream.removeprefix(MATCH_STREAM): number
            for _, stream, number in changes
            if stream.startswith(MATCH_STREAM)
        }
        return changes[-1][0] if changes else position, grown

    def rebuild_missing_index(self) -> None:
        with self._database.index() as index:
            if not index.has_index():
                index.rebuild_index(map(self._summarise, index.match_ids()))

    def _summarise(self, match_id: str) -> MatchSummary:
        try:
            return self.get(match_id).summary()
        except MatchError:
            # Still listed, so that an audit can find it and say what is wrong.
            return MatchSummary(id=match_id)
