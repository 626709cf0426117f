"""Who moved first in a match and how many turns it had, from the event that starts a turn in every game."""

from collections.abc import Iterator, Sequence

from google.protobuf.message import Message

from match_api.v1.log_pb2 import Entry
from match_domain.match.envelopes import event_in


def count_turns(entries: Sequence[Entry]) -> int:
    return sum(1 for _ in _turns(entries))


def first_mover(entries: Sequence[Entry]) -> int:
    """The seat that had the first turn, or the first to act in it if all share it. 0 if there is none."""
    for index, began in _turns(entries):
        actors = (entry.cause.seat for entry in entries[index + 1 :] if entry.cause.HasField("action"))
        return getattr(began, "seat", 0) or next(actors, 0)
    return 0


def _turns(entries: Sequence[Entry]) -> Iterator[tuple[int, Message]]:
    for index, entry in enumerate(entries):
        for fact in entry.events:
            if (event := event_in(fact.full)).DESCRIPTOR.name == "TurnBegan":
                yield index, event
