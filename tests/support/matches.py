"""Whole matches, played from a seed with no server."""

import dataclasses
from functools import lru_cache
from importlib import import_module
from itertools import count
from random import Random

from google.protobuf.message import Message

from match_api.v1.games_pb2 import Choice, Materials
from match_api.v1.log_pb2 import Action, Cause, Entry, Join, Setting
from match_api.v1.service_pb2 import MatchPlan
from match_domain.analysis.bots import find_bot
from match_domain.analysis.playout import play_out
from match_domain.engine.pile import Pile
from match_domain.games import GAMES, find_game
from match_domain.log.keys import SigningKey
from match_domain.log.signed_match import SignedMatch
from match_domain.match.envelopes import wrap
from match_domain.match.opening import draft_opening

KEY = SigningKey(bytes(range(32)))
PLAYERS = ("Amber", "Indigo", "Olive", "Rust")
START = 1_800_000_000_000


def judge_of(game):
    """A game's own part of the shared suite."""
    return import_module(f"tests.domain.games.{GAMES[game]}.judge")


def plan_for(game, seats=0, materials=None, rules_version=1, **options):
    return MatchPlan(
        game=game,
        rules_version=rules_version,
        seats=seats,
        options=[Setting(name=name, value=str(value)) for name, value in options.items()],
        materials=materials and wrap(Materials, materials),
    )


def short(game, turns=4):
    """Options that end a match soon."""
    return {option.name: str(turns) for option in find_game(game).options if option.name == "max_turns"}


def open_match(plan, rng):
    draft = draft_opening(plan)
    draft.players[:] = PLAYERS[: len(draft.players)]
    return SignedMatch.open(draft, rng.randbytes(8).hex(), rng.randbytes(32), KEY, START)


def finish(signed_match, log, rng, bots="greedy"):
    names = [bots] * signed_match.match.setup.seats if isinstance(bots, str) else bots
    play_out(signed_match, log, [find_bot(name) for name in names], rng, count(START, 1000).__next__)
    return [sealed.entry for sealed in log]


def played(game, seed=0, bots="greedy", **plan):
    """The entries of a finished match. Each caller gets its own copy of one that is played once."""
    plan = plan_for(game, **plan)
    names = bots if isinstance(bots, str) else tuple(bots)
    return copied(_played(find_game(game, plan.rules_version), plan.SerializeToString(), seed, names))


@lru_cache(maxsize=64)
def _played(spec, plan, seed, bots):
    """`spec` keeps apart the matches of a test that swaps a game's rules."""
    rng = Random(seed)
    return finish(*open_match(MatchPlan.FromString(plan), rng), rng, bots)


def join_cause(seat, deck=None):
    return Cause(seat=seat, join=Join(entropy=bytes([seat]) * 16, deck=deck))


def action_cause(match, seat, action, text=""):
    decision = match.decisions[seat].id if seat in match.decisions else 0
    return Cause(seat=seat, action=Action(decision=decision, choice=wrap(Choice, action), text=text))


def copied(entries):
    return [Entry.FromString(entry.SerializeToString()) for entry in entries]


def frozen(value):
    """A state as plain values, to compare with a later one."""
    if isinstance(value, Pile):
        return value.size, tuple(value.known)
    if isinstance(value, Message):
        return value.SerializeToString(deterministic=True)
    if dataclasses.is_dataclass(value) and not value.__dataclass_params__.frozen:
        return tuple(frozen(getattr(value, field.name)) for field in dataclasses.fields(value))
    if isinstance(value, dict):
        return {key: frozen(item) for key, item in value.items()}
    if isinstance(value, list):
        return [frozen(item) for item in value]
    return set(value) if isinstance(value, set) else value


def snapshot(match):
    return frozen([match.number, match.decisions, match.resigned, match.result, match.game.state])


def parts_of(message):
    """A message and every message inside it."""
    yield message
    for field, value in message.ListFields():
        if field.message_type:
            for item in value if field.is_repeated else [value]:
                yield from parts_of(item)


def of_kind(messages, kind):
    return [message for message in messages if isinstance(message, kind)]
