"""The repository of matches: each one's log and secrets, and the projection that lists them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from match_api.v1.log_pb2 import Entry, Setting
from match_api.v1.receipts_pb2 import Seal
from match_api.v1.service_pb2 import MatchSummary
from match_api.v1.store_pb2 import MatchMade, MatchSecrets, TournamentGame
from match_domain.engine.errors import MatchError
from match_domain.log.replay import replay
from match_domain.match.match import Match
from match_service.store.database import Database
from match_service.store.errors import not_stored
from match_service.store.index import Place
from match_service.store.records import COMMAND_STREAM, IMPORTS_STREAM, MATCH_STREAM, SECRETS_STREAM, Record
from match_service.store.tasks import Task
from match_service.store.tournaments import TournamentChange

# A position beyond every match, from which a list starts.
NEWEST = 2**62


@dataclass(slots=True)
class Change:
    """What is saved together or not at all. `summary` is given when more than the entry count has changed.

    Nothing is saved unless the store has the entry that the change `follows`, whose hash stands for all before it.
    """

    match_id: str
    entries: Sequence[Entry]
    summary: MatchSummary | None = None
    secrets: MatchSecrets | None = None
    follows: Entry | None = None
    # The secrets that these replace, which the store must likewise have.
    replaces: MatchSecrets | None = None
    # For a new match, the command that makes it. A second match under one key is a conflict.
    command_key: str = ""
    # For an import, each match that its log speaks of, and how many imports did so before. Any more is a conflict.
    imports: Mapping[str, int] = field(default_factory=dict)
    # The game that the match is, if its tournament must hear of these entries.
    game: TournamentGame | None = None

    def __post_init__(self) -> None:
        if self.entries and self.entries[0].number != (self.follows.number if self.follows else 0) + 1:
            raise ValueError("A change must start a log, or give the entry that it follows.")

    def records(self) -> Iterator[Record]:
        for index, entry in enumerate(self.entries):
            yield Record(MATCH_STREAM + self.match_id, entry.number, entry, None if index else self.follows)
        if self.secrets is not None:
            yield Record(SECRETS_STREAM + self.match_id, self.secrets.reseats + 1, self.secrets, self.replaces)
        if self.command_key:
            yield Record(COMMAND_STREAM + self.command_key, 1, MatchMade(match_id=self.match_id))
        for match_id, before in self.imports.items():
            last = self.entries[-1]
            seal = Seal(entry=last.number, hash=last.hash, signature=last.signature)
            yield Record(IMPORTS_STREAM + match_id, before + 1, seal)

    def tasks(self) -> Iterator[Task]:
        if game := self.game:
            yield Task(game.tournament_id, self.entries[-1].number, self.match_id, game.pairing, game.table)


class MatchRepository:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, match_id: str) -> Match:
        return replay(self.log(match_id))

    def log(self, match_id: str) -> list[Entry]:
        """The entries as they are, unchecked, so that a damaged log can still be audited."""
        entries = self.entries(match_id)
        if not entries:
            raise not_stored(match_id)
        return entries

    def entries(self, match_id: str, after: int = 0) -> list[Entry]:
        """A log after some entry. Empty for a match that is not stored."""
        return self._database.read(MATCH_STREAM + match_id, after)

    def secrets(self, match_id: str) -> MatchSecrets:
        """A match's seeds and ticket locks. Empty for an imported match."""
        stored: list[MatchSecrets] = self._database.read(SECRETS_STREAM + match_id)
        return stored[-1] if stored else MatchSecrets()

    def made_by(self, command_key: str) -> str:
        """The id of the match that a command made, if any. The first release used the key itself as the id."""
        if made := self._database.read(COMMAND_STREAM + command_key):
            return str(made[0].match_id)
        return command_key if self.entries(command_key) else ""

    def command_keys(self) -> dict[str, str]:
        """The keys of commands, by the id of the match that each made."""
        with self._database.index() as index:
            keys = index.streams(COMMAND_STREAM)
        return {self.made_by(key): key for key in keys}

    def imports(self, match_id: str) -> int:
        """How many imported logs have spoken of a match."""
        return len(self._database.read(IMPORTS_STREAM + match_id))

    def save(self, changes: Sequence[Change | TournamentChange]) -> None:
        """Save in one transaction, along with any changes to tournaments."""
        self._database.append(
            [record for change in changes for record in change.records()],
            [change.summary for change in changes if isinstance(change, Change) and change.summary is not None],
            [task for change in changes for task in change.tasks()],
        )

    def ids(self) -> list[str]:
        """Every match's id, oldest first."""
        with self._database.index() as index:
            return index.streams(MATCH_STREAM)

    def ids_starting(self, prefix: str, limit: int) -> list[str]:
        with self._database.index() as index:
            return index.ids_starting(prefix, limit)

    def summary(self, match_id: str) -> MatchSummary | None:
        """A match's summary, read without the log.

        Its count of entries may lag in mid-play. None if the log has no sound summary.
        """
        with self._database.index() as index:
            summary = index.summary(match_id)
        return summary if summary is not None and summary.game else None

    def with_rewinds(self, ids: Sequence[str]) -> dict[str, list[MatchSummary]]:
        """For each id that is stored, the summaries of its match and of each rewind. They have their seals."""
        found: dict[str, list[MatchSummary]] = {}
        wanted = {match_id: match_id for match_id in ids}
        with self._database.index() as index:
            while summaries := index.summaries(list(wanted)):
                for summary in summaries:
                    found.setdefault(wanted[summary.id], []).append(summary)
                wanted = {one.superseded_by: wanted[one.id] for one in summaries if one.superseded_by}
        return found

    def page(self, game: str, labels: Sequence[Setting], before: int, limit: int) -> list[tuple[int, MatchSummary]]:
        """Matches with their positions, newest first."""
        with self._database.index() as index:
            return index.page(game, labels, before, limit)

    def deadlines(self) -> dict[str, int]:
        """The next deadline of each match whose clock runs."""
        with self._database.index() as index:
            return index.deadlines()

    def last_place(self) -> Place:
        """The store's last event."""
        with self._database.index() as index:
            places = index.places_from(index.position())
        return places[-1] if places else Place(0, "", 0, b"")

    def grown_since(self, place: Place) -> tuple[Place, dict[str, Place]] | None:
        """The store's last event, and the last entry of each match that has grown. None if the store has gone back."""
        with self._database.index() as index:
            places = index.places_from(place.position)
        if places[:1] != [place]:
            return None
        entries = (one for one in places[1:] if one.stream.startswith(MATCH_STREAM))
        return places[-1], {one.stream.removeprefix(MATCH_STREAM): one for one in entries}

    def rebuild_missing_index(self) -> None:
        with self._database.index() as index:
            if not index.has_tables("match_index", "match_labels"):
                index.rebuild_index(map(self._summarise, index.streams(MATCH_STREAM)))

    def _summarise(self, match_id: str) -> MatchSummary:
        try:
            return self.get(match_id).summary()
        except MatchError:
            # Still listed, so that an audit can find it and say what is wrong.
            return MatchSummary(id=match_id)
