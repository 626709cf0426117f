"""The event store. Nothing outside this package knows the eventsourcing library."""

from match_service.store.store import Change, ConflictError, Store

__all__ = ["Change", "ConflictError", "Store"]
