"""The seeded matches that every game is tested on: each version and variant, with each bot."""

import re
from functools import cache
from random import Random

import pytest
from google.protobuf.message_factory import GetMessageClass

from match_api.v1.log_pb2 import Cause, Join
from match_domain.analysis.bots import find_bot
from match_domain.analysis.knowledge import Knowledge
from match_domain.match.match import Match
from tests.support.matches import (
    START,
    action_cause,
    judge_of,
    open_match,
    plan_for,
)
from tests.support.paths import ROOT
from tests.support.versions import VERSIONS

MAX_ENTRIES = 20_000
PROTO = ROOT / "proto"
CASES = [
    # The quick tier has the first variant of each version, between greedy bots.
    pytest.param(game, version, variant, bot, marks=[pytest.mark.slow] * (place > 0 or bot == "random"))
    for game, version in VERSIONS
    for place, variant in enumerate(judge_of(game).VARIANTS[version])
    for bot in ("random", "greedy")
]
every_case = pytest.mark.parametrize(("game", "version", "variant", "bot"), CASES)


def steps(game, version, variant, bot, seed=0):
    """Play a seeded match, and give the signed match and the new entries after each cause."""
    rng = Random(f"{game} {variant} {bot} {seed}")
    signed_match, written = open_match(
        plan_for(game, rules_version=version, **judge_of(game).VARIANTS[version][variant]), rng
    )
    match = signed_match.match
    choose = find_bot(bot)
    known = {seat: Match(written[0].entry.cause.opening) for seat in match.game.seats}
    while True:
        yield signed_match, written
        if match.result is not None:
            return
        assert match.number < MAX_ENTRIES, "the match does not end"
        for seat, own in known.items():
            for sealed in written:
                own.apply(sealed.sights[seat])
        if match.awaited:
            cause = Cause(seat=rng.choice(match.awaited), join=Join(entropy=rng.randbytes(16)))
        else:
            seat = rng.choice(sorted(match.decisions))
            action = choose(Knowledge.of(known[seat], seat, ()), seat, rng)
            text = "my word on it" * isinstance(action, match.game.actions_with_text)
            cause = action_cause(match, seat, action, text)
        written = signed_match.record(cause, START)


@cache
def log_of(game, version, variant, bot):
    return [sealed.entry for _, written in steps(game, version, variant, bot) for sealed in written]


def message_types(spec, envelope):
    fields = spec.view.DESCRIPTOR.file.message_types_by_name[envelope].fields
    return [GetMessageClass(field.message_type) for field in fields]


@cache
def comments_in(spec, envelope):
    """For each kind of message in a game's Action or Event, the comment on its field."""
    source = (PROTO / spec.view.DESCRIPTOR.file.name).read_text(encoding="utf-8")
    (body,) = re.findall(rf"^message {envelope} {{$(.*?)^}}", source, re.DOTALL | re.MULTILINE)
    return {kind: comment for comment, kind in re.findall(r"// (.*)\n *(\w+) ", body)}
