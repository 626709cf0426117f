"""What a decision cost, judged from what its seat knew and before any dice."""

from math import fsum
from random import Random
from typing import NamedTuple

from google.protobuf.message import Message

from match_domain.analysis.knowledge import Knowledge
from match_domain.analysis.search import race, worth_trying
from match_domain.analysis.trials import Trials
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
    if lookahead.binds_nothing and lookahead.binds_nothing(game.state, seat, played):
        return Judgement(played, 0.0)
    greedy = known.spec.greedy(game, seat, game.legal_actions(seat), rng)
    effort, trials = lookahead.first_look, Trials(known, rng)
    _, *others = worth_trying(known, [played] if greedy == played else [played, greedy], effort, rng)
    if puts_off := lookahead.puts_off:
        others = [action for action in others if not puts_off(played, action)]
    best = race(trials, [played, *others], effort)
    if best == played:
        return Judgement(played, 0.0)
    # The winner of a race was partly lucky, so its lead is measured on new trials.
    loss = _gain(trials, best, played, effort._replace(steps=effort.steps // 2))
    if loss >= _SUSPECT:
        loss = _gain(trials, best, played, lookahead.second_look)
    return Judgement(best, loss) if loss > 0 else Judgement(played, 0.0)


def _gain(trials: Trials, better: Message, played: Message, effort: Effort) -> float:
    gaps: list[float] = []
    limit = trials.steps + effort.steps
    while not gaps or (trials.steps < limit and len(gaps) < _MOST_TRIALS):
        with_better, with_played = trials.run([better, played], effort)
        gaps.append(with_better - with_played)
    return fsum(gaps) / len(gaps)
