"""Requests that a server would accept, for the tests to spoil."""

from contextlib import suppress
from functools import cache
from random import Random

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
_EVENTS = (
    *({kind: {}} for kind in ("round_unpaired", "judge_called", "time_called", "closed")),
    *({kind: {"player": 1}} for kind in ("player_dropped", "player_returned")),
    {"sign_up_set": {"open": True}},
    {"player_renamed": {"player": 2, "name": "Wren"}},
    {"bye_given": {"player": 2, "outcome": 2}},
    {"rounds_set": {"rounds": 3}},
    {"table_on_paper": {"table": 1}},
    *({"penalty_given": {"player": 2, "kind": kind}} for kind in range(1, 5)),
    *({kind: {"entry": 5}} for kind in ("penalty_lifted", "call_answered")),
    {"time_extended": {"table": 1, "seconds": 60}},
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


def apart_from(rng):
    """For draws whose number depends on the server's dice, which would otherwise change every later case."""
    return Random(rng.random())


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
        choice = apart_from(rng).choice(self.decision.actions or [api.LegalAction()]).choice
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


class TournamentSubject:
    """A tournament of any game at any stage. Its rounds are too long to end during a test."""

    def __init__(self, desk, rng, stage):
        self.spec = spec = rng.choice(all_versions())
        options = [{"name": name, "value": str(value)} for name, value in short_options(spec).items()]
        self.match = {"rules_version": spec.rules_version, "options": options}
        self.cup = cup = desk.cup(8, spec.id, self.match, paper=stage == "on paper", round_minutes=600)
        if stage in ("running", "on paper"):
            cup.pair()
        elif stage == "closed":
            cup.record(closed={})
        else:
            cup.record(sign_up_set={"open": True})

    def valid(self, method, rng):
        deck = rng.choice(self.spec.materials.house().decks) if self.spec.decks else None
        players = {"SimulateTournament": 2, "AddPlayers": [{"name": "Sage", "deck": deck}], "GetLinks": [1, 2]}
        fields = {
            "tournament": self.cup.id,
            "command_id": rng.randbytes(8).hex(),
            "plan": {"name": "Cup", "match": {"game": self.spec.id, **self.match}, "rounds": 1},
            "players": players.get(method.name),
            "code": method.name == "SignUp" and self.cup.call("GetLinks").sign_up_code,
            "name": "Teal",
            "player": 1,
            "deck": deck,
            "tables": rng.choice([[], [{"players": range(1, self.spec.seat_counts[0] + 1)}]]),
            "slips": [{"table": 1, "winner": rng.choice([0, rng.randint(1, 8)])}],
            "event": rng.choice(_EVENTS),
            "reason": rng.choice(["", "Agreed"]),
            "organiser": "judge",
        }
        known = method.input_type.fields_by_name
        return [GetMessageClass(method.input_type)(**{name: value for name, value in fields.items() if name in known})]
