"""The only way that rules get a random value."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeVar

from match_domain.engine.copying import quickly

T = TypeVar("T")


class Drawn(NamedTuple):
    purpose: str
    bound: int
    value: int


class Chance(ABC):
    """Picks among equally likely outcomes, and remembers each pick for the log."""

    def __init__(self) -> None:
        self.draws: list[Drawn] = []

    def choose(self, purpose: str, outcomes: Sequence[T]) -> T:
        value = self._pick(purpose, outcomes)
        self.draws.append(quickly(Drawn, (purpose, len(outcomes), value)))
        return outcomes[value]

    def choose_several(self, purpose: str, outcomes: Sequence[T], count: int) -> list[T]:
        """As from a shuffled pile: one draw for each, among those that are left."""
        left, chosen = [*outcomes], []
        for bound in range(len(left), len(left) - count, -1):
            value = self._pick(purpose, left)
            self.draws.append(quickly(Drawn, (purpose, bound, value)))
            chosen.append(left.pop(value))
        return chosen

    @abstractmethod
    def _pick(self, purpose: str, outcomes: Sequence[object]) -> int:
        """The index of the outcome."""


class DrawNotRecordedError(Exception):
    """The rules asked for a draw that the record does not hold at that place."""


class RecordedChance(Chance):
    """Gives back a log's draws, so that the rules can be checked without the seed."""

    def __init__(self, record: Iterable[Drawn]) -> None:
        super().__init__()
        self._record = iter(record)

    def _pick(self, purpose: str, outcomes: Sequence[object]) -> int:
        drawn = next(self._record, None)
        if drawn is None or drawn.value >= len(outcomes):
            raise DrawNotRecordedError(f"a draw of one in {len(outcomes)} for {purpose!r}")
        return drawn.value
