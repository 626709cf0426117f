"""What the tie-breaks are worked out from: what each player did in each round."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from fractions import Fraction


class How(StrEnum):
    PLAYED = auto()
    FORFEIT = auto()
    # Given by the pairing.
    BYE = auto()
    # Asked for, and worth any points.
    REQUESTED_BYE = auto()
    # Not yet entered, dropped, or left out.
    ABSENT = auto()


class Outcome(StrEnum):
    WIN = auto()
    DRAW = auto()
    LOSS = auto()


@dataclass(frozen=True)
class Points:
    win: Fraction
    draw: Fraction
    loss: Fraction


@dataclass(frozen=True)
class RoundRecord:
    """One player's round. A player whose table is still out has none for that round."""

    round: int
    how: How
    points: Fraction
    # None for a requested bye and an absence.
    outcome: Outcome | None = None
    # Several in a pod.
    opponents: tuple[int, ...] = ()
    # Won, lost and drawn, as played.
    games: tuple[int, int, int] = (0, 0, 0)


@dataclass(frozen=True)
class Results:
    """A whole tournament so far."""

    # By player's number, in the order of the rounds.
    records: Mapping[int, Sequence[RoundRecord]]
    # The sum of each player's points.
    scores: Mapping[int, Fraction]
    points: Points
    # How many have been paired.
    rounds: int
    round_robin: bool

    def is_full_bye(self, record: RoundRecord) -> bool:
        return record.how is How.BYE or (record.how is How.REQUESTED_BYE and record.points >= self.points.win)

    def counts_as_played(self, record: RoundRecord) -> bool:
        """For FIDE's tie-breaks, which take a forfeit for a game only in a round robin."""
        return record.how is How.PLAYED or (self.round_robin and record.how is How.FORFEIT)
