"""Standings from match summaries: a point for a win and half for a draw, then the opponents' points."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from match_api.v1.games_pb2 import MatchEnded
from match_api.v1.log_pb2 import Setting
from match_api.v1.service_pb2 import MatchSummary
from match_domain.engine.text import folded

BYE = Setting(name="bye", value="yes")
# By the player's outcome, which is how a bye carries its points.
BYE_NAMES = {"win": "bye", "draw": "half-point bye", "loss": "zero-point bye", "void": "voided bye"}


def counts(match: MatchSummary) -> bool:
    """Only originals and their last rewinds do."""
    return not match.what_if and not match.superseded_by


def players_of(match: MatchSummary) -> Sequence[str]:
    """Without the names that fill the other seats of a bye."""
    return match.players[:1] if BYE in match.labels else match.players


def outcome_for(result: MatchEnded, seat: int) -> str:
    lists = (("win", result.winners), ("draw", result.drawn), ("void", result.voided))
    return next((word for word, seats in lists if seat in seats), "loss")


@dataclass
class Standing:
    player: str
    outcomes: Counter[str] = field(default_factory=Counter)
    opponents: list[str] = field(default_factory=list)
    opponents_points: float = 0
    rank: int = 0

    @property
    def points(self) -> float:
        return self.outcomes["win"] + self.outcomes["draw"] / 2


def standings(matches: Iterable[MatchSummary]) -> list[Standing]:
    """Names are compared as in a pairings sheet. Players who are level on both counts share a rank."""
    table: dict[str, Standing] = {}
    for match in matches:
        seats = dict(enumerate(players_of(match), 1))
        for name in seats.values():
            table.setdefault(folded(name), Standing(name))
        if not match.HasField("result"):
            continue
        playing = {seat: folded(name) for seat, name in seats.items() if seat not in match.result.voided}
        for seat, key in playing.items():
            table[key].outcomes[outcome_for(match.result, seat)] += 1
            table[key].opponents += [other for other in playing.values() if other != key]
    for standing in table.values():
        standing.opponents_points = sum(table[key].points for key in standing.opponents)
    ranked = sorted(table.values(), key=lambda one: (-one.points, -one.opponents_points, one.player.casefold()))
    first_at: dict[tuple[float, float], int] = {}
    for place, standing in enumerate(ranked, 1):
        standing.rank = first_at.setdefault((standing.points, standing.opponents_points), place)
    return ranked
