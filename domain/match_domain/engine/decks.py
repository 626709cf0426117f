"""What holds for a seat's deck in any game."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar

from match_api.cards.v1.deck_pb2 import Copies, Deck
from match_domain.engine.errors import did_you_mean, quoted
from match_domain.engine.spec import GameSpec, Problem

DeckT = TypeVar("DeckT")

MAX_DECK = 200


def spelled_out(lines: Iterable[Copies]) -> list[str]:
    """One name for each copy, sorted."""
    return sorted(line.card for line in lines for _ in range(line.count))


def deck_for(seat: int, brought: Mapping[int, DeckT], ready: Sequence[DeckT]) -> DeckT | None:
    """The seat's own deck, else the ready deck of its number, going round. None if the set has no ready deck."""
    if seat in brought:
        return brought[seat]
    return ready[(seat - 1) % len(ready)] if ready else None


def deck_problems(spec: GameSpec, card_set: Any, deck: Deck, options: Mapping[str, str] | None = None) -> list[Problem]:
    """Rows count through the deck's lines and on through the sideboard's. `options` are the match's, if any."""
    lines = [*deck.cards, *deck.sideboard]
    total = sum(line.count for line in lines)
    if max(total, len(lines)) > MAX_DECK:
        return [Problem(f"A deck with its sideboard has at most {MAX_DECK} cards, not {total}.")]
    names = {card.name for card in card_set.cards}
    problems = []
    for row, line in enumerate(lines):
        if line.card not in names:
            hint = did_you_mean(line.card, names)
            problems.append(Problem(f"The card set has no card {quoted(line.card)}.{hint}", row))
        elif not line.count:
            problems.append(Problem(f"The deck lists 0 copies of {quoted(line.card)}.", row))
    if problems or spec.decks is None:
        return problems
    problems += spec.decks.check(card_set, deck)
    if options and spec.decks.check_under_options:
        problems += spec.decks.check_under_options(card_set, deck, options)
    return problems


def ready_deck_problems(spec: GameSpec, card_set: Any, options: Mapping[str, str]) -> list[Problem]:
    """What a match's options have against the decks of a set that is otherwise sound."""
    check = spec.decks and spec.decks.check_ready_under_options
    return list(check(card_set, options)) if check else []
