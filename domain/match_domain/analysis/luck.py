"""What an entry would have brought on average, had its dice been rolled again and again."""

from math import fsum
from random import Random

from match_api.v1.log_pb2 import Entry
from match_domain.analysis.trials import EvenDice
from match_domain.analysis.win_chances import Chances, win_chances
from match_domain.engine.chance import Chance
from match_domain.match.envelopes import unwrap
from match_domain.match.match import Match

# Each face of a die of 2, 3, 4, 6 or 8 sides comes up equally often.
_TRIALS = 24


def expected_chances(before: Match, entry: Entry) -> Chances:
    """`before` is the full state that the entry met."""
    # With the number alone, every match would be measured against the same few deals, and share their error.
    seed = f"{entry.number} {[draw.value for draw in entry.draws]}"
    dice = EvenDice(Random(seed))
    outcomes = [chances_after(before, entry, dice.for_trial(trial)) for trial in range(_TRIALS)]
    return tuple(fsum(of_seat) / _TRIALS for of_seat in zip(*outcomes, strict=True))


def chances_after(before: Match, entry: Entry, chance: Chance) -> Chances:
    """Had the entry's cause met these dice."""
    if (action := unwrap(entry.cause.action.choice)) is None:
        match = before.copy()
        match.handle(entry.cause, entry.time, chance)
        game = match.game
    else:
        game = before.game.copy()
        game.chance = chance
        game.play(entry.cause.seat, action)
    return win_chances(before.spec).of(game)
