"""Standings from match summaries: a point for a win and half for a draw, then the opponents' points."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from match_api.v1.games_pb2 import MatchEnded
from match_api.v1.log_pb2 import Setting
from match_api.v1.service_pb2 import MatchSummary
from match_domain.engine.text import folded

BYE = Setting(name="bye", value="yes")
# By the player's outcome, which is how a bye carries its points.
BYE_NAMES = {"win": "bye", "draw": "half-point bye", "loss": "zero-point bye", "void": "voided bye"}


def counts(match: MatchSummary) -> bool:
    """Whether a match counts in results. Only originals and their last rewinds do."""
    return not match.what_if and not match.superseded_by


def is_void(match: MatchSummary) -> bool:
    return len(match.result.voided) == len(match.players)


def players_of(match: MatchSummary) -> Sequence[str]:
    """A match's players, without the names that fill the other seats of a bye."""
    return match.players[:1] if BYE in match.labels else match.players


def outcome_for(result: MatchEnded, seat: int) -> str:
    lists = (("win", result.winners), ("draw", result.drawn), ("void", result.voided))
    return next((word for word, seats in lists if seat in seats), "loss")


def surplus_byes(matches: Sequence[MatchSummary]) -> list[MatchSummary]:
    """The byes whose player has a later bye or a match's result in that round, as a corrected sheet can leave."""
    scored: dict[str, list[MatchSummary]] = defaultdict(list)
    for match in sorted(matches, key=lambda match: (BYE not in match.labels, match.opened.ToNanoseconds())):
        for seat, name in enumerate(players_of(match), 1):
            if match.HasField("result") and seat not in match.result.voided:
                scored[folded(name)].append(match)
    return [
        match
        for own in scored.values()
        for place, match in enumerate(own, 1)
        if BYE in match.labels and any(_same_round(match, other) for other in own[place:])
    ]


def _same_round(bye: MatchSummary, other: MatchSummary) -> bool:
    """Whether two matches are in one round.

    Without the label `round`, nothing says that two matches share one, except that two byes are labelled alike.
    """
    mine, theirs = (
        {label.name: folded(label.value) for label in match.labels if label.name != "table"} for match in (bye, other)
    )
    shared = mine.keys() & theirs.keys()
    agree = all(mine[name] == theirs[name] for name in shared)
    return bye.game == other.game and (mine == theirs or ("round" in shared and agree))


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


def standings(matches: Sequence[MatchSummary]) -> list[Standing]:
    """Rank the players.

    Names are compared as in a pairings sheet. Players who are level on both counts share a rank.
    """
    table: dict[str, Standing] = {}
    surplus = {bye.id for bye in surplus_byes(matches)}
    for match in matches:
        seats = {seat: name for seat, name in enumerate(players_of(match), 1) if seat not in match.result.voided}
        for name in seats.values():
            table.setdefault(folded(name), Standing(name))
        if not match.HasField("result") or match.id in surplus:
            continue
        playing = {seat: folded(name) for seat, name in seats.items()}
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
