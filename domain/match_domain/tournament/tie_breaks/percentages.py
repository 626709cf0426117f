"""The tie-breaks of the Magic Tournament Rules (Appendix C): `omw`, `gw` and `ogw`."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache

from match_domain.tournament.tie_breaks.records import How, Outcome, Results, RoundRecord
from match_domain.tournament.tie_breaks.sums import ZERO, Part, Sum, figure, total

FLOOR = Fraction(33, 100)
_RAISED = f"raised to the floor of {figure(FLOOR)}"

_Games = tuple[int, int, int]
_ONE_GAME: dict[Outcome | None, _Games] = {Outcome.WIN: (1, 0, 0), Outcome.LOSS: (0, 1, 0), Outcome.DRAW: (0, 0, 1)}
_FORFEITED: dict[Outcome | None, _Games] = {Outcome.WIN: (2, 0, 0), Outcome.LOSS: (0, 2, 0)}
_NO_GAMES = (0, 0, 0)


class Percentages:
    def __init__(self, results: Results) -> None:
        self._results = results
        # A player's figures are wanted once by each of their opponents.
        self._match_win = cache(lambda number: _floored(self._share_of_points(number)))
        self._game_win = cache(lambda number: _floored(self._share_of_games(number)))
        self._games_worth = cache(_games_worth)

    def omw(self, number: int) -> Sum:
        return self._mean_of_opponents(number, self._match_win)

    def ogw(self, number: int) -> Sum:
        return self._mean_of_opponents(number, self._game_win)

    def gw(self, number: int) -> Sum:
        parts, played = [], 0
        for record in self._results.records[number]:
            games, why = self._games(record)
            if games != _NO_GAMES:
                opponent = record.opponents[0] if len(record.opponents) == 1 else 0
                parts.append(Part(record.round, opponent, *self._games_worth(games, why)))
                played += sum(games)
        return Sum(parts, played, FLOOR)

    def _mean_of_opponents(self, number: int, figure_of: Callable[[int], tuple[Fraction, str]]) -> Sum:
        parts, met = [], 0
        for record in self._results.records[number]:
            met += len(record.opponents)
            for opponent in record.opponents:
                parts.append(Part(record.round, opponent, *figure_of(opponent)))
            if record.how in (How.BYE, How.REQUESTED_BYE):
                parts.append(Part(record.round, 0, ZERO, "a bye is no opponent", counted=False))
        return Sum(parts, met)

    def _share_of_points(self, number: int) -> Fraction:
        """From 0 for losing every round to 1 for winning every one."""
        points = self._results.points
        scored = [record.points for record in self._results.records[number] if _took_part(record)]
        at_stake = (points.win - points.loss) * len(scored)
        return min((total(scored) - points.loss * len(scored)) / at_stake, Fraction(1)) if at_stake else ZERO

    def _share_of_games(self, number: int) -> Fraction:
        rounds = [self._games(record)[0] for record in self._results.records[number]]
        won, lost, drawn = map(sum, zip(_NO_GAMES, *rounds, strict=True))
        return _worth(won, drawn) / (won + lost + drawn or 1)

    def _games(self, record: RoundRecord) -> tuple[_Games, str]:
        """The games that a round counts as, and why if they are not those played."""
        if not record.opponents:
            return ((2, 0, 0), "a bye") if self._results.is_full_bye(record) else (_NO_GAMES, "")
        if record.games != _NO_GAMES:
            return record.games, ""
        if record.how is How.FORFEIT:
            return _FORFEITED.get(record.outcome, _NO_GAMES), "a forfeit"
        return _ONE_GAME.get(record.outcome, _NO_GAMES), "a result with no score"


def _took_part(record: RoundRecord) -> bool:
    return record.points > 0 if record.how is How.REQUESTED_BYE else record.how is not How.ABSENT


def _floored(share: Fraction) -> tuple[Fraction, str]:
    return (share, "") if share >= FLOOR else (FLOOR, _RAISED)


def _worth(won: int, drawn: int) -> Fraction:
    return Fraction(3 * won + drawn, 3)


def _games_worth(games: _Games, why: str) -> tuple[Fraction, str]:
    won, lost, drawn = games
    score = f"{won}-{lost}-{drawn}" if drawn else f"{won}-{lost}"
    return _worth(won, drawn), f"{why} counts as {score}" if why else f"games {score}"
