"""Matches between bots, each of which follows from a seed and its own number."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from match_api.v1.log_pb2 import Entry, Opening
from match_api.v1.service_pb2 import MatchPlan, SimulateMatchesResponse
from match_domain.analysis.bots import Bot, for_each_seat
from match_domain.analysis.playout import play_out
from match_domain.engine.errors import bad_request
from match_domain.log.admission import admit_log
from match_domain.log.dice import SEED_BYTES
from match_domain.log.keys import SigningKey
from match_domain.log.signed_match import SignedMatch
from match_domain.log.turns import count_turns, first_mover
from match_domain.match.opening import draft_opening

MAX_SIMULATIONS = 100_000


class Simulated(NamedTuple):
    entries: list[Entry]
    outcome: SimulateMatchesResponse


@dataclass(frozen=True)
class Simulation:
    draft: Opening
    bots: Sequence[Bot]
    seed: int

    @classmethod
    def of(cls, plan: MatchPlan, bots: Sequence[Bot], seed: int) -> "Simulation":
        draft = draft_opening(plan)
        if draft.hold:
            raise bad_request("A simulated match has no secrets to hold: its seed gives them all away.")
        return cls(draft, for_each_seat(bots, len(draft.players)), seed)

    def play(self, index: int, match_id: str, key: SigningKey, clock: Callable[[], int]) -> Simulated:
        rng = Random(f"{self.seed}/{index}")
        signed_match, log = SignedMatch.open(self.draft, match_id, rng.randbytes(SEED_BYTES), key, clock())
        play_out(signed_match, log, self.bots, rng, clock)
        entries, summary = [sealed.entry for sealed in log], signed_match.match.summary()
        admit_log(entries)
        outcome = SimulateMatchesResponse(match=summary, first_mover=first_mover(entries), turns=count_turns(entries))
        return Simulated(entries, outcome)
