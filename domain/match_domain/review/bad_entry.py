"""A faulty log's first bad entry, in the words of the story."""

from collections.abc import Sequence

from match_api.v1.log_pb2 import Entry
from match_domain.engine.errors import MatchError
from match_domain.log.replay import full_sight
from match_domain.review.story import Narrator

_MOST_LINES = 12


def tell_entry(entries: Sequence[Entry], number: int) -> list[str]:
    """What the entry claims. Empty if it is missing, or too damaged to tell."""
    if not 1 <= number <= len(entries):
        return []
    try:
        narrator = Narrator(full_sight(entries[0]))
        for entry in entries[: number - 1]:
            narrator.tell(full_sight(entry))
        actor = narrator.match.players[entries[number - 1].cause.seat - 1 :][:1] if number > 1 else ()
    except MatchError:
        return []
    try:
        lines = [line.text for line in narrator.tell(full_sight(entries[number - 1])).lines]
    except MatchError:
        lines = []
    if not lines and actor and entries[number - 1].cause.HasField("action"):
        return [f"{actor[0]} makes a move."]
    return lines[:_MOST_LINES] + [f"It has {len(lines) - _MOST_LINES:,} more steps."] * (len(lines) > _MOST_LINES)
