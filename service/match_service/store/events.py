"""The eventsourcing application, as each database completes it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Container
from contextlib import AbstractContextManager
from typing import ClassVar

from eventsourcing.application import Application
from eventsourcing.persistence import JSONTranscoder
from eventsourcing.utils import Environment, EnvType

from match_service.store.index import Index
from match_service.store.records import ProtobufMapper


class Events(Application[str], ABC):
    name = "matchctl"
    index: Index
    # The driver's own errors, where the library lets them through.
    errors: ClassVar[tuple[type[Exception], ...]]
    # How often to look for other processes' writes.
    poll_seconds: ClassVar[float]

    def __init_subclass__(cls) -> None:
        """Keep the application's name. The library would rename the application after each subclass."""

    def construct_env(self, name: str, env: EnvType | None = None) -> Environment:
        # The library would let the process's environment redirect the store.
        return Environment(name, {**(env or {}), "ORIGINATOR_ID_TYPE": "text"})

    def construct_mapper(self) -> ProtobufMapper:
        return ProtobufMapper(JSONTranscoder())

    @abstractmethod
    def listening(self, match_ids: Container[str], wake: Callable[[], object]) -> AbstractContextManager[object]:
        """While this lasts, `wake` is called from another thread when another process may have grown those matches."""

    @abstractmethod
    def recover(self) -> None:
        """Make ready for the next call, after any failure."""

    @abstractmethod
    def interrupt(self) -> None:
        """End the queries that wait for the database. It is not used again."""

    def check(self, *, afresh: bool) -> None:
        """Raises if what is open is not the store any more. Unless `afresh`, it may go by the last look."""

    def check_writable(self) -> None:
        """Raises if it is known in advance that no write can work."""
