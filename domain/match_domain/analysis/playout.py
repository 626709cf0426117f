"""Bots play a match to its end, each from its own seat's sights."""

from collections.abc import Callable, Sequence
from random import Random

from match_api.v1.log_pb2 import Cause, Join, Sight
from match_domain.analysis.bots import Bot
from match_domain.analysis.knowledge import Knowledge
from match_domain.log.chain import Sealed
from match_domain.log.signed_match import SignedMatch
from match_domain.match.envelopes import put
from match_domain.match.match import Match


def play_out(
    signed_match: SignedMatch, log: list[Sealed], bots: Sequence[Bot], rng: Random, clock: Callable[[], int]
) -> None:
    """Join the seats that are missing and play on, adding the entries to `log`."""
    match = signed_match.match
    folds = {seat: (Match(log[0].entry.cause.opening), list[Sight]()) for seat in match.game.seats}
    while not match.over:
        if match.awaited:
            cause = Cause(seat=match.awaited[0], join=Join(entropy=rng.randbytes(16)))
        else:
            # The decision that has waited longest, so that seats asked together take turns.
            seat = min(match.decisions, key=lambda seat: (match.decisions[seat].id, seat))
            own, sights = folds[seat]
            for sealed in log[own.number :]:
                sights.append(sealed.sights[seat])
                own.apply(sights[-1])
            cause = Cause(seat=seat)
            cause.action.decision = own.decisions[seat].id
            put(cause.action.choice, bots[seat - 1](Knowledge.of(own, seat, sights), seat, rng))
        log += signed_match.record(cause, clock())
