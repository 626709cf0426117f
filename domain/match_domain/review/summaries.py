"""Puts match summaries into words, and totals those of many matches."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from match_api.v1.games_pb2 import Ending, MatchEnded
from match_api.v1.service_pb2 import MatchSummary, Status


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
class Totals:
    """Who won finished matches and how. A draw is a match with no winner."""

    wins_by_seat: Counter[int]
    draws: int
    endings: Counter[str]
    # In entries, shortest first.
    lengths: list[int]


def totals(matches: Sequence[MatchSummary]) -> Totals:
    results = [match.result for match in matches]
    return Totals(
        wins_by_seat=Counter(seat for result in results for seat in result.winners),
        draws=sum(not result.winners for result in results),
        endings=Counter(f"{result.condition.replace('_', ' ')} ({ending_word(result)})" for result in results),
        lengths=sorted(match.entries for match in matches),
    )
