"""Requests that a server would accept, for the tests to spoil."""

from contextlib import suppress
from functools import cache

from google.protobuf.message_factory import GetMessageClass

from match_api.v1 import service_pb2 as api
from match_api.v1.games_pb2 import Materials
from match_api.v1.log_pb2 import Action, Join, Ruling, Setting
from match_domain.games import all_versions, find_game
from match_domain.match.envelopes import wrap
from tests.faults import arbitrary
from tests.support.forgery import resealed
from tests.support.matches import copied, played
from tests.support.wire import Table

_RULINGS = (
    *({kind: {}} for kind in ("pause", "resume", "note", "release")),
    {"add_time": {"seat": 1, "seconds": 60}},
    {"result": {"winners": [1], "voided": [2]}},
    {"rewind": {"at": 1}},
    {"reseat": {"seat": 2}},
    {"remove": {"seat": 2}},
)


def short_options(spec):
    return {option.name: 4 for option in spec.options if option.name == "max_turns"}


@cache
def short_log(game):
    return played(game, **short_options(find_game(game)))


def forged(entries, rng):
    """One entry is changed and the chain made whole again, so that the change gets as far as the rules."""
    entries, at = copied(entries), rng.choice((0, rng.randrange(len(entries)), rng.randrange(len(entries))))
    entries[at] = arbitrary.mutated(entries[at], rng)
    # Some changes leave nothing that could be sealed.
    with suppress(Exception):
        return resealed(entries)
    return entries


class Subject(Table):
    """A match of any game at any stage. Its clock is too slow to change it during a test."""

    def __init__(self, server, rng, stage):
        self.spec = rng.choice(all_versions())
        super().__init__(
            server,
            self.spec.id,
            join=stage != "waiting",
            clock=86_400,
            hold=stage == "held",
            rules_version=self.spec.rules_version,
        )
        self.advance(rng.randrange(8))
        if stage in ("held", "finished"):
            server.organiser.rule(self.id, Ruling(reason="No show", result={"winners": [1]}))
        elif stage == "paused":
            server.organiser.rule(self.id, Ruling(reason="Lunch", pause={}))
        self.seat = next(iter(self.asked()), 1)
        self.decision = self.view(self.seat).decision

    def valid(self, method, rng):
        """The messages of one call. An RPC that is not named here gets one that only names the match."""
        kind, spec = GetMessageClass(method.input_type), self.spec
        house = spec.materials and spec.materials.house()
        options = {option.name: option.default for option in spec.options} | short_options(spec)
        labels = [Setting(name="round", value="1")]
        plan = api.MatchPlan(
            game=spec.id,
            rules_version=spec.rules_version,
            players=["Amber", "Indigo"],
            options=[Setting(name=name, value=str(value)) for name, value in options.items()],
            labels=labels,
            materials=wrap(Materials, house) if house and rng.random() < 0.5 else None,
        )
        choice = rng.choice(self.decision.actions or [api.LegalAction()]).choice
        action = Action(decision=self.decision.id, choice=choice)
        if method.name == "Play":
            return [kind(start={}), kind(submit={"command_id": rng.randbytes(4).hex(), "action": action})]
        if method.name == "ImportLog":
            return [kind(entries=rng.choice((forged, forged, lambda log, _: log))(short_log(spec.id), rng))]
        fields = {
            "match_id": self.id,
            "command_id": rng.randbytes(4).hex(),
            "plan": plan,
            "count": 1,
            "at": rng.randint(1, 3),
            "playout_bot": "greedy" if rng.random() < 0.05 else "",
            "ruling": Ruling(reason="Agreed", **rng.choice(_RULINGS)),
            "labels": labels,
            "join": Join(entropy=bytes(16), deck=rng.choice([None, *(house.decks if spec.decks else ())])),
            "action": action,
            "look": True,
            "organiser": "deputy",
        }
        return [kind(**{name: value for name, value in fields.items() if name in method.input_type.fields_by_name})]
