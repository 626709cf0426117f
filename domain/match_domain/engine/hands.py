"""Drawing cards, and choosing among those that a seat holds."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, combinations
from typing import Any

from google.protobuf.message import Message

from match_domain.engine.errors import MatchError, did_you_mean, illegal, quoted
from match_domain.engine.game import Game
from match_domain.engine.pile import CardT, Pile


def pick(game: Game[Any], purpose: str, pile: Pile[CardT], count: int) -> list[CardT]:
    """So many random cards of a pile, or all that it has. They stay in it until an event moves them."""
    return game.chance.choose_several(purpose, pile.known, count if count < pile.size else pile.size)


def draw_batches(
    game: Game[Any], purpose: str, deck: Pile[CardT], count: int, restock: Callable[[], Message | None]
) -> Iterator[list[CardT]]:
    """The cards before a restock, then those after it. The caller emits each batch as it comes.

    `restock` gives the event that refills the empty deck, or None if nothing can and the draw falls short.
    """
    while count > 0:
        if not deck:
            if (restocked := restock()) is None:
                return
            game.emit(restocked)
        cards = pick(game, purpose, deck, count)
        count -= len(cards)
        yield cards


def handfuls(cards: Sequence[CardT], least: int = 0) -> list[tuple[CardT, ...]]:
    """Each different choice of at least so many of these sorted cards, the smallest first."""
    by_size = [combinations(cards, size) for size in range(least, len(cards) + 1)]
    return list(dict.fromkeys(chain.from_iterable(by_size)))


def not_held(hand: Pile[str], card: str, rule: str) -> MatchError | None:
    """The objection to naming a card that is not in the seat's own hand."""
    if card in hand.known:
        return None
    return illegal(rule, f"{quoted(card)} is not in this seat's hand.{did_you_mean(card, hand.known)}")
