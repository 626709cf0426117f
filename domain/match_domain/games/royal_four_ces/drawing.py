"""Drawing cards, and the Refresh."""

from functools import lru_cache

from match_api.royal_four_ces.v1 import royal_four_ces_pb2 as pb
from match_domain.engine.game import Game
from match_domain.engine.hands import draw_batches, handfuls
from match_domain.engine.messages import shared
from match_domain.engine.playing_cards import Card, naming_cards
from match_domain.games.royal_four_ces.state import State

_refresh_of = naming_cards(pb.Refresh)
_cards_drawn = naming_cards(pb.CardsDrawn)
_drawn = shared(pb.CardsDrawn)


def draw(game: Game[State], seat: int, count: int) -> None:
    """Draw cards, restocking an empty deck (RF27). Eight off-suit Royals never reach the grid, so cards remain."""
    deck = game.state.sides[seat].deck
    for drawn in draw_batches(game, "card", deck, count, lambda: pb.DeckRestocked(seat=seat)):
        secret = pb.CardsDrawn.FromString(_cards_drawn(drawn))
        game.emit_private(_drawn(seat=seat, count=len(drawn)), secret, to=[seat])


def refreshes(state: State, seat: int) -> list[pb.Refresh]:
    return [] if state.refreshed else _refreshes(tuple(state.sides[seat].hand.known))


@lru_cache(maxsize=1024)
def _refreshes(hand: tuple[Card, ...]) -> list[pb.Refresh]:
    return [*map(_refresh, handfuls_of(hand))]


@lru_cache(maxsize=16)
def handfuls_of(hand: tuple[Card, ...]) -> list[tuple[Card, ...]]:
    """Each choice of one or more cards. A new hand's strikes and Refreshes both need them."""
    return handfuls(hand, least=1)


@lru_cache(maxsize=8192)
def _refresh(cards: tuple[Card, ...]) -> pb.Refresh:
    return pb.Refresh.FromString(_refresh_of(cards))


def refresh(game: Game[State], seat: int, action: pb.Refresh) -> None:
    """Discard some cards and draw as many (RF26)."""
    game.emit(pb.HandRefreshed(seat=seat, cards=action.cards))
    draw(game, seat, len(action.cards))
