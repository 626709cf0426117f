"""Puts the players in order: by points, and then by each tie-break in turn."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import groupby
from operator import attrgetter

from match_domain.tournament.tie_breaks.head_to_head import meetings, players_below
from match_domain.tournament.tie_breaks.names import DESCRIPTIONS, tie_break_names
from match_domain.tournament.tie_breaks.opponents_scores import OpponentsScores
from match_domain.tournament.tie_breaks.percentages import Percentages
from match_domain.tournament.tie_breaks.records import Points, Results, RoundRecord
from match_domain.tournament.tie_breaks.sums import Sum, Term, total

_HEAD_TO_HEAD = "head-to-head"
Records = Mapping[int, Sequence[RoundRecord]]


@dataclass(frozen=True)
class Ranked:
    number: int
    # Equal players share one: 1, 2, 2, 4.
    rank: int
    points: Fraction
    tie_breaks: dict[str, Fraction]


@dataclass(frozen=True)
class Working:
    """How one player's tie-break comes about."""

    name: str
    title: str
    meaning: str
    terms: tuple[Term, ...]
    formula: str
    value: Fraction


class Ranking:
    """The standings after `rounds` rounds have been paired. Records of later rounds are left out.

    Keep one to explain many players: what they have in common is worked out once.
    """

    def __init__(
        self, records: Records, points: Points, names: Sequence[str], rounds: int, *, round_robin: bool = False
    ) -> None:
        so_far = {
            number: sorted((record for record in own if record.round <= rounds), key=attrgetter("round"))
            for number, own in records.items()
        }
        scores = {number: total(record.points for record in own) for number, own in so_far.items()}
        self._results = Results(so_far, scores, points, rounds, round_robin)
        self._names = tie_break_names(names)
        shares, opponents = Percentages(self._results), OpponentsScores(self._results)
        self._sums: dict[str, Callable[[int], Sum]] = {
            "omw": shares.omw,
            "gw": shares.gw,
            "ogw": shares.ogw,
            "buchholz": opponents.buchholz,
            "buchholz-cut1": opponents.buchholz_cut1,
            "sonneborn-berger": opponents.sonneborn_berger,
        }
        self._values: dict[tuple[str, int], Fraction] = {}

    def ranked(self) -> list[Ranked]:
        """From the first down. Equal players are listed by number."""
        ranked: list[Ranked] = []
        for level in self._levels(self._names):
            place = len(ranked) + 1
            for number in level:
                values = {name: self._value(name, number) for name in self._names}
                ranked.append(Ranked(number, place, self._results.scores[number], values))
        return ranked

    def explain(self, number: int) -> list[Working]:
        return [self._working(name, number) for name in self._names]

    def _working(self, name: str, number: int) -> Working:
        if name == _HEAD_TO_HEAD:
            tied = self._ties[number]
            terms = meetings(self._results, number, tied)
            formula = f"players below in a tie of {len(tied)}" if len(tied) > 1 else "tied with nobody"
        else:
            added = self._sums[name](number)
            terms, formula = [part.term() for part in added.parts], added.formula()
        return Working(name, *DESCRIPTIONS[name], tuple(terms), formula, self._value(name, number))

    def _value(self, name: str, number: int) -> Fraction:
        if (name, number) not in self._values:
            if name == _HEAD_TO_HEAD:
                below = players_below(self._results, list(self._ties[number]))
                self._values |= {(name, one): Fraction(count) for one, count in below.items()}
            else:
                self._values[name, number] = self._sums[name](number).value()
        return self._values[name, number]

    @cached_property
    def _ties(self) -> dict[int, frozenset[int]]:
        """The players with whom each is level when it comes to head to head, themselves included."""
        levels = map(frozenset, self._levels(self._names[: self._names.index(_HEAD_TO_HEAD)]))
        return {number: level for level in levels for number in level}

    def _levels(self, names: Sequence[str]) -> list[list[int]]:
        """The groups of players whom points and these tie-breaks do not separate, from the best down."""
        keys = {
            number: (score, *(self._value(name, number) for name in names))
            for number, score in self._results.scores.items()
        }
        order = sorted(sorted(keys), key=keys.__getitem__, reverse=True)
        return [list(level) for _, level in groupby(order, key=keys.__getitem__)]
