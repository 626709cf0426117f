"""The four actions, and which of them a stack's size allows."""

from functools import cache, lru_cache

from google.protobuf.message import Message

from match_api.friends.v1 import friends_pb2 as pb
from match_domain.engine.game import Game
from match_domain.games.friends.calculation import recalculate
from match_domain.games.friends.effects import choices, draw, pay, perform
from match_domain.games.friends.state import Spot, State, spot_if_given

_DRAW = pb.DrawCard()
_PASS = pb.PassTurn()


def may_pass(state: State, seat: int) -> bool:
    """FR5: not with one of the largest stacks, unless it is empty."""
    size = state.sides[seat].stack.size
    return not size or size < max(state.stack_sizes())


def may_play_or_draw(state: State, seat: int) -> bool:
    """FR5: not with one of the smallest stacks, unless it is one of the largest too."""
    size, sizes = state.sides[seat].stack.size, state.stack_sizes()
    return size > min(sizes) or size == max(sizes)


def turn_actions(state: State, seat: int) -> list[Message]:
    stack = state.sides[seat].stack
    actions: list[Message] = [*_ideas(state, seat)]
    if may_play_or_draw(state, seat):
        actions = [*_plays(state, seat), *actions, *([_DRAW] if stack else [])]
    return [*actions, _PASS] if may_pass(state, seat) else actions


def _plays(state: State, seat: int) -> list[pb.PlayFriend]:
    """FR6."""
    side, spot = state.sides[seat], state.next_spot(seat)
    return [
        _play(name, chosen)
        for name in side.hand.distinct()
        if state.cards[name].cost <= side.stack.size
        for chosen in choices(state, spot, state.cards[name].on_play)
    ]


def _ideas(state: State, seat: int) -> list[pb.ImplementIdea]:
    """FR6, FR8."""
    side = state.sides[seat]
    return [
        _idea(position, chosen)
        for position, card in enumerate(side.line, 1)
        if card.idea and card.idea.cost <= side.stack.size and (seat, position) not in state.ideas_used
        for chosen in choices(state, Spot(seat, position), card.idea)
    ]


@lru_cache(maxsize=4096)
def _play(name: str, chosen: Spot | None) -> pb.PlayFriend:
    return pb.PlayFriend(card=name, chosen=chosen.shown if chosen else None)


@cache
def _idea(position: int, chosen: Spot | None) -> pb.ImplementIdea:
    return pb.ImplementIdea(position=position, chosen=chosen.shown if chosen else None)


def take_forced_turn(game: Game[State]) -> bool:
    """Draw or pass for the active seat, if public facts leave it nothing else. G4: a hand is never looked at."""
    state, seat = game.state, game.state.active
    side, free = state.sides[seat], may_play_or_draw(state, seat)
    may_draw = free and bool(side.stack)
    if (free and side.hand) or _ideas(state, seat) or (may_draw and may_pass(state, seat)):
        return False
    if may_draw:
        draw_card(game, seat, pb.DRAW_REASON_FORCED)
    else:
        pass_turn(game, seat, forced=True)
    return True


def play_friend(game: Game[State], seat: int, action: pb.PlayFriend) -> None:
    spot = game.state.next_spot(seat)
    game.emit(pb.FriendPlayed(seat=seat, card=action.card))
    welcome(game, spot, spot_if_given(action.chosen))
    recalculate(game)
    begin_next_turn(game)


def welcome(game: Game[State], spot: Spot, chosen: Spot | None) -> None:
    """FR3, FR6: a new Friend's on-play action, and then its cost."""
    card = game.state.card_at(spot)
    if card.on_play:
        perform(game, spot, card.on_play, chosen, idea=False)
    pay(game, spot.seat, card.cost)


def implement_idea(game: Game[State], seat: int, action: pb.ImplementIdea) -> None:
    """FR8: the Action Cost, and then the effect."""
    spot = Spot(seat, action.position)
    idea = game.state.card_at(spot).idea
    assert idea is not None
    game.emit(pb.IdeaImplemented(seat=seat, position=action.position))
    pay(game, seat, idea.cost)
    perform(game, spot, idea, spot_if_given(action.chosen), idea=True)
    recalculate(game)
    begin_next_turn(game)


def draw_card(game: Game[State], seat: int, reason: pb.DrawReason.ValueType) -> None:
    draw(game, seat, 1, reason)
    begin_next_turn(game)


def pass_turn(game: Game[State], seat: int, *, forced: bool) -> None:
    """FR11: the last to pass stays the current seat for the final calculation."""
    game.emit(pb.Passed(seat=seat, forced=forced))
    if not all_passed(game.state):
        begin_next_turn(game)


def all_passed(state: State) -> bool:
    """FR7."""
    return state.passes == len(state.playing)


def begin_next_turn(game: Game[State]) -> None:
    """FR4."""
    game.emit(pb.TurnBegan(seat=game.state.seats_from(game.state.active + 1)[0]))
