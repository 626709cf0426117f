"""A log as the viewer needs it: every position, through each pair of eyes that the caller may use."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from match_api.v1.log_pb2 import Sight
from match_domain.engine.errors import MatchError
from match_domain.log.replay import applying
from match_domain.review.outcomes import how_it_stands
from match_domain.review.story import Narrator, Told
from match_domain.scenes.parts import Part, Weight
from matchctl.commands.viewers import Reading

# A seat, SPECTATOR, or None for the full view.
Eyes = int | None


@dataclass(frozen=True)
class Position:
    table: Sequence[Part]
    stands: str
    over: bool


class Reel:
    """One viewer's story and tables. A log that breaks is kept up to the break."""

    def __init__(self, seen: Sequence[Sight]) -> None:
        narrator = Narrator(seen[0])
        match = narrator.match
        self.told: list[Told] = []
        self.positions: list[Position] = []
        self.damage = ""
        try:
            for sight in seen:
                told = narrator.tell(sight)
                with applying(sight.number):
                    self.positions.append(Position(narrator.scene.table(), how_it_stands(match), match.over))
                self.told.append(told)
        except MatchError as error:
            if not self.told:
                raise
            self.damage = str(error)
        self.title, self.players = match.spec.title, match.players
        self.turns, self.key_moments = self._entries_with(Weight.HEADING), self._entries_with(Weight.KEY)

    def __len__(self) -> int:
        return len(self.told)

    def _entries_with(self, weight: Weight) -> list[int]:
        return [number for number, told in enumerate(self.told, 1) if any(one.weight is weight for one in told.lines)]


class Recording:
    """A reel is made when it is first asked for."""

    def __init__(self, reading: Reading) -> None:
        self.viewpoints = reading.viewpoints
        self.warning = reading.alteration()
        self.reel = cache(lambda eyes: Reel(reading.seen_by(eyes)))
