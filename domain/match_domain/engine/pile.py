"""Hands, decks and every other heap of cards."""

from bisect import bisect_left, insort
from collections.abc import Iterable, Sequence
from typing import Any, Generic, Protocol, TypeVar


class Sortable(Protocol):
    def __lt__(self, other: Any, /) -> bool: ...


CardT = TypeVar("CardT", bound=Sortable)


class Pile(Generic[CardT]):
    """An exact size, and the cards known to be in it. In the full state every card is known.

    `known` is always sorted: a pile has no order that could give anything away. None stands for a card
    that the viewer was not shown.
    """

    __slots__ = ("known", "size")

    def __init__(self, cards: Iterable[CardT] = (), unknown: int = 0) -> None:
        self.known = sorted(cards)
        self.size = len(self.known) + unknown

    def __len__(self) -> int:
        return self.size

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Pile) and (self.size, self.known) == (other.size, other.known)

    def __repr__(self) -> str:
        return f"Pile({self.known!r}, unknown={self.unknown})"

    @property
    def unknown(self) -> int:
        return self.size - len(self.known)

    def copy(self) -> "Pile[CardT]":
        copy: Pile[CardT] = Pile.__new__(Pile)
        copy.known, copy.size = self.known.copy(), self.size
        return copy

    def fill(self, cards: Iterable[CardT]) -> None:
        """Say which the unknown cards are."""
        self.known = sorted([*self.known, *cards])
        assert not self.unknown

    def distinct(self) -> list[CardT]:
        """One of each known card, in order."""
        return list(dict.fromkeys(self.known))

    def add(self, card: CardT | None) -> None:
        self.size += 1
        if card is not None:
            insort(self.known, card)

    def take(self, card: CardT | None) -> None:
        if not self.size:
            raise ValueError("a card is taken from an empty pile")
        self.size -= 1
        if card is None:
            # It could have been any of them.
            for doubtful in self.distinct():
                self.known.remove(doubtful)
            return
        place = bisect_left(self.known, card)
        if place < len(self.known) and self.known[place] == card:
            del self.known[place]

    def give(self, other: "Pile[CardT]", card: CardT | None) -> None:
        self.take(card)
        other.add(card)

    def give_several(self, other: "Pile[CardT]", count: int, shown: Sequence[CardT]) -> None:
        """Move `count` cards, of which the viewer was shown either all or none."""
        cards = shown[:]
        for index in range(count):
            card = cards[index] if cards else None
            self.take(card)
            other.add(card)

    def give_all(self, other: "Pile[CardT]") -> None:
        other.known = sorted(other.known + self.known)
        other.size += self.size
        self.known, self.size = [], 0
