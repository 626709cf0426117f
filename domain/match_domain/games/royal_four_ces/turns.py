"""Setup, the frame of a turn, and the hand."""

from functools import cache, lru_cache

from google.protobuf.message import Message

from match_api.royal_four_ces.v1 import royal_four_ces_pb2 as pb
from match_api.v1.games_pb2 import Ending
from match_domain.engine.game import Game, other
from match_domain.engine.hands import draw_batches, handfuls
from match_domain.engine.playing_cards import SUITS, Card
from match_domain.games.royal_four_ces.state import State

STARTING_RESERVES = 8
OPENING_HAND = 4
HAND_LIMIT = 5


def deal(game: Game[State]) -> None:
    """RF4, RF5: eight Reserve cards each, then a coin for the first choice of suit."""
    for seat in game.seats:
        draw(game, seat, STARTING_RESERVES)
    game.emit(pb.FirstChooserDecided(seat=game.chance.choose("coin", game.seats)))


def suit_choices(state: State, seat: int) -> list[Message]:
    return [pb.ChooseSuit(suit=suit) for suit in SUITS if suit != state.sides[other(seat)].suit]


def choose_suit(game: Game[State], seat: int, action: pb.ChooseSuit) -> None:
    game.emit(pb.SuitChosen(seat=seat, suit=action.suit))
    if game.state.sides[other(seat)].suit:
        game.emit(pb.RoyalsDealt())


def placements(state: State, seat: int) -> list[Message]:
    """G5: space by space, so that the order of placing says nothing about the cards."""
    space = state.empty_marks(seat)[0]
    return [_place(card, space) for card in state.sides[seat].hand.known]


@cache
def _place(card: Card, space: str) -> pb.Place:
    return pb.Place(card=card.shown, space=space)


def place(game: Game[State], seat: int, action: pb.Place) -> None:
    """RF4: once all 24 stand, four cards each, and only then the coin for the first turn."""
    game.emit_private(pb.CardPlaced(seat=seat, space=action.space), pb.CardPlaced(card=action.card), to=[seat])
    if any(side.hand for side in game.state.sides.values()):
        return
    for drawing in game.seats:
        draw(game, drawing, OPENING_HAND)
    first = game.chance.choose("coin", game.seats)
    game.emit(pb.FirstPlayerDecided(seat=first))
    begin_turn(game, first)


def begin_turn(game: Game[State], seat: int) -> None:
    """RF6: draw one, then roll for Field Actions."""
    game.emit(pb.TurnBegan(seat=seat, turn=game.state.turn + 1))
    draw(game, seat, 1)
    game.emit(pb.FieldDieRolled(seat=seat, roll=game.roll("field die", 6)))


def draw(game: Game[State], seat: int, count: int) -> None:
    """RF27: an empty deck is restocked first. Eight off-suit Royals never reach the grid, so cards remain."""
    deck = game.state.sides[seat].deck
    for drawn in draw_batches(game, "card", deck, count, lambda: pb.DeckRestocked(seat=seat)):
        secret = pb.CardsDrawn(cards=[card.shown for card in drawn])
        game.emit_private(pb.CardsDrawn(seat=seat, count=len(drawn)), secret, to=[seat])


@lru_cache(maxsize=1024)
def refreshes(hand: tuple[Card, ...]) -> list[pb.Refresh]:
    return [_refresh(cards) for cards in handfuls(hand, least=1)]


@lru_cache(maxsize=8192)
def _refresh(cards: tuple[Card, ...]) -> pb.Refresh:
    return pb.Refresh(cards=[card.shown for card in cards])


def refresh(game: Game[State], seat: int, action: pb.Refresh) -> None:
    """RF26."""
    game.emit(pb.HandRefreshed(seat=seat, cards=action.cards))
    draw(game, seat, len(action.cards))


def end_turn(game: Game[State], seat: int) -> None:
    """RF10: down to five cards first. RF28: the last turn ends in a draw."""
    state = game.state
    if len(state.sides[seat].hand) > HAND_LIMIT:
        game.emit(pb.HandOverLimit(seat=seat))
    elif state.turn >= state.rules.max_turns:
        game.finish_drawn(game.seats, "turn_limit", Ending.ENDING_CAP)
    else:
        begin_turn(game, other(seat))


def discard(game: Game[State], seat: int, action: pb.Discard) -> None:
    game.emit(pb.CardDiscarded(seat=seat, card=action.card))
    end_turn(game, seat)
