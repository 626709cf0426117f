"""Finds swaps that would explain the cards that a seat has shown, since only their number is told (FR15)."""

from collections import Counter
from collections.abc import Mapping, Sequence
from random import Random
from typing import NamedTuple

from match_domain.games.friends.cards import DECK_SIZE

# A card that may still turn out to be any.
UNNAMED = ""


class Period(NamedTuple):
    """The rounds that a seat played with one deck."""

    # How many cards it swapped just before them.
    swaps: int
    # The most copies of each card that it played in one round.
    shown: Counter[str]


class Lists(NamedTuple):
    deck: list[str]
    sideboard: list[str]


class DeckHistory:
    """`cards` are all that the seat owns. If its first deck is known, that is the first nine of them."""

    def __init__(self, periods: Sequence[Period], cards: list[str], *, first_deck_known: bool) -> None:
        self._periods, self._cards, self._first_deck_known = periods, cards, first_deck_known
        self._leanings = _leanings(periods, len(cards) - DECK_SIZE)

    def follow(self, rng: Random, tries: int) -> Lists | None:
        """The lists after the last swaps, or None if so many tries went wrong. It goes back a little after each."""
        path: list[Lists] = []
        while len(path) < len(self._periods):
            lists = self._swapped(path[-1], len(path), rng) if path else self._first(rng)
            if lists and _name_shown(lists.deck, self._periods[len(path)].shown):
                path.append(lists)
                continue
            tries -= 1
            if not tries:
                return None
            while path and rng.random() < 0.5:
                path.pop()
        return path[-1]

    def _first(self, rng: Random) -> Lists:
        cards = self._cards
        if not self._first_deck_known:
            cards = _ranked(cards, self._periods[0].shown, self._leanings[0], rng)
        return Lists(cards[:DECK_SIZE], cards[DECK_SIZE:])

    def _swapped(self, before: Lists, index: int, rng: Random) -> Lists | None:
        (swaps, shown), leanings = self._periods[index], self._leanings[index]
        # Unnamed cards must stand for those that the swaps cannot bring in by name.
        lacking = shown - Counter(before.deck)
        short = lacking.total() - min(swaps, (lacking & Counter(before.sideboard)).total())
        deck = _ranked(before.deck, {**shown, UNNAMED: short}, leanings, rng)
        staying, leaving = deck[:-swaps], deck[-swaps:]
        lacking = shown - Counter(staying)
        short = (lacking - Counter(before.sideboard)).total() - staying.count(UNNAMED)
        sideboard = _ranked(before.sideboard, {**lacking, UNNAMED: short}, leanings, rng)
        entering, spare = sideboard[:swaps], sideboard[swaps:]
        # No card is swapped for one of the same name.
        if any(name and leaving.count(name) + entering.count(name) > swaps for name in leaving):
            return None
        return Lists(staying + entering, spare + leaving)


def _leanings(periods: Sequence[Period], spare: int) -> list[dict[str, float]]:
    """For each period, how far later ones speak for a card's being in the deck. After many swaps they speak against."""
    leanings: list[dict[str, float]] = [{}]
    for swaps, shown in reversed(periods[1:]):
        carried = 1 - swaps / DECK_SIZE - swaps / spare
        later = leanings[0] | dict.fromkeys(shown, 1.0)
        leanings.insert(0, {name: leaning * carried for name, leaning in later.items()})
    return leanings


def _ranked(cards: Sequence[str], needed: Mapping[str, int], leanings: Mapping[str, float], rng: Random) -> list[str]:
    """The needed copies first, and the rest by lot and leaning."""
    left, ranks = dict(needed), []
    for name in cards:
        left[name] = left.get(name, 0) - 1
        ranks.append((left[name] >= 0, leanings.get(name, 0) + rng.random(), name))
    return [name for _, _, name in sorted(ranks, reverse=True)]


def _name_shown(deck: list[str], shown: Counter[str]) -> bool:
    """Name unnamed cards so that the deck has all that was shown, and say whether there were enough of them."""
    for name, copies in shown.items():
        for _ in range(copies - deck.count(name)):
            if UNNAMED not in deck:
                return False
            deck[deck.index(UNNAMED)] = name
    return True
