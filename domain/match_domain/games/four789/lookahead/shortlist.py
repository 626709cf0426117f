"""The actions that are worth trying: one of each kind that the rules treat alike, the greedy bot's favourites first."""

from collections.abc import Hashable, Sequence

from google.protobuf.message import Message

from match_api.four789.v1 import four789_pb2 as pb
from match_domain.engine.game import Game
from match_domain.engine.playing_cards import KING
from match_domain.games.four789.declaring import units_in_lane
from match_domain.games.four789.scoring import Scorer
from match_domain.games.four789.state import SEVEN, Phase, State

# The greedy bot answers these well, and a short look would only add noise.
_LEFT_TO_GREEDY = ("call", "commander", "redraw", "taunt")


def shortlist(scorer: type[Scorer], game: Game[State], seat: int, legal: Sequence[Message]) -> list[Message]:
    state = game.state
    if game.questions()[seat] in _LEFT_TO_GREEDY:
        return []
    if state.phase is Phase.DECLARE:
        # They are few, and slow to score. To fight a lane of one unit is to fight that unit.
        return [one for one in legal if not isinstance(one, pb.EngageLane) or len(units_in_lane(state, one.lane)) > 1]
    kinds: dict[Hashable, Message] = {}
    for action in sorted(legal, key=scorer(state, seat).score, reverse=True):
        # A commander that waits comes free by the time that it has effect (SV24).
        if not (isinstance(action, pb.Appoint) and state.version.commander_waits):
            kinds.setdefault(_kind(action), action)
    return list(kinds.values())


def is_idle_call(state: State, seat: int, action: Message) -> bool:
    """How a side calls for its cards makes no difference, unless the dice deck runs out in this deal (SV14, SV19)."""
    return isinstance(action, pb.Call) and len(state.deck) >= sum(side.still_due for side in state.sides.values())


def _kind(action: Message) -> Hashable:
    """A suit matters most in a card that may come to command. Among others, the greedy bot's choice of suit will do."""
    match action:
        case pb.Muster() if action.card.rank != KING:
            return action.card.rank, action.cell
        case pb.Reinforce() if action.card.rank != SEVEN:
            return action.card.rank, action.battlement
    return id(action)
