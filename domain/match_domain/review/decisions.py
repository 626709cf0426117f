"""What a person who plays a seat is told, on any screen."""

from collections.abc import Iterable

from google.protobuf.message import Message

from match_api.v1.log_pb2 import Cause
from match_domain.match.clocks import TIMEOUTS_TO_FORFEIT
from match_domain.match.match import Match
from match_domain.review.outcomes import tell_intervention
from match_domain.review.story import Narrator


def mildest_first(narrator: Narrator, actions: Iterable[Message]) -> list[Message]:
    """Actions in the order to offer them. What does least comes first, as it would be played at a timeout."""
    mildest = (*narrator.match.game.passive_actions, *narrator.scene.mild_actions)
    return sorted(actions, key=lambda action: mildest.index(type(action)) if type(action) in mildest else len(mildest))


def notice_of(match: Match, seat: int, cause: Cause) -> str:
    """What a seat must not miss of the latest entry if the story scrolls on. Empty for most."""
    if cause.HasField("timeout") and cause.seat == seat and seat not in match.resigned:
        count = match.clocks.timeouts_in_a_row[seat]
        return f"Your time ran out, and the default was played ({count} in a row; {TIMEOUTS_TO_FORFEIT} forfeit)."
    return tell_intervention(match.players, cause) if cause.HasField("ruling") else ""
