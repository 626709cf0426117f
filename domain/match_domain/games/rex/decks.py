"""Drawing from the monster deck and the auction deck."""

from collections.abc import Iterator

from google.protobuf.message import Message

from match_domain.games.rex.pieces import Deck
from match_domain.games.rex.state import State
from match_domain.match.game import Game


def draw(game: Game[State], deck: Deck, purpose: str, count: int, restocked: Message) -> Iterator[list[str]]:
    """RX12: the cards before a restock, then those after it. The caller emits each batch as it comes."""
    while count and (deck.cards or deck.used):
        if not deck.cards:
            game.emit(restocked)
        drawn = game.chance.choose_several(purpose, deck.cards.known, min(count, len(deck.cards)))
        count -= len(drawn)
        yield drawn
