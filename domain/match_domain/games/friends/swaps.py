"""The exchange of cards with the sideboard between rounds (FR15)."""

from functools import lru_cache

from google.protobuf.message import Message

from match_api.friends.v1 import friends_pb2 as pb
from match_domain.engine.events import Emitted, partly_secret
from match_domain.engine.game import Game
from match_domain.engine.materials import MAX_CARDS
from match_domain.engine.messages import Made
from match_domain.games.friends.events import recurring
from match_domain.games.friends.state import Side, State

_CONFIRM: Message = pb.ConfirmSwaps()
_GATHERED = recurring(pb.CardsGathered)()
_offered = recurring(lambda seat, limit: pb.SwapsOffered(seat=seat, limit=limit))
_confirmed = recurring(lambda seat: pb.SwapsConfirmed(seat=seat))


def offer_swaps(game: Game[State], leader: int, gain: int) -> None:
    for seat in game.state.playing:
        limit = min(gain, len(game.state.sides[seat].sideboard))
        if limit and seat != leader:
            game.emit_recurring(_offered(seat, limit))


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
    cards, actions = may_enter(side), [_CONFIRM]
    for leaving in may_leave(side):
        swaps = _swaps_of(leaving)
        actions += [swaps[card] for card in cards if card != leaving]
    return actions


@lru_cache(maxsize=MAX_CARDS)
def _swaps_of(leaving: str) -> Made[str, pb.Swap]:
    """By the card that enters."""
    return Made(lambda entering: pb.Swap(leaving=leaving, entering=entering), most=MAX_CARDS)


def choose_swap(game: Game[State], seat: int, action: pb.Swap) -> None:
    game.emit_recurring(_chosen(seat, action.leaving, action.entering))
    if not game.state.sides[seat].swaps_left:
        confirm_swaps(game, seat)


@recurring
def _chosen(seat: int, leaving: str, entering: str) -> Emitted:
    return partly_secret(pb.SwapChosen(seat=seat), pb.SwapChosen(swap=_swaps_of(leaving)[entering]), [seat])


def confirm_swaps(game: Game[State], seat: int) -> None:
    game.emit_recurring(_confirmed(seat))


def make_swaps(game: Game[State]) -> None:
    game.emit_recurring(_GATHERED)
    for seat in game.state.swappers:
        side = game.state.sides[seat]
        secret = pb.CardsSwapped(leaving=side.leaving, entering=side.entering)
        game.emit_private(pb.CardsSwapped(seat=seat, count=len(side.leaving)), secret, to=[seat])
