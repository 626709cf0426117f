"""A short match with mistakes in it, whatever the fitted weights are."""

from functools import cache
from random import Random

from match_api.v1.log_pb2 import Cause, Resignation
from matchctl.client.analysing import analyse
from matchctl.files.log_file import log_text
from tests.support.matches import START, action_cause, join_cause, open_match, plan_for


def _resigned_early(seed):
    rng = Random(seed)
    signed_match, log = open_match(plan_for("friends"), rng)
    match = signed_match.match
    for seat in match.game.seats:
        log += signed_match.record(join_cause(seat), START)
    for _ in range(8):
        seat = min(match.decisions)
        log += signed_match.record(action_cause(match, seat, rng.choice(match.legal_actions(seat))), START)
    log += signed_match.record(Cause(seat=1, resignation=Resignation(after=match.number)), START)
    return [sealed.entry for sealed in log]


@cache
def careless_match():
    """Its entries, and their analysis on one core. Seat 1 has made a mistake."""
    for entries in map(_resigned_early, range(50)):
        analysis = analyse(entries, quick=False)
        if analysis.review.seats[0].mistakes:
            return entries, analysis
    raise AssertionError("Random play is never charged with a mistake.")


def saved(entries, folder, name="match.jsonl"):
    (folder / name).write_text(log_text(entries), encoding="utf-8")
    return folder / name
