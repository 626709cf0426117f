"""What a server's workers do for the pages. Entries come as the bytes that a match in memory keeps."""

import time
from collections.abc import Iterator, Sequence
from random import Random

from match_api.v1.games_pb2 import Choice
from match_api.v1.log_pb2 import Action, Entry
from match_domain.analysis.bots import find_bot
from match_domain.analysis.estimates import estimates
from match_domain.analysis.knowledge import Knowledge
from match_domain.analysis.review import review
from match_domain.log.audit import audit
from match_domain.log.findings import CLEAN, verdict_word
from match_domain.log.replay import sights
from match_domain.match.envelopes import wrap
from match_domain.match.match import Match
from match_service.pages.analysis import review_data
from match_service.pages.changes import json_text

_SLICE_SECONDS = 0.25

# The one that this process is working on.
_review: Iterator[int | str] = iter(())


def begin_review(stored: Sequence[bytes]) -> bool:
    """Drop any other review for this one. False if the log does not audit clean."""
    global _review
    entries = [Entry.FromString(one) for one in stored]
    _review = _reviewing(entries)
    return verdict_word(audit(entries)) == CLEAN


def go_on_with_review() -> int | str:
    """Work for a moment. Gives how many entries are done, or at last the review in JSON."""
    until = time.monotonic() + _SLICE_SECONDS
    return next(reached for reached in _review if isinstance(reached, str) or time.monotonic() > until)


def _reviewing(entries: Sequence[Entry]) -> Iterator[int | str]:
    done = []
    for estimate in estimates(entries):
        done.append(estimate)
        yield len(done)
    yield json_text(review_data(review(entries, done)))


def choose(bot: str, stored: Sequence[bytes], seat: int, seed: int) -> bytes:
    """A built-in bot's Action, from the seat's own sights alone."""
    seen = sights([Entry.FromString(one) for one in stored], seat)
    own = Match(seen[0].cause.opening)
    for sight in seen:
        own.apply(sight)
    chosen = find_bot(bot)(Knowledge.of(own, seat, seen), seat, Random(seed))
    return Action(decision=own.decisions[seat].id, choice=wrap(Choice, chosen)).SerializeToString()
