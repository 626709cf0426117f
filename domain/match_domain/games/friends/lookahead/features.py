"""What predicts the winner: the scores, how this round is likely to end, and the decks for the rounds to come.

Each is a lead over the other seats, divided by how far the scores may yet move.
"""

from math import hypot, sqrt

from match_domain.games.friends.cards import DECK_SIZE
from match_domain.games.friends.lookahead.projection import GRADES, Line, project
from match_domain.games.friends.lookahead.spending import Yield, deck_yield, plans
from match_domain.games.friends.state import Phase, Side, State

# The share of a round's doubt that is left when the stacks are empty.
_LAST_DOUBT = 0.05
# About how far a round's margin is from its projection, in Prestige.
_MARGIN_SPREAD = 6
# About how much Prestige a seat brings into play in a round, and the least share of that which is allowed for.
_USUAL_PRESTIGE = 17
_LEAST_UNIT = 0.25
_ROUND_FEATURES = 4 * GRADES + 15


def features(state: State) -> dict[int, list[float]]:
    seats, sides = state.playing, [state.sides[seat] for seat in state.playing]
    between = state.phase is Phase.BETWEEN_ROUNDS
    to_come = max(state.rounds - state.round, between)
    unplayed = 0 if between else sum([side.stack.size for side in sides]) / (DECK_SIZE - 1) / len(seats)
    decks = [_next_deck(state, side) for side in sides]
    # Scores move further in a set whose Friends have more Prestige.
    unit = max(sum([deck.prestige for deck in decks]) / len(seats) / _USUAL_PRESTIGE, _LEAST_UNIT)
    scale = 1 / (unit * sqrt(to_come + unplayed + _LAST_DOUBT))
    if between:
        in_round, gains = [[0.0] * _ROUND_FEATURES] * len(seats), [0.0] * len(seats)
    else:
        in_round, gains = _round(state, unplayed)
    scores = [side.lasting_prestige + gain for side, gain in zip(sides, gains, strict=True)]
    rows = [
        [side.lasting_prestige, gain, *this_round, *[figure * to_come for figure in deck]]
        for side, gain, this_round, deck in zip(sides, gains, in_round, decks, strict=True)
    ]
    means = [sum(column) / len(seats) for column in zip(*rows, strict=True)]
    # With more seats, a lead in one round is less likely to become a score.
    weight = 4 * scale / len(seats)
    return {
        seat: [
            *[(own - mean) * weight for own, mean in zip(row, means, strict=True)],
            _lead(scores, index) * scale,
            (scores[index] - sum(scores) / len(seats)) * scale,
            scale * unit,
            unplayed,
            len(seats),
        ]
        for index, (seat, row) in enumerate(zip(seats, rows, strict=True))
    }


def _round(state: State, unplayed: float) -> tuple[list[list[float]], list[float]]:
    """Each seat's features of the round in play, and the Lasting Prestige that it may expect from it."""
    card, sides = state.cards.__getitem__, [state.sides[seat] for seat in state.playing]
    lines, planned = [], []
    for seat, side in zip(state.playing, sides, strict=True):
        owed = side.line[0].cost if state.phase is Phase.OPENING and seat >= state.active else 0
        lines.append(Line(seat, tuple(side.line), (), max(side.stack.size - owed, 0)))
        planned.append(plans(tuple(map(card, side.hand.known)), tuple(map(card, side.stack.known)), owed))
    effects, used = tuple(state.effects), frozenset(state.ideas_used)
    tables = [
        tuple(
            [
                Line(seat, in_play, plan.played, stack)
                for (seat, in_play, _, stack), plan in zip(lines, order, strict=True)
            ]
        )
        for order in zip(*planned, strict=True)
    ]
    outlooks = zip(*[project(table, effects, used) for table in (tuple(lines), *tables)], strict=True)
    largest, rows, totals = max([line.stack for line in lines]), [], []
    for line, side, (plan, other_plan), (now, one, other) in zip(lines, sides, planned, outlooks, strict=True):
        ending = [a + b for a, b in zip(one.prestige_by_grade, other.prestige_by_grade, strict=True)]
        graded = now.prestige_by_grade + ending
        strike, active = one.strike + other.strike, line.seat == state.active
        totals.append((one.total + other.total) / 2)
        rows.append(
            [
                *graded,
                *[prestige * unplayed for prestige in graded],
                now.strike * unplayed,
                strike * unplayed,
                strike,
                one.friends + other.friends,
                now.ideas_in_play,
                now.ideas_in_play * active,
                one.ideas_in_play + other.ideas_in_play,
                one.ideas_to_come + other.ideas_to_come,
                plan.idle + other_plan.idle,
                line.stack,
                line.stack * unplayed,
                line.stack > 0,
                side.hand.size * unplayed,
                active,
                active and line.stack == largest,
            ]
        )
    spread = _MARGIN_SPREAD * sqrt(unplayed + _LAST_DOUBT)
    leads = [_lead(totals, index) for index in range(len(totals))]
    return rows, [(lead + hypot(lead, spread)) / 2 for lead in leads]


def _next_deck(state: State, side: Side) -> Yield:
    names = [*side.stack.known, *side.hand.known, *[card.name for card in side.line], *side.entering]
    for name in side.leaving:
        names.remove(name)
    return deck_yield(tuple(map(state.cards.__getitem__, sorted(names))))


def _lead(values: list[float], index: int) -> float:
    return values[index] - max(values[:index] + values[index + 1 :])
