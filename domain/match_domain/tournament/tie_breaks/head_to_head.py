"""Orders tied players by their results against each other, as FIDE's direct encounter does (article 6)."""

from collections.abc import Collection, Sequence
from fractions import Fraction
from itertools import accumulate, groupby

from match_domain.tournament.tie_breaks.records import Results
from match_domain.tournament.tie_breaks.sums import Term, total


def players_below(results: Results, tied: Sequence[int]) -> dict[int, int]:
    """For each tied player, how many of the others they are placed above."""
    below: dict[int, int] = {}
    waiting = [list(tied)]
    # The lowest group is always last, so those already placed are the ones below it.
    while waiting:
        group = waiting.pop()
        groups = _split(results, group) if len(group) > 1 else [group]
        if len(groups) > 1:
            waiting += groups
        else:
            below |= dict.fromkeys(group, len(below))
    return below


def meetings(results: Results, number: int, tied: Collection[int]) -> list[Term]:
    """What a player scored against each of the others."""
    terms = []
    for record in results.records[number]:
        counted = results.counts_as_played(record)
        note = "points scored against this player" if counted else "a forfeit is no meeting"
        terms += [Term(record.round, one, record.points, note, counted) for one in record.opponents if one in tied]
    return terms


def _split(results: Results, group: Sequence[int]) -> list[list[int]]:
    """The group in parts, from the best down. Players of one part are still level."""
    members = set(group)
    scored, unmet = {}, {}
    for number in group:
        against: dict[int, list[Fraction]] = {}
        for term in meetings(results, number, members):
            if term.counted:
                against.setdefault(term.opponent, []).append(term.value)
        scored[number] = total(total(each) / len(each) for each in against.values())
        unmet[number] = len(group) - 1 - len(against)
    order = sorted(group, key=scored.__getitem__, reverse=True)
    if results.round_robin or not any(unmet.values()):
        return [list(level) for _, level in groupby(order, key=scored.__getitem__)]
    # The most that anyone from each place down could have, had they won every meeting that did not happen.
    reach = list(accumulate((scored[one] + unmet[one] * results.points.win for one in reversed(order)), max))[::-1]
    clear = next((place for place, one in enumerate(order[:-1]) if scored[one] <= reach[place + 1]), len(order) - 1)
    return [*([one] for one in order[:clear]), order[clear:]]
