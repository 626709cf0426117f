"""The actions that are worth trying, the likeliest first."""

from collections.abc import Sequence

from google.protobuf.message import Message

from match_api.friends.v1 import friends_pb2 as pb
from match_domain.engine.game import Game
from match_domain.games.friends.greedy import worth
from match_domain.games.friends.lookahead.spending import card_worth
from match_domain.games.friends.state import Phase, State

_SWAPS = 3


def shortlist(game: Game[State], seat: int, legal: Sequence[Message]) -> list[Message]:
    state = game.state
    if state.phase is not Phase.BETWEEN_ROUNDS:
        return sorted(legal, key=lambda action: -worth(state, seat, action))
    swaps = [action for action in legal if isinstance(action, pb.Swap)]
    swaps.sort(key=lambda swap: card_worth(state.cards[swap.leaving]) - card_worth(state.cards[swap.entering]))
    return [pb.ConfirmSwaps(), *swaps[:_SWAPS]]


def puts_off(played: Message, other: Message) -> bool:
    """Swaps of different cards can be chosen in either order. A seat's last swap gets the benefit of the doubt."""
    if isinstance(played, pb.Swap) and isinstance(other, pb.Swap):
        return played.leaving != other.leaving and played.entering != other.entering
    return False
