from itertools import count
from random import Random

from match_api.v1.log_pb2 import Cause, Ruling
from match_domain.analysis.bots import find_bot
from match_domain.analysis.playout import play_out
from match_domain.log.authorship import cause_to_sign
from match_domain.log.keys import SigningKey
from match_domain.match.checks import due_timeout
from tests.support.matches import START, action_cause, join_cause, open_match, plan_for, short


class KeyedMatch:
    """A match with no server, in which each join brings a new key and every seat signs."""

    def __init__(self, signed_match, log):
        self.signed_match, self.log, self.match = signed_match, log, signed_match.match
        self.rng, self.keys, self.now = Random(len(log)), {}, START

    @classmethod
    def of(cls, game, seats=0, clock=0, hold=False, rules_version=1):
        plan = plan_for(game, seats, rules_version=rules_version, **short(game))
        plan.clock_seconds, plan.hold = clock, hold
        return cls(*open_match(plan, Random(0)))

    @property
    def entries(self):
        return [sealed.entry for sealed in self.log]

    def record(self, cause, _=None):
        if cause.HasField("join"):
            self.keys[cause.seat] = SigningKey(self.rng.randbytes(32))
            cause.join.public_key = self.keys[cause.seat].public
        if cause.seat in self.keys and (message := cause_to_sign(self.match, self.signed_match.chain.hashes, cause)):
            cause.signature = self.keys[cause.seat].sign(message)
        return self.signed_match.record(cause, self.now)

    def add(self, cause):
        self.log += self.record(cause)

    def rule(self, **kind):
        self.add(Cause(ruling=Ruling(organiser="Zoë", reason="Appeal upheld ⚖", **kind)))

    def seat_all(self):
        for seat in self.match.awaited:
            self.add(join_cause(seat))

    def act(self, seat):
        self.add(action_cause(self.match, seat, self.match.legal_actions(seat)[0]))

    def time_out(self, seat):
        self.now = self.match.clocks.deadline(seat)
        self.add(Cause(seat=seat, timeout=due_timeout(self.match, seat, self.now)))

    def finish(self):
        bots = [find_bot("greedy")] * self.match.setup.seats
        play_out(self, self.log, bots, self.rng, count().__next__)
        return self.entries
