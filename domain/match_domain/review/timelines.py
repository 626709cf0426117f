"""Lays a log out for stepping through: the table after every entry, from each viewpoint that is open."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from match_api.v1.log_pb2 import Sight
from match_domain.engine.errors import MatchError
from match_domain.log.replay import applying
from match_domain.review.outcomes import how_it_stands
from match_domain.review.story import Narrator, Told
from match_domain.review.viewers import VisibleLog
from match_domain.scenes.parts import Part, Weight


@dataclass(frozen=True)
class Step:
    """How things stand after one entry."""

    table: Sequence[Part]
    stands: str
    over: bool


class Timeline:
    """One viewer's story and tables. A log that breaks is kept up to the break."""

    def __init__(self, seen: Sequence[Sight]) -> None:
        narrator = Narrator(seen[0])
        match = narrator.match
        self.told: list[Told] = []
        self.steps: list[Step] = []
        self.damage = ""
        try:
            for sight in seen:
                told = narrator.tell(sight)
                with applying(sight.number):
                    self.steps.append(Step(narrator.scene.table(), how_it_stands(match), match.over))
                self.told.append(told)
        except MatchError as error:
            if not self.told:
                raise
            self.damage = str(error)
        self.spec, self.players = match.spec, match.players
        self.turns, self.key_moments = self._entries_with(Weight.HEADING), self._entries_with(Weight.KEY)

    def __len__(self) -> int:
        return len(self.told)

    def _entries_with(self, weight: Weight) -> list[int]:
        return [number for number, told in enumerate(self.told, 1) if any(one.weight is weight for one in told.lines)]


class Timelines:
    """A log's timeline for each viewer. A timeline is made when it is first asked for."""

    def __init__(self, log: VisibleLog) -> None:
        self.viewpoints = log.viewpoints
        self.warning = log.alteration()
        self.of = cache(lambda viewpoint: Timeline(log.seen_by(viewpoint)))
