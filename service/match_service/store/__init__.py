"""Repositories on an event store. Nothing outside this package knows the eventsourcing library."""

from match_service.store.database import CLOSE_SECONDS, is_url
from match_service.store.errors import ConflictError, StoreError, for_callers, no_such_match
from match_service.store.index import Place
from match_service.store.matches import NEWEST, Change, MatchRepository
from match_service.store.store import STORE_VERSION, Store
from match_service.store.tasks import EVERY_TABLE, Task, Waiting
from match_service.store.tokens import TokenRepository
from match_service.store.tournaments import TournamentChange, TournamentRepository

__all__ = [
    "CLOSE_SECONDS",
    "EVERY_TABLE",
    "NEWEST",
    "STORE_VERSION",
    "Change",
    "ConflictError",
    "MatchRepository",
    "Place",
    "Store",
    "StoreError",
    "Task",
    "TokenRepository",
    "TournamentChange",
    "TournamentRepository",
    "Waiting",
    "for_callers",
    "is_url",
    "no_such_match",
]
