"""The rolls for who goes first, and the draft."""

from collections.abc import Sequence

from google.protobuf.message import Message

from match_api.rex.v1 import rex_pb2 as pb
from match_domain.engine.game import Game
from match_domain.engine.messages import shared
from match_domain.games.rex.cards import D6, GEAR_KINDS, GEAR_LAID_OUT
from match_domain.games.rex.state import State

_pick_gear = shared(pb.PickGear)


def open_draft(game: Game[State]) -> None:
    """Lay out five weapons and five armours. The highest roll picks first, then clockwise (RX2)."""
    weapons, armours = (
        sorted(game.chance.choose_several("gear", game.state.cards.deck(kind), GEAR_LAID_OUT)) for kind in GEAR_KINDS
    )
    game.emit(pb.GearLaidOut(weapons=weapons, armours=armours))
    first = _highest(game, _throw(game, game.state.living))
    game.emit(pb.DraftOrderSet(seats=[first, *_clockwise_after(game.state, first)]))


def next_picker(slot: pb.Slot.ValueType, state: State) -> list[int]:
    """The seat that picks next, if that pick is for this slot."""
    return [seat for seat, wanted in state.picks[:1] if wanted == slot]


def picks(state: State, seat: int) -> list[Message]:
    _, slot = state.picks[0]
    return [_pick_gear(card=card) for card in state.draft[slot]]


def pick(game: Game[State], action: pb.PickGear) -> None:
    seat, slot = game.state.picks[0]
    game.emit(pb.GearPicked(seat=seat, slot=slot, card=action.card))


def roll_turn_order(game: Game[State]) -> None:
    """Roll for the round's order: the highest starts, and play runs toward its higher neighbour (RX3)."""
    rolls = _throw(game, game.state.living)
    first = _highest(game, rolls)
    others = _clockwise_after(game.state, first)
    left, right = others[0], others[-1]
    if _highest(game, {left: rolls[left], right: rolls[right]}) == right:
        others.reverse()
    game.emit(pb.TurnOrderSet(seats=[first, *others]))


def _clockwise_after(state: State, first: int) -> list[int]:
    place = state.living.index(first)
    return state.living[place + 1 :] + state.living[:place]


def _throw(game: Game[State], seats: Sequence[int], tie_break: bool = False) -> dict[int, int]:
    rolls = {seat: game.roll("order die", D6) for seat in seats}
    dice = [pb.OrderDie(seat=seat, roll=roll) for seat, roll in rolls.items()]
    game.emit(pb.OrderDiceRolled(dice=dice, tie_break=tie_break))
    return rolls


def _highest(game: Game[State], rolls: dict[int, int]) -> int:
    while True:
        best = max(rolls.values())
        leaders = sorted(seat for seat, roll in rolls.items() if roll == best)
        if len(leaders) == 1:
            return leaders[0]
        rolls = _throw(game, leaders, tie_break=True)
