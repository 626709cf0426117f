"""Protobuf messages as the library's events."""

from dataclasses import dataclass
from typing import Any

from eventsourcing.domain import DomainEventProtocol
from eventsourcing.persistence import Mapper, StoredEvent
from google.protobuf.message import DecodeError, Message

from match_api.v1.log_pb2 import Entry
from match_api.v1.receipts_pb2 import Seal
from match_api.v1.store_pb2 import (
    MatchMade,
    MatchSecrets,
    StoreCreated,
    TableClaim,
    TokensChanged,
    TournamentListed,
    TournamentSecrets,
)
from match_api.v1.tournament_log_pb2 import TournamentEntry
from match_domain.engine.errors import MatchError, Reason
from match_domain.match.opening import newer

# Fixed names. The library's own mapper would store Python paths, and import whatever a row names.
TOPICS: dict[type[Message], str] = {
    Entry: "matchctl.entry",
    MatchMade: "matchctl.made",
    MatchSecrets: "matchctl.secrets",
    Seal: "matchctl.import",
    StoreCreated: "matchctl.store",
    TableClaim: "matchctl.claim",
    TokensChanged: "matchctl.tokens",
    TournamentEntry: "matchctl.tournament-entry",
    TournamentListed: "matchctl.tournament",
    TournamentSecrets: "matchctl.tournament-secrets",
}
_TYPES = {topic: kind for kind, topic in TOPICS.items()}

CLAIM_STREAM = "claim/"
COMMAND_STREAM = "command/"
IMPORTS_STREAM = "imports/"
MATCH_STREAM = "match/"
SECRETS_STREAM = "secrets/"
STORE_STREAM = "store"
TOKENS_STREAM = "tokens"
TOURNAMENT_STREAM = "tournament/"
TOURNAMENT_SECRETS_STREAM = "tournament-secrets/"
TOURNAMENTS_STREAM = "tournaments"


@dataclass(slots=True)
class Record:
    originator_id: str
    originator_version: int
    message: Any
    # What the stream must hold at the version before, or this record is not saved.
    follows: Message | None = None


class ProtobufMapper(Mapper[str]):
    def to_stored_event(self, domain_event: DomainEventProtocol[str]) -> StoredEvent:
        assert isinstance(domain_event, Record)
        message = domain_event.message
        stream, version = domain_event.originator_id, domain_event.originator_version
        return StoredEvent(stream, version, TOPICS[type(message)], message.SerializeToString())

    def to_domain_event(self, stored_event: StoredEvent) -> Record:
        stream, version = str(stored_event.originator_id), stored_event.originator_version
        kind = _TYPES.get(stored_event.topic)
        if kind is None:
            raise newer(f"The store holds an event of the kind {stored_event.topic!r}")
        try:
            return Record(stream, version, kind.FromString(stored_event.state))
        except (DecodeError, TypeError):
            if kind not in (Entry, TournamentEntry):
                raise MatchError(Reason.REASON_DAMAGED, f"The store's record {stream} cannot be read.") from None
            # Left for the chain to catch, so that an audit still vouches for the entries before it.
            return Record(stream, version, kind(number=version))
