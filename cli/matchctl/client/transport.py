"""How a client reaches the service."""

from abc import ABC, abstractmethod
from collections.abc import Generator
from typing import Any

from match_domain.engine.errors import MatchError, Reason


def closed_error() -> MatchError:
    return MatchError(Reason.REASON_UNAVAILABLE, "The client has been closed.")


class Transport(ABC):
    """Calls by RPC name. A streamed request is an iterator. Every failure is a MatchError."""

    # HOST:PORT, or empty for a local store.
    address = ""
    # Whether the service has ever answered. Before that, a failure is more likely a typo than an outage.
    reached = False
    # Once it is, no failure is worth waiting out.
    closed = False

    @abstractmethod
    def call(self, method: str, request: Any, credential: str) -> Any: ...

    @abstractmethod
    def stream(self, method: str, request: Any, credential: str) -> Generator[Any, None, None]:
        """A call's responses. Closing the generator ends the call."""

    @abstractmethod
    def close(self) -> None: ...
