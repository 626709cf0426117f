"""Puts match summaries into words, and totals those of many matches."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist

from match_api.v1.games_pb2 import Ending, MatchEnded
from match_api.v1.service_pb2 import MatchSummary, SimulateMatchesResponse, Status

_Z = NormalDist().inv_cdf(0.975)


def status_word(summary: MatchSummary) -> str:
    return Status.Name(summary.status).removeprefix("STATUS_").lower()


def ending_word(result: MatchEnded) -> str:
    return Ending.Name(result.ending).removeprefix("ENDING_").lower()


def outcome(summary: MatchSummary) -> str:
    if not summary.HasField("result"):
        return status_word(summary)
    return _outcome(summary.players, summary.result)


def overruled(summary: MatchSummary) -> str:
    """How play ended, if a ruling has replaced that result, as in "Bo won (rules)"."""
    if not summary.HasField("overruled_result"):
        return ""
    return f"{_outcome(summary.players, summary.overruled_result)} ({ending_word(summary.overruled_result)})"


def _outcome(players: Sequence[str], result: MatchEnded) -> str:
    if result.winners:
        return f"{' and '.join(players[seat - 1] for seat in result.winners)} won"
    return "drawn" if result.drawn else "void" if len(result.voided) == len(players) else "no winner"


@dataclass(frozen=True)
class Share:
    count: int
    of: int

    @property
    def fraction(self) -> float:
        return self.count / self.of

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's score interval at 95%, which holds for few matches and for shares near 0 or 1."""
        square = _Z**2
        middle = (self.count + square / 2) / (self.of + square)
        reach = _Z * sqrt(self.count * (1 - self.fraction) + square / 4) / (self.of + square)
        return max(0.0, middle - reach), min(1.0, middle + reach)


@dataclass(frozen=True)
class Totals:
    """Who won simulated matches and how (G8). A draw is a match with no winner."""

    wins_by_seat: list[Share]
    # None from a server that does not report turns.
    first_mover_wins: Share | None
    drawn: Share
    # With a winner, and not at a limit.
    won_by_the_book: Share
    # By condition and ending, the most common first.
    endings: dict[tuple[str, str], Share]
    # Both shortest first.
    turns: list[int]
    entries: list[int]


def totals(played: Sequence[SimulateMatchesResponse]) -> Totals:
    def share(hits: Iterable[bool]) -> Share:
        return Share(sum(hits), len(played))

    results = [one.match.result for one in played]
    seats = range(1, len(played[0].match.players) + 1)
    endings = Counter((result.condition, ending_word(result)) for result in results)
    turns = sorted(one.turns for one in played if one.turns)
    return Totals(
        wins_by_seat=[share(seat in result.winners for result in results) for seat in seats],
        first_mover_wins=share(one.first_mover in one.match.result.winners for one in played) if turns else None,
        drawn=share(not result.winners for result in results),
        won_by_the_book=share(bool(result.winners) and result.ending == Ending.ENDING_RULES for result in results),
        endings={ending: Share(count, len(played)) for ending, count in endings.most_common()},
        turns=turns,
        entries=sorted(one.match.entries for one in played),
    )
