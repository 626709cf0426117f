"""The actions that are worth trying: a few of each kind, and none that only passes the time."""

from collections.abc import Sequence
from itertools import chain, zip_longest

from google.protobuf.message import Message

from match_api.royal_four_ces.v1 import royal_four_ces_pb2 as pb
from match_domain.engine.game import Game
from match_domain.games.royal_four_ces.field import attack_value
from match_domain.games.royal_four_ces.greedy import Scorer
from match_domain.games.royal_four_ces.state import Phase, State

_MOVES = 5
_AIMS = 5


def shortlist(game: Game[State], seat: int, legal: Sequence[Message]) -> Sequence[Message]:
    state = game.state
    if not state.turn:
        # No suit is better than another, and a placing is best left to chance, which nobody can read.
        return ()
    score = Scorer(state, seat).score
    ranked = sorted(legal, key=score, reverse=True)
    if state.phase is Phase.TURN:
        return _of_turn(state, seat, ranked)
    if state.phase is Phase.AIMING:
        return [action for action in ranked[:_AIMS] if score(action) > 0]
    if state.phase is Phase.SPREADING:
        return [action for action in ranked if score(action) > 0]
    return ranked


def _of_turn(state: State, seat: int, ranked: Sequence[Message]) -> list[Message]:
    """The best of each kind, then the second best of each, and so on."""
    markers = state.sides[seat].markers
    moves = [action for action in ranked if isinstance(action, pb.Move)][:_MOVES]
    from_hand = [action for action in ranked if isinstance(action, pb.StrikeFromHand)][:3]
    from_grid = [action for action in ranked if isinstance(action, pb.StrikeFromGrid)]
    from_grid.sort(key=lambda action: -markers[action.striker])
    adds = [action for action in ranked if isinstance(action, pb.Add)][:1]
    last = [] if moves else [pb.EndTurn(), *_refreshes(state, seat)]
    kinds: list[Sequence[Message]] = [moves, from_hand, from_grid[:2], adds, last]
    return [action for action in chain.from_iterable(zip_longest(*kinds)) if action is not None]


def _refreshes(state: State, seat: int) -> list[Message]:
    """Of the weakest card, the two weakest, and so on."""
    hand = [] if state.refreshed else sorted(state.sides[seat].hand.known, key=attack_value)
    return [pb.Refresh(cards=[card.shown for card in sorted(hand[: last + 1])]) for last in range(len(hand))]
