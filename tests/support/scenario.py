"""A match to set up by hand and play with scripted dice, through the same door as a real one."""

from collections import defaultdict, deque
from random import Random

import pytest
from google.protobuf.timestamp_pb2 import Timestamp

from match_api.v1.log_pb2 import Cause, Resignation, Sight
from match_domain.engine.chance import Chance
from match_domain.engine.errors import MatchError
from match_domain.match.match import Match
from tests.support.matches import action_cause, join_cause, of_kind, open_match, plan_for, snapshot


class ScriptedChance(Chance):
    """Gives the scripted outcomes of each purpose in order, and seeded ones once they run out."""

    def __init__(self, script, rng):
        super().__init__()
        self._script = script
        self._rng = rng

    def _pick(self, purpose, outcomes):
        wanted = self._script[purpose]
        return outcomes.index(wanted.popleft()) if wanted else self._rng.randrange(len(outcomes))


class Scenario:
    """Dice are scripted by purpose, with _ for a space: `do(1, strike, range_die=6)`, `range_die=[6, 8]`."""

    def __init__(self, game, **plan):
        self._rng = Random(0)
        self.emitted = []
        opening = open_match(plan_for(game, **plan), self._rng)[1][0].entry.cause
        self.match = Match(opening.opening)
        self.game = self.match.game
        self.state = self.game.state
        self.play(opening)

    def begin(self, decks=None, **dice):
        """Have every seat join, which runs the setup."""
        *others, last = self.game.seats
        for seat in others:
            self.play(join_cause(seat, (decks or {}).get(seat)))
        self.play(join_cause(last, (decks or {}).get(last)), **dice)
        return self

    def rearranged(self):
        """Call after changing the state by hand, so that the open decisions follow it."""
        self.game.cached_questions = None
        self.match.apply(Sight())
        return self

    def play(self, cause, **dice):
        script = defaultdict(deque)
        for purpose, outcomes in dice.items():
            script[purpose.replace("_", " ")].extend(outcomes if isinstance(outcomes, list) else [outcomes])
        self.emitted = self.match.handle(cause, Timestamp(), ScriptedChance(script, self._rng))
        assert not any(script.values()), f"scripted but never drawn: {dict(script)}"
        return [event.full for event in self.emitted]

    def do(self, seat, action, text="", **dice):
        """Play an action, and return the events that followed."""
        return self.play(action_cause(self.match, seat, action, text), **dice)

    def resign(self, seat, **dice):
        return self.play(Cause(seat=seat, resignation=Resignation()), **dice)

    def refused(self, seat, action, rule):
        before = snapshot(self.match)
        with pytest.raises(MatchError) as caught:
            self.do(seat, action)
        assert (caught.value.reason, caught.value.rule) == ("ILLEGAL_ACTION", rule), caught.value
        assert snapshot(self.match) == before

    def legal(self, seat, kind=object):
        return of_kind(self.match.legal_actions(seat), kind)

    def default(self, seat):
        self.game.chance = ScriptedChance(defaultdict(deque), self._rng)
        return self.game.default_action(seat)

    def seen_by(self, viewer):
        """The last entry's events as one viewer is sent them."""
        forms = (full if to is None or viewer in to else public for full, to, public in self.emitted)
        return [form for form in forms if form is not None]

    @property
    def asked(self):
        return {seat: decision.question for seat, decision in self.match.decisions.items()}

    @property
    def result(self):
        return self.match.result
