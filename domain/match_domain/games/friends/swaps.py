"""The exchange of cards with the sideboard between rounds (FR15)."""

from google.protobuf.message import Message

from match_api.friends.v1 import friends_pb2 as pb
from match_domain.engine.game import Game
from match_domain.engine.messages import shared
from match_domain.games.friends.state import Side, State

_CONFIRM = pb.ConfirmSwaps()


def offer_swaps(game: Game[State], leader: int, gain: int) -> None:
    for seat in game.state.playing:
        limit = min(gain, len(game.state.sides[seat].sideboard))
        if limit and seat != leader:
            game.emit(pb.SwapsOffered(seat=seat, limit=limit))


def may_leave(side: Side) -> tuple[str, ...]:
    return _rest([*side.stack.known, *side.hand.known, *[card.name for card in side.line]], side.leaving)


def may_enter(side: Side) -> tuple[str, ...]:
    return _rest(list(side.sideboard.known), side.entering)


def _rest(cards: list[str], chosen: list[str]) -> tuple[str, ...]:
    """The names of which a copy has yet to be chosen."""
    for name in chosen:
        cards.remove(name)
    return tuple(sorted(set(cards)))


def still_swapping(state: State) -> list[int]:
    return [seat for seat in state.swappers if state.sides[seat].swaps_left]


def swap_actions(state: State, seat: int) -> list[Message]:
    side = state.sides[seat]
    cards = may_enter(side)
    return [_CONFIRM, *[_swap(leaving, card) for leaving in may_leave(side) for card in cards if card != leaving]]


@shared
def _swap(leaving: str, entering: str) -> pb.Swap:
    return pb.Swap(leaving=leaving, entering=entering)


def choose_swap(game: Game[State], seat: int, action: pb.Swap) -> None:
    game.emit_private(pb.SwapChosen(seat=seat), pb.SwapChosen(swap=action), to=[seat])
    if not game.state.sides[seat].swaps_left:
        game.emit(pb.SwapsConfirmed(seat=seat))


def make_swaps(game: Game[State]) -> None:
    game.emit(pb.CardsGathered())
    for seat in game.state.swappers:
        side = game.state.sides[seat]
        secret = pb.CardsSwapped(leaving=side.leaving, entering=side.entering)
        game.emit_private(pb.CardsSwapped(seat=seat, count=len(side.leaving)), secret, to=[seat])
