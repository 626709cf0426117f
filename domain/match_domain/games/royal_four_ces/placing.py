"""Everything before the first turn: the deal, the suits and the placing of cards."""

from functools import cache

from google.protobuf.message import Message

from match_api.royal_four_ces.v1 import royal_four_ces_pb2 as pb
from match_domain.engine.game import Game, other
from match_domain.engine.messages import shared
from match_domain.engine.playing_cards import SUITS, Card
from match_domain.games.royal_four_ces.drawing import draw
from match_domain.games.royal_four_ces.state import State

STARTING_RESERVES = 8
OPENING_HAND = 4

_choose_suit = shared(pb.ChooseSuit)


def deal(game: Game[State]) -> None:
    """Deal eight Reserve cards each, then toss a coin for the first choice of suit (RF4, RF5)."""
    for seat in game.seats:
        draw(game, seat, STARTING_RESERVES)
    game.emit(pb.FirstChooserDecided(seat=game.chance.choose("coin", game.seats)))


def suit_choices(state: State, seat: int) -> list[Message]:
    return [_choose_suit(suit=suit) for suit in SUITS if suit != state.sides[other(seat)].suit]


def choose_suit(game: Game[State], seat: int, action: pb.ChooseSuit) -> None:
    game.emit(pb.SuitChosen(seat=seat, suit=action.suit))
    if game.state.sides[other(seat)].suit:
        game.emit(pb.RoyalsDealt())


def placers(state: State) -> list[int]:
    return [seat for seat, side in state.sides.items() if side.hand]


def placements(state: State, seat: int) -> list[Message]:
    """The cards that may go on the next mark. Marks fill in a fixed order, which says nothing about the cards (G5)."""
    space = state.empty_marks(seat)[0]
    return [_place(card, space) for card in state.sides[seat].hand.known]


@cache
def _place(card: Card, space: str) -> pb.Place:
    return pb.Place(card=card.shown, space=space)


def place(game: Game[State], seat: int, action: pb.Place) -> None:
    game.emit_private(pb.CardPlaced(seat=seat, space=action.space), pb.CardPlaced(card=action.card), to=[seat])


def finish_setup(game: Game[State]) -> None:
    """Once all 24 cards stand, draw four each, and only then toss the coin for the first turn (RF4)."""
    for seat in game.seats:
        draw(game, seat, OPENING_HAND)
    game.emit(pb.FirstPlayerDecided(seat=game.chance.choose("coin", game.seats)))
