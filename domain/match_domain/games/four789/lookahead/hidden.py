"""Guesses at the only cards that are ever hidden: the Royals' new units, while they lie face down (SV6)."""

from collections.abc import Iterable
from random import Random

from google.protobuf.message import Message

from match_domain.engine.game import Game, GameSetup
from match_domain.engine.lookahead import FillIn
from match_domain.engine.playing_cards import JACK, KING, QUEEN, TEN, Card
from match_domain.games.four789.lanes import LANES, lane_of
from match_domain.games.four789.reinforcing import king_mustered, ready_units
from match_domain.games.four789.state import State

# Players bring their strongest units first, and a King in the middle lane, where it leads both its neighbours.
_LIKELIHOOD = {TEN: 2, JACK: 8, QUEEN: 24, KING: 1}
_KING_IN_THE_MIDDLE = 60


def guesser(game: Game[State], setup: GameSetup, viewer: int, sent: Iterable[Message]) -> FillIn[State]:
    """The events add nothing to the state, as the cells of a line tell nothing of its cards (SV7)."""
    return _fill_in


def _fill_in(state: State, rng: Random) -> None:
    for cell, seen in state.mustered.items():
        if seen is None:
            placed, barred = state.mustered.values(), KING if king_mustered(state) else None
            cards = [card for card in ready_units(state) if card.rank != barred and card not in placed]
            state.mustered[cell] = rng.choices(cards, [_likelihood(card, cell) for card in cards])[0]


def _likelihood(card: Card, cell: str) -> int:
    return _KING_IN_THE_MIDDLE if card.rank == KING and lane_of(cell) == LANES[1] else _LIKELIHOOD[card.rank]
