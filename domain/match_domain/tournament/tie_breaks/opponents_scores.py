"""Buchholz and Sonneborn-Berger, with unplayed rounds as in FIDE's tie-break rules of 2026 (article 16)."""

from fractions import Fraction
from functools import cache

from match_domain.tournament.tie_breaks.records import How, Outcome, Results, RoundRecord
from match_domain.tournament.tie_breaks.sums import Part, Sum, figure, total

_UNPLAYED = {How.FORFEIT: "forfeit", How.BYE: "bye", How.REQUESTED_BYE: "requested bye", How.ABSENT: "missed round"}


class OpponentsScores:
    def __init__(self, results: Results) -> None:
        self._results = results
        self._all_drawn = results.points.draw * results.rounds
        # A player's score is wanted once by each of their opponents.
        self._adjusted = cache(self._adjusted_score)

    def buchholz(self, number: int) -> Sum:
        return Sum(self._parts(number))

    def sonneborn_berger(self, number: int) -> Sum:
        return Sum(self._parts(number, by_points=True))

    def buchholz_cut1(self, number: int) -> Sum:
        parts = self._parts(number)
        rounds: dict[int, list[Fraction]] = {}
        for part in parts:
            rounds.setdefault(part.round, []).append(part.base)
        given_up = [one.round for one in self._results.records[number] if one.round in rounds and self._given_up(one)]
        cut = min(given_up or rounds, key=lambda round: _mean(rounds[round]), default=0)
        why = "cut as the lowest round that the player gave up" if given_up else "cut as the lowest"
        for index, part in enumerate(parts):
            if part.round == cut:
                parts[index] = part._replace(note=f"{part.note}; {why}" if part.note else why, counted=False)
        return Sum(parts)

    def _parts(self, number: int, *, by_points: bool = False) -> list[Part]:
        results, parts = self._results, []
        for record in results.records[number]:
            times, among = record.points if by_points else None, len(record.opponents) or 1
            if results.counts_as_played(record):
                for opponent in record.opponents:
                    parts.append(Part(record.round, opponent, *self._adjusted(opponent), among, times))
            elif not results.round_robin:
                for opponent in record.opponents or (0,):
                    parts.append(Part(record.round, opponent, *self._stand_in(number, record, opponent), among, times))
        return parts

    def _stand_in(self, number: int, record: RoundRecord, opponent: int) -> tuple[Fraction, str]:
        """What an unplayed round counts in place of an opponent's score (16.4)."""
        own = self._results.scores[number]
        most = self._adjusted(opponent)[0] if opponent else self._all_drawn
        source = "the opponent's points" if opponent else "a draw in every round"
        note = f"a stand-in for the {_UNPLAYED[record.how]}"
        return (own, f"{note}: the player's own points") if own <= most else (most, f"{note}: {source}")

    def _adjusted_score(self, number: int) -> tuple[Fraction, str]:
        """A player's points as their opponents count them: the rounds missed after they left are draws (16.3)."""
        results = self._results
        score = results.scores[number]
        if results.round_robin:
            return score, ""
        missed, round = [], results.rounds
        for record in reversed(results.records[number]):
            # With a table still out, the player has not left.
            if record.round != round or not self._given_up(record):
                break
            if not record.opponents:
                missed.append(record.points)
            round -= 1
        adjusted = score - total(missed) + results.points.draw * len(missed) if missed else score
        if adjusted == score:
            return score, ""
        return adjusted, f"has {figure(score)}, and each round missed at the end counts as a draw"

    def _given_up(self, record: RoundRecord) -> bool:
        """FIDE's voluntary unplayed round."""
        if self._results.counts_as_played(record):
            return False
        return record.outcome is not Outcome.WIN and not self._results.is_full_bye(record)


def _mean(scores: list[Fraction]) -> Fraction:
    return scores[0] if len(scores) == 1 else total(scores) / len(scores)
