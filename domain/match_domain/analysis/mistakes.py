"""What a decision cost, judged from what its seat knew and before any dice."""

from collections.abc import Sequence
from math import fsum
from random import Random
from typing import NamedTuple

from google.protobuf.message import Message

from match_domain.analysis.knowledge import Knowledge
from match_domain.analysis.search import race, worth_trying
from match_domain.analysis.trials import Line, Trials
from match_domain.engine.lookahead import Effort
from match_domain.games import lookahead_of

# A loss that seems this large gets a second, longer look.
_SUSPECT = 0.03
_MOST_TRIALS = 240


class Judgement(NamedTuple):
    best: Message
    # The win chance that the seat gave up. It is 0 if the best action is the one that was played.
    loss: float


def judge(known: Knowledge, played: Message, rng: Random) -> Judgement:
    lookahead, game, seat = lookahead_of(known.spec), known.game, known.viewer

    def binds(action: Message) -> bool:
        return not (lookahead.binds_nothing and lookahead.binds_nothing(game.state, seat, action))

    if not binds(played):
        return Judgement(played, 0.0)
    greedy = known.spec.greedy(game, seat, game.legal_actions(seat), rng)
    effort, trials, puts_off = lookahead.first_look, Trials(known, rng), lookahead.puts_off
    _, *others = worth_trying(known, [played] if greedy == played else [played, greedy], effort, rng)
    others = [action for action in others if binds(action) and not (puts_off and puts_off(played, action))]
    best = race(trials, [played, *others], effort)
    if best == played:
        return Judgement(played, 0.0)
    # The winner of a race was partly lucky, so its lead is measured on new trials.
    loss = _lead(trials, best, [Line(played)], effort._replace(steps=effort.steps // 2))
    if loss >= _SUSPECT:
        # The better action may still be open afterwards, and then only the delay is charged.
        loss = _lead(trials, best, [Line(played), Line(played, then=best)], lookahead.second_look)
    return Judgement(best, loss) if loss > 0 else Judgement(played, 0.0)


def _lead(trials: Trials, better: Message, others: Sequence[Line], effort: Effort) -> float:
    """Over the best of the other lines."""
    chances: list[list[float]] = []
    limit = trials.steps + effort.steps
    while not chances or (trials.steps < limit and len(chances) < _MOST_TRIALS):
        chances.append(trials.run([Line(better), *others], effort))
    with_better, *with_others = (fsum(of_line) / len(chances) for of_line in zip(*chances, strict=True))
    return with_better - max(with_others)
