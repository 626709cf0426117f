"""The actions that are worth trying: a few of each kind, and none that only passes the time."""

from collections.abc import Sequence
from itertools import chain, zip_longest

from google.protobuf.message import Message

from match_api.royal_four_ces.v1 import royal_four_ces_pb2 as pb
from match_domain.engine.game import Game
from match_domain.games.royal_four_ces.field import attack_value
from match_domain.games.royal_four_ces.greedy import Scorer
from match_domain.games.royal_four_ces.state import Phase, State

_MOVES = 4
_STRIKES = 2
_TARGETS = 4
# Hidden cards make the trials of a strike noisy, so a target must have this share of the best one's score.
_FAIR_TARGET = 0.6


def shortlist(game: Game[State], seat: int, legal: Sequence[Message]) -> Sequence[Message]:
    state = game.state
    if not state.turn:
        # No suit is better than another, and a placing is best left to chance, which nobody can read.
        return ()
    score = Scorer(state, seat).score
    scored = sorted(((score(action), action) for action in legal), key=lambda pair: -pair[0])
    if state.phase is Phase.TURN:
        return _of_turn(state, seat, scored)
    if state.phase in (Phase.AIMING, Phase.SPREADING):
        return [action for worth, action in scored[:_TARGETS] if worth >= _FAIR_TARGET * scored[0][0]]
    if state.phase is Phase.COUNTERING:
        # Every card rolls alike, so the cheapest will do.
        return [pb.Decline(), *[action for _, action in scored if isinstance(action, pb.Counter)][:2]]
    return [action for _, action in scored]


def _of_turn(state: State, seat: int, scored: Sequence[tuple[float, Message]]) -> list[Message]:
    """The best of each kind, then the second best of each, and so on. A move must advance or attack."""
    ranked, markers = [action for _, action in scored], state.sides[seat].markers
    moves = [one for worth, one in scored if isinstance(one, pb.Move) and (worth > 0 or one.target in state.grid)]
    from_hand = [action for action in ranked if isinstance(action, pb.StrikeFromHand)]
    from_grid = [action for action in ranked if isinstance(action, pb.StrikeFromGrid)]
    from_grid.sort(key=lambda action: -markers[action.striker])
    adds = [action for action in ranked if isinstance(action, pb.Add)]
    last = [] if any(worth > 0 for worth, one in scored if isinstance(one, pb.Move)) else _last_actions(state, seat)
    kinds: list[Sequence[Message]] = [moves[:_MOVES], from_hand[:_STRIKES], from_grid[:_STRIKES], adds[:1], last]
    return [action for action in chain.from_iterable(zip_longest(*kinds)) if action is not None]


def _last_actions(state: State, seat: int) -> list[Message]:
    """Ending the turn, and a Refresh of the weakest card, the two weakest, and so on."""
    hand = [] if state.refreshed else sorted(state.sides[seat].hand.known, key=attack_value)
    weakest = [sorted(hand[: last + 1]) for last in range(len(hand))]
    return [pb.EndTurn(), *(pb.Refresh(cards=[card.shown for card in cards]) for cards in weakest)]
