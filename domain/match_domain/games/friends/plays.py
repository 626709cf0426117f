"""The four actions, and which of them a stack's size allows."""

from functools import lru_cache

from google.protobuf.message import Message

from match_api.friends.v1 import friends_pb2 as pb
from match_domain.engine.game import Game
from match_domain.games.friends.calculation import recalculate
from match_domain.games.friends.effects import choices, draw, pay, perform
from match_domain.games.friends.events import recurring
from match_domain.games.friends.state import Spot, State, spot_at, spot_if_given

_DRAW = pb.DrawCard()
_PASS = pb.PassTurn()
_played = recurring(lambda seat, card: pb.FriendPlayed(seat=seat, card=card))
_implemented = recurring(lambda seat, position: pb.IdeaImplemented(seat=seat, position=position))
_passed = recurring(lambda seat, forced: pb.Passed(seat=seat, forced=forced))
turn_began = recurring(lambda seat: pb.TurnBegan(seat=seat))


def _rights(state: State, seat: int) -> tuple[bool, bool]:
    """Whether a seat may play or draw, and whether it may pass."""
    size, has_more, has_fewer = state.sides[seat].stack.size, False, False
    for other in state.playing:
        other_size = state.sides[other].stack.size
        if size > other_size:
            has_more = True
        elif size < other_size:
            has_fewer = True
    return has_more or not has_fewer, has_fewer or not size


def may_play_or_draw(state: State, seat: int) -> bool:
    """Whether a seat may play or draw: not with one of the smallest stacks, unless it is a largest one too (FR5)."""
    return _rights(state, seat)[0]


def may_pass(state: State, seat: int) -> bool:
    """Whether a seat may pass: not with one of the largest stacks, unless it is empty (FR5)."""
    return _rights(state, seat)[1]


def turn_actions(state: State, seat: int) -> list[Message]:
    free, passable = _rights(state, seat)
    actions = _plays(state, seat) if free else []
    actions += _ideas(state, seat)
    if free and state.sides[seat].stack.size:
        actions.append(_DRAW)
    if passable:
        actions.append(_PASS)
    return actions


def _plays(state: State, seat: int) -> list[Message]:
    """The Friends in hand that the stack can pay for, with each choice for their on-play actions (FR6)."""
    side, spot = state.sides[seat], state.next_spot(seat)
    actions: list[Message] = []
    previous = ""
    for name in side.hand.known:
        card = state.cards[name]
        if name != previous and card.cost <= side.stack.size:
            actions += _plays_of(name, choices(state, spot, card.on_play))
        previous = name
    return actions


def _ideas(state: State, seat: int) -> list[Message]:
    """The unused ideas that the stack can pay for, with each choice for them (FR6, FR8)."""
    side = state.sides[seat]
    actions: list[Message] = []
    for position, card in enumerate(side.line, 1):
        if card.idea and card.idea.cost <= side.stack.size and (seat, position) not in state.ideas_used:
            actions += _ideas_of(position, choices(state, spot_at(seat, position), card.idea))
    return actions


@lru_cache(maxsize=4096)
def _plays_of(name: str, spots: tuple[Spot | None, ...]) -> list[pb.PlayFriend]:
    return [pb.PlayFriend(card=name, chosen=spot.shown if spot else None) for spot in spots]


@lru_cache(maxsize=4096)
def _ideas_of(position: int, spots: tuple[Spot | None, ...]) -> list[pb.ImplementIdea]:
    return [pb.ImplementIdea(position=position, chosen=spot.shown if spot else None) for spot in spots]


def take_forced_turn(game: Game[State]) -> bool:
    """Draw or pass for the active seat, if public facts leave it nothing else. A hand is never looked at (G4)."""
    state, seat = game.state, game.state.active
    side, (free, passable) = state.sides[seat], _rights(state, seat)
    may_draw = free and side.stack.size
    if (free and side.hand.size) or (may_draw and passable) or _ideas(state, seat):
        return False
    if may_draw:
        draw_card(game, seat, pb.DRAW_REASON_FORCED)
    else:
        pass_turn(game, seat, forced=True)
    return True


def play_friend(game: Game[State], seat: int, action: pb.PlayFriend) -> None:
    spot = game.state.next_spot(seat)
    game.emit_recurring(_played(seat, action.card))
    bring_into_play(game, spot, spot_if_given(action.chosen))
    recalculate(game)
    begin_next_turn(game)


def bring_into_play(game: Game[State], spot: Spot, chosen: Spot | None) -> None:
    """Carry out a new Friend's on-play action, and then pay its cost (FR3, FR6)."""
    card = game.state.card_at(spot)
    if card.on_play:
        perform(game, spot, card.on_play, chosen, idea=False)
    pay(game, spot.seat, card.cost)


def implement_idea(game: Game[State], seat: int, action: pb.ImplementIdea) -> None:
    """Pay an idea's Action Cost, and then carry it out (FR8)."""
    spot = spot_at(seat, action.position)
    idea = game.state.card_at(spot).idea
    assert idea is not None
    game.emit_recurring(_implemented(seat, spot.position))
    pay(game, seat, idea.cost)
    perform(game, spot, idea, spot_if_given(action.chosen), idea=True)
    recalculate(game)
    begin_next_turn(game)


def draw_card(game: Game[State], seat: int, reason: pb.DrawReason.ValueType) -> None:
    draw(game, seat, 1, reason)
    begin_next_turn(game)


def pass_turn(game: Game[State], seat: int, *, forced: bool) -> None:
    """Pass. The last to pass stays the current seat for the final calculation (FR11)."""
    game.emit_recurring(_passed(seat, forced))
    if not all_passed(game.state):
        begin_next_turn(game)


def all_passed(state: State) -> bool:
    """Whether every seat has passed in a row, which ends the round (FR7)."""
    return state.passes == len(state.playing)


def begin_next_turn(game: Game[State]) -> None:
    """Give the turn to the next seat that is playing (FR4)."""
    game.emit_recurring(turn_began(game.state.seat_after(game.state.active)))
