"""The actions that are worth trying: one of each kind that the rules treat alike, the greedy bot's favourites first."""

from collections.abc import Hashable, Sequence

from google.protobuf.message import Message

from match_api.four789.v1 import four789_pb2 as pb
from match_domain.engine.game import Game
from match_domain.engine.playing_cards import KING
from match_domain.games.four789.declaring import units_in_lane
from match_domain.games.four789.scoring import Scorer
from match_domain.games.four789.state import SEVEN, Phase, State


def shortlist(scorer: type[Scorer], game: Game[State], seat: int, legal: Sequence[Message]) -> list[Message]:
    state = game.state
    if isinstance(legal[0], pb.Call):
        return []
    if state.phase is Phase.DECLARE:
        # They are few, and slow to score. To fight a lane of one unit is to fight that unit.
        return [one for one in legal if not isinstance(one, pb.EngageLane) or len(units_in_lane(state, one.lane)) > 1]
    kinds: dict[Hashable, Message] = {}
    for action in sorted(legal, key=scorer(state, seat).score, reverse=True):
        kinds.setdefault(_kind(action), action)
    return list(kinds.values())


def _kind(action: Message) -> Hashable:
    """A suit matters most in a card that may come to command. Among others, the greedy bot's choice of suit will do."""
    match action:
        case pb.Muster() if action.card.rank != KING:
            return action.card.rank, action.cell
        case pb.Reinforce() if action.card.rank != SEVEN:
            return action.card.rank, action.battlement
    return id(action)
