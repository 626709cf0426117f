"""Random playouts with no chain, signatures or store: `uv run python -m tests.benchmarks.playouts [SECONDS]`.

A step is one decision of one seat, taken as the server takes it: list the legal actions, pick one, wrap it as a
cause, check it, and play all that follows. Dice and forced moves are part of that step and are not counted on their
own. Setting each match up is part of the time, which is this process's CPU time.
"""

import sys
from collections.abc import Iterator
from random import Random

from google.protobuf.timestamp_pb2 import Timestamp

from match_api.v1.log_pb2 import Cause
from match_domain.engine.chance import Chance
from match_domain.games import all_versions
from match_domain.match.envelopes import put
from match_domain.match.match import Match
from tests.benchmarks.rounds import rate
from tests.support.matches import join_cause, open_match, plan_for


class RandomChance(Chance):
    def __init__(self, rng):
        super().__init__()
        self._rng = rng

    def _pick(self, purpose, outcomes):
        return self._rng.randrange(len(outcomes))


def play_at_random(opening: Cause, rng: Random) -> int:
    """Play one match to its end, and return the number of steps."""
    match, time, steps = Match(opening.opening), Timestamp(), 0
    for cause in (opening, *map(join_cause, match.game.seats)):
        match.handle(cause, time, RandomChance(rng))
    while match.decisions:
        seat = min(match.decisions)
        cause = Cause(seat=seat)
        action = cause.action
        action.decision = match.decisions[seat].id
        put(action.choice, rng.choice(match.legal_actions(seat)))
        match.handle(cause, time, RandomChance(rng))
        steps += 1
    assert match.result is not None
    return steps


def random_matches(game_id: str, seats: int = 0, version: int = 1) -> Iterator[int]:
    """Plays one new match after another, and gives the steps of each. `seats` of 0 is the game's default."""
    rng = Random(1)
    _, log = open_match(plan_for(game_id, seats, rules_version=version), rng)
    return iter(lambda: play_at_random(log[0].entry.cause, rng), None)


def main() -> None:
    seconds = float(sys.argv[1]) if sys.argv[1:] else 3.0
    for spec in all_versions():
        for seats in spec.seat_counts:
            steps = rate(random_matches(spec.id, seats, spec.rules_version).__next__, seconds)
            print(f"{spec.id:16}version {spec.rules_version}, {seats} seats {steps:8,.0f} steps/s")


if __name__ == "__main__":
    main()
