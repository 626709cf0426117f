"""Finds a seat's best action by a race: all are tried, and those that fall behind are tried no more."""

from collections.abc import Sequence
from math import fsum, sqrt
from random import Random
from typing import NamedTuple

from google.protobuf.message import Message

from match_domain.analysis.knowledge import Knowledge
from match_domain.analysis.trials import Line, Trials
from match_domain.engine.lookahead import Effort
from match_domain.games import lookahead_of

# An action is dropped when it is so many standard errors behind the leader.
_BEHIND = 1.5
# Or when the steps that are left would not give each action so many more trials.
_MORE_TRIALS = 3


class _Lead(NamedTuple):
    mean: float
    error: float


def search(known: Knowledge, seat: int, rng: Random) -> Message:
    """The bot. It plays its favourite, which is most often the greedy action, unless trials show a better one."""
    legal = known.game.legal_actions(seat)
    if len(legal) == 1:
        return legal[0]
    effort, candidates = lookahead_of(known.spec).search, lookahead_of(known.spec).candidates
    if candidates:
        actions = candidates(known.game, seat, legal, rng)[: effort.width]
    else:
        actions = worth_trying(known, [known.spec.greedy(known.game, seat, legal, rng)], effort, rng)
    return race(Trials(known, rng), actions, effort) if len(actions) > 1 else actions[0]


def worth_trying(known: Knowledge, first: Sequence[Message], effort: Effort, rng: Random) -> list[Message]:
    """These actions, and then as many others as the effort allows."""
    legal, shortlist = known.game.legal_actions(known.viewer), lookahead_of(known.spec).shortlist
    others = shortlist(known.game, known.viewer, legal) if shortlist else sorted(legal, key=lambda _: rng.random())
    return [*first, *(action for action in others if action not in first)][: effort.width]


def race(trials: Trials, actions: Sequence[Message], effort: Effort) -> Message:
    """The best of the actions. The first is the favourite, and wins unless another is clearly better."""
    chances: dict[int, list[float]] = {index: [] for index in range(len(actions))}
    limit = trials.steps + effort.steps
    while len(chances) > 1 and trials.steps < limit:
        before = trials.steps
        lines = [Line(actions[index]) for index in chances]
        for index, chance in zip(chances, trials.run(lines, effort), strict=True):
            chances[index].append(chance if index else chance + effort.margin)
        affordable = len(chances) * (limit - trials.steps) // ((trials.steps - before) * _MORE_TRIALS)
        chances = {index: chances[index] for index in _still_in(chances, affordable, effort)}
    leader = next(iter(chances))
    if leader and 0 in chances:
        lead = _lead(chances[leader], chances[0], effort)
        return actions[leader if lead.mean > effort.caution * lead.error else 0]
    return actions[leader]


def _still_in(chances: dict[int, list[float]], affordable: int, effort: Effort) -> list[int]:
    """The leader first. The favourite is dropped only for being behind."""
    leader, *others = sorted(chances, key=lambda index: -fsum(chances[index]))
    kept = [leader]
    for index in others:
        if index == 0 or len(kept) < max(affordable, 2):
            lead = _lead(chances[leader], chances[index], effort)
            if lead.mean < _BEHIND * lead.error:
                kept.append(index)
    return kept


def _lead(ahead: Sequence[float], behind: Sequence[float], effort: Effort) -> _Lead:
    gaps = [one - other for one, other in zip(ahead, behind, strict=True)]
    mean = fsum(gaps) / len(gaps)
    squares = fsum([(gap - mean) * (gap - mean) for gap in gaps])
    return _Lead(mean, sqrt(squares + effort.doubt * effort.doubt) / len(gaps))
