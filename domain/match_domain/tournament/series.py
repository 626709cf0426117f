"""The games of one table, and the result that they come to."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from match_api.v1.games_pb2 import Ending, MatchEnded
from match_api.v1.log_pb2 import Result, Ruling
from match_api.v1.tournament_log_pb2 import GameEnded, RoundOutcome
from match_api.v1.tournament_pb2 import ResultSource
from match_domain.tournament.plan import DRAW, LOSS, WIN

PLAYED, REPORTED = ResultSource.RESULT_SOURCE_PLAYED, ResultSource.RESULT_SOURCE_REPORTED
RULED, PENALTY = ResultSource.RESULT_SOURCE_RULED, ResultSource.RESULT_SOURCE_PENALTY
TIME = ResultSource.RESULT_SOURCE_TIME


class Score(NamedTuple):
    """Games, from the side of the table's winner."""

    won: int = 0
    lost: int = 0
    drawn: int = 0


@dataclass(frozen=True, slots=True)
class TableOutcome:
    """How a table ended. A player who neither won nor drew has lost, unless it is void."""

    source: ResultSource.ValueType
    winners: tuple[int, ...] = ()
    drawn: tuple[int, ...] = ()
    score: Score = Score()  # noqa: RUF009
    forfeit: bool = False
    voided: bool = False

    def for_player(self, player: int) -> RoundOutcome.ValueType:
        return WIN if player in self.winners else DRAW if player in self.drawn else LOSS

    def score_of(self, player: int) -> Score:
        won, lost, drawn = self.score
        return Score(lost, won, drawn) if self.winners and player not in self.winners else self.score


class OwedRuling(NamedTuple):
    """A ruling that a game's match must get because of an entry of the tournament."""

    entry: int
    ruling: Ruling
    # True if it is to replace a result that the match already has. Otherwise it lapses when the match ends.
    overrides: bool = False

    @property
    def command_id(self) -> str:
        """What the match knows the ruling by, so that it is made once."""
        return f"tournament-{self.entry}-{self.ruling.remove.seat}"


@dataclass(slots=True)
class Game:
    number: int
    # Its own match. A rewind goes on under another id.
    match_id: str
    # In seat order.
    players: tuple[int, ...]
    # Each result that it has had, by the entry that recorded it.
    results: dict[int, GameEnded] = field(default_factory=dict)
    owed: list[OwedRuling] = field(default_factory=list)

    @property
    def latest(self) -> GameEnded | None:
        return next(reversed(self.results.values()), None)

    @property
    def result(self) -> MatchEnded | None:
        """None while it is played, and while a ruling that will replace its result is owed."""
        latest = self.latest
        return None if latest is None or self.owed else latest.result

    @property
    def counts(self) -> bool:
        return self.result is not None and len(self.result.voided) < len(self.players)

    def players_in(self, seats: Iterable[int]) -> tuple[int, ...]:
        return tuple(sorted(self.players[seat - 1] for seat in seats))

    def seats_of(self, players: Iterable[int]) -> list[int]:
        return sorted(self.players.index(player) + 1 for player in players)

    def ruled(self, winners: Iterable[int] = (), drawn: Iterable[int] = ()) -> Result:
        return Result(winners=self.seats_of(winners), drawn=self.seats_of(drawn))

    def voided(self) -> Result:
        return Result(voided=self.seats_of(self.players))

    def record(self, entry: int, ended: GameEnded) -> None:
        """A first result may have come just before a ruling that is owed. A later one is a judge's last word."""
        first = not self.results
        self.results[entry] = ended
        self.owed = [one for one in self.owed if first and one.overrides and not agree(one.ruling.result, ended.result)]


def agree(ruled: Result, result: MatchEnded) -> bool:
    return (ruled.winners, ruled.drawn, ruled.voided) == (result.winners, result.drawn, result.voided)


def wins_needed(best_of: int) -> int:
    return best_of // 2 + 1


def games_won(games: Sequence[Game]) -> Counter[int]:
    results = ((game, game.result) for game in games)
    return Counter(game.players[one.winners[0] - 1] for game, one in results if one and len(one.winners) == 1)


def outcome_of_games(games: Sequence[Game], best_of: int, *, knockout: bool, cut_short: bool) -> TableOutcome | None:
    """None if it takes more play or a judge. A series that is `cut_short` goes to its leader."""
    counted: list[Game] = []
    for game in games:
        if game.result is None:
            break
        if game.counts:
            counted.append(game)
            outcome = _so_far(counted)
            beyond_reach = outcome.score.won - outcome.score.lost > best_of - len(counted)
            level = bool(outcome.drawn) or len(outcome.winners) > 1
            if (beyond_reach or len(counted) >= best_of) and not (knockout and level):
                return outcome
    if not cut_short:
        return None
    # Play did not finish it, however each of its games ended.
    return replace(_so_far(counted), source=RULED) if counted else TableOutcome(RULED, voided=True)


def _so_far(games: Sequence[Game]) -> TableOutcome:
    results = [result for game in games if (result := game.result) is not None]
    source = RULED if any(result.ending == Ending.ENDING_RULING for result in results) else PLAYED
    last = games[-1]
    if len(last.players) > 2:
        return TableOutcome(source, last.players_in(results[-1].winners), last.players_in(results[-1].drawn))
    wins = games_won(games)
    drawn = sum(len(result.winners) == 2 or bool(result.drawn and not result.winners) for result in results)
    behind, ahead = sorted(last.players, key=wins.__getitem__)
    score = Score(wins[ahead], wins[behind], drawn)
    if score.won > score.lost:
        return TableOutcome(source, (ahead,), score=score)
    # If both lost every game, both lose the table.
    return TableOutcome(source, drawn=tuple(sorted(last.players)) if any(score) else (), score=score)
