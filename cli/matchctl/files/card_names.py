"""Finds a set's cards by their names as people type them."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from match_api.cards.v1.deck_pb2 import Copies
from match_domain.engine.text import folded


class CardNames:
    def __init__(self, card_set: Any) -> None:
        self.order: dict[str, int] = {card.name: index for index, card in enumerate(card_set.cards)}
        self._folded = {folded(name): name for name in self.order}

    def find(self, text: str) -> str | None:
        return text if text in self.order else self._folded.get(folded(text))

    def in_order(self, lines: Iterable[Copies]) -> list[Copies]:
        """One line a card, in the set's order. A deck has no order, so the same deck always gives the same lines."""
        counts: Counter[str] = Counter()
        for line in lines:
            counts[line.card] += line.count
        return [Copies(card=name, count=counts[name]) for name in sorted(counts, key=self.order.__getitem__)]
