"""The standings: points and tie-breaks from the rounds that are played for them, and placings from a knockout."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property

from match_domain.tournament.plan import DRAW, KNOCKOUT, LOSS, ROUND_ROBIN, WIN, round_hundredths
from match_domain.tournament.round import Round
from match_domain.tournament.series import REPORTED
from match_domain.tournament.state import TournamentState
from match_domain.tournament.table import Table
from match_domain.tournament.tie_breaks import How, Outcome, Points, Ranked, Ranking, RoundRecord

_OUTCOMES = {WIN: Outcome.WIN, DRAW: Outcome.DRAW, LOSS: Outcome.LOSS}
_TITLES = {2: "Final", 4: "Semi-finals", 8: "Quarter-finals"}
WINNER = "Winner"


@dataclass(frozen=True)
class Line:
    """One player's line of the standings."""

    rank: int
    # By points and tie-breaks alone.
    ranked: Ranked
    wins: int
    draws: int
    losses: int
    placing: str
    reported: int

    @property
    def number(self) -> int:
        return self.ranked.number


def round_title(state: TournamentState, paired: Round) -> str:
    if not paired.stage:
        return f"Round {paired.number}"
    places = len(paired.tables) + len(paired.byes)
    if places == 1:
        return _TITLES[2]
    if state.plan.opened.seats > 2:
        return f"Top {len(paired.table_of) + len(paired.byes)}"
    size = 2 ** (places - 1).bit_length() * 2
    return _TITLES.get(size, f"Round of {size}")


class Standings:
    """A copy of the results as they stand when it is made. The ranking is worked out later, and in any thread."""

    def __init__(self, state: TournamentState) -> None:
        opened = state.plan.opened
        counted = [paired for paired in state.rounds if not paired.stage or opened.format == KNOCKOUT]
        self.records: dict[int, list[RoundRecord]] = {player.number: [] for player in state.roster}
        self._byes: dict[tuple[int, int], Outcome] = {}
        for paired in counted:
            for player, record in self._records_of(state, paired):
                self.records[player].append(record)
        self._reported = dict.fromkeys(self.records, 0)
        for table in (table for paired in state.rounds for table in paired.tables):
            for player in table.players if table.outcome and table.outcome.source == REPORTED else ():
                self._reported[player] += 1
        self._points = Points(*map(_fraction, round_hundredths(opened)))
        self._tie_breaks, self._rounds = tuple(opened.tie_breaks), len(counted)
        self._format = opened.format
        self._disqualified = {player.number for player in state.roster if player.disqualified}
        self._placings = _placings(state)
        seeds = state.knockout[0].paired.seeds if state.knockout else ()
        self._seeds = {player: seed for seed, player in enumerate(seeds)}

    @cached_property
    def ranking(self) -> Ranking:
        round_robin = self._format == ROUND_ROBIN
        return Ranking(self.records, self._points, self._tie_breaks, self._rounds, round_robin=round_robin)

    @cached_property
    def lines(self) -> list[Line]:
        """The best first. Equal players share a rank, and are listed by number."""
        lines: list[Line] = []
        before = None
        for key, ranked in sorted(((self._order(one), one) for one in self.ranking.ranked()), key=_by_key_and_number):
            number = ranked.number
            outcomes = [one.outcome or self._byes.get((number, one.round)) for one in self.records[number]]
            wins, draws, losses = (outcomes.count(outcome) for outcome in (Outcome.WIN, Outcome.DRAW, Outcome.LOSS))
            placing = "" if number in self._disqualified else self._placings.get(number, (0, ""))[1]
            rank = lines[-1].rank if key == before else len(lines) + 1
            lines.append(Line(rank, ranked, wins, draws, losses, placing, self._reported[number]))
            before = key
        return lines

    def _order(self, ranked: Ranked) -> tuple[bool, int, int]:
        depth, _ = self._placings.get(ranked.number, (0, ""))
        # Those who go out together share a placing, unless the Swiss rounds seeded them.
        within = 0 if self._format == KNOCKOUT else self._seeds.get(ranked.number, ranked.rank)
        return ranked.number in self._disqualified, -depth, within

    def _records_of(self, state: TournamentState, paired: Round) -> Iterator[tuple[int, RoundRecord]]:
        plan, given = state.plan, state.byes_given_in(paired.number)
        absent = RoundRecord(paired.number, How.ABSENT, _fraction(0))
        for player in self.records:
            if (table := paired.table_of.get(player)) is not None:
                if table.outcome is not None:
                    yield player, absent if table.outcome.voided else _at_table(state, table, player)
            elif paired.byes.get(player) == WIN:
                yield player, RoundRecord(paired.number, How.BYE, _fraction(plan.points_for(WIN)), Outcome.WIN)
            elif outcome := paired.byes.get(player) or given.get(player):
                if outcome != LOSS:
                    self._byes[player, paired.number] = _OUTCOMES[outcome]
                yield player, RoundRecord(paired.number, How.REQUESTED_BYE, _fraction(plan.points_for_bye(outcome)))
            else:
                yield player, absent


def _by_key_and_number(one: tuple[tuple[bool, int, int], Ranked]) -> tuple[tuple[bool, int, int], int]:
    return one[0], one[1].number


@cache
def _fraction(hundredths: int) -> Fraction:
    return Fraction(hundredths, 100)


def table_points(state: TournamentState, table: Table, player: int) -> int:
    """In hundredths. A forfeit scores nothing, even where a loss does."""
    outcome = table.outcome
    if outcome is None or outcome.voided or (outcome.forfeit and player not in outcome.winners):
        return 0
    return state.plan.points_for(outcome.for_player(player))


def _at_table(state: TournamentState, table: Table, player: int) -> RoundRecord:
    outcome = table.outcome
    assert outcome is not None
    result = outcome.for_player(player)
    # A pod has one game, which goes as the table does.
    games = outcome.score_of(player) if len(table.players) == 2 else (result == WIN, result == LOSS, result == DRAW)
    return RoundRecord(
        table.round,
        How.FORFEIT if outcome.forfeit else How.PLAYED,
        _fraction(table_points(state, table, player)),
        _OUTCOMES[result],
        tuple(other for other in table.players if other != player),
        (int(games[0]), int(games[1]), int(games[2])),
    )


def _placings(state: TournamentState) -> dict[int, tuple[int, str]]:
    """For each player in the knockout: how far they have come, as a figure to sort by and in words.

    A round counts three times its stage: one more while it is played, two if it is won, and three to go on from it.
    """
    placings: dict[int, tuple[int, str]] = {}
    for paired in state.knockout:
        title, winners = round_title(state, paired), set(paired.winners())
        for player in [*paired.table_of, *paired.byes]:
            playing = player in paired.table_of and paired.table_of[player].out
            placings[player] = 3 * paired.stage + (2 if player in winners else playing), title
    if state.knockout:
        still_in, latest = state.still_in(), state.rounds[-1]
        # One who has beaten all the rest stays the winner after a drop.
        ahead = latest.winners() if len(latest.winners()) == 1 else still_in
        alone = len(ahead) == 1 and not latest.tables_out()
        for player in ahead if alone else still_in:
            placings[player] = 3 * latest.stage + 3, WINNER if alone else placings[player][1]
    return placings
