"""What an entry would have brought on average, had its dice been rolled again and again."""

from math import fsum
from random import Random

from match_api.v1.log_pb2 import Entry
from match_domain.analysis.trials import EvenDice
from match_domain.analysis.win_chances import Chances, win_chances
from match_domain.match.envelopes import unwrap
from match_domain.match.match import Match

# Each face of a die of 2, 3, 4, 6 or 8 sides comes up equally often.
_TRIALS = 24


def expected_chances(before: Match, entry: Entry) -> Chances:
    """`before` is the full state that the entry met."""
    # With the number alone, every match would be measured against the same few deals, and share their error.
    seed = f"{entry.number} {[draw.value for draw in entry.draws]}"
    dice, model = EvenDice(Random(seed)), win_chances(before.spec)
    action, outcomes = unwrap(entry.cause.action.choice), []
    for trial in range(_TRIALS):
        if action is None:
            match = before.copy()
            match.handle(entry.cause, entry.time, dice.for_trial(trial))
            game = match.game
        else:
            game = before.game.copy()
            game.chance = dice.for_trial(trial)
            game.play(entry.cause.seat, action)
        outcomes.append(model.of(game))
    return tuple(fsum(of_seat) / _TRIALS for of_seat in zip(*outcomes, strict=True))
