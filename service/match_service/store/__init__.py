"""The event store. Nothing outside this package knows the eventsourcing library."""

from match_service.store.store import STORE_VERSION, Change, ConflictError, Store, StoreError, is_url, no_such_match

__all__ = ["STORE_VERSION", "Change", "ConflictError", "Store", "StoreError", "is_url", "no_such_match"]
