"""The legal actions of one decision: grouped, and narrowed by typing."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from google.protobuf.message import Message

from matchctl.terminal.screens.drawing import Row, wrapped
from matchctl.terminal.text import in_ascii

# Up to this many actions are listed at once. Of more, only the groups are, so that each kind is in sight.
_LISTED_AT_ONCE = 6
_LONGEST_FILTER = 60


def _words(text: str) -> list[str]:
    """The words that typing can find. Suits become letters, so that 9c finds the 9 of Clubs."""
    return re.findall(r"\w+", in_ascii(text).casefold())


@dataclass(frozen=True)
class Offer:
    group: str
    text: str
    action: Message

    @cached_property
    def words(self) -> list[str]:
        return _words(f"{self.group} {self.text}")

    def misfit(self, typed: Sequence[str]) -> tuple[int, bool] | None:
        """How badly this fits what was typed.

        Lower is better: whole words, then the order typed. None unless each typed word starts one of these.
        """
        places: list[int] = []
        for word in typed:
            starts = [index for index, own in enumerate(self.words) if own.startswith(word)]
            if not starts:
                return None
            places.append(next((index for index in starts if index > max(places, default=-1)), starts[0]))
        return sum(word not in self.words for word in typed), places != sorted(set(places))


class Menu:
    """A decision's offers, to pick from. Each item is an offer, or the name of a group that opens."""

    def __init__(self, offers: Iterable[Offer], situation: str = "", why_no_choice: str = "") -> None:
        self.offers = list(offers)
        self.situation = situation
        self._why_no_choice = why_no_choice
        # What the person is told of a hint that they asked for.
        self.hint = ""
        self.typed = ""
        self.opened = ""
        self.cursor = 0
        self.items: list[Offer | str] = []
        self._list()

    def type(self, text: str) -> None:
        self.typed = (self.typed + text).lstrip()[:_LONGEST_FILTER]
        self._list()

    def backspace(self) -> None:
        if self.typed:
            self.typed = self.typed[:-1]
            self._list()
        else:
            self.back()

    def back(self) -> None:
        """Clear the filter, or else close the group."""
        left = "" if self.typed else self.opened
        self.opened, self.typed = self.opened if self.typed else "", ""
        self._list()
        if left in self.items:
            self.cursor = self.items.index(left)

    def move(self, step: int) -> None:
        self.cursor = (self.cursor + step) % max(1, len(self.items))

    def open(self) -> None:
        if self.items and isinstance(group := self.items[self.cursor], str):
            self.opened = group
            self._list()

    @property
    def place(self) -> tuple[str, str, int]:
        """Where the person is in the menu."""
        return self.opened, self.typed, self.cursor

    def select(self, offer: Offer) -> None:
        """Put the cursor on an offer, and open its group if that hides it."""
        self.opened = self.typed = ""
        self._list()
        if offer not in self.items:
            self.opened = offer.group
            self._list()
        self.cursor = self.items.index(offer)

    def pick(self) -> Offer | None:
        """The offer under the cursor. A group is opened instead."""
        if self.items and isinstance(offer := self.items[self.cursor], Offer):
            return offer
        self.open()
        return None

    def rows(self, width: int) -> tuple[list[Row], list[int]]:
        """The rows to draw, and the index of the item that each belongs to. A heading belongs to the item under it."""
        rows: list[Row] = []
        owners: list[int] = []
        listed = _grouped(item for item in self.items if isinstance(item, Offer))
        for index, item in enumerate(self.items):
            chosen = "reverse" if index == self.cursor else ""
            if isinstance(item, str):
                count = sum(offer.group == item for offer in self.offers)
                words = [(item, f"bold {chosen}"), (f" ▸ {count}", chosen)]
            elif len(listed[item.group]) == 1:
                words = [(f"{item.group}: ", f"bold {chosen}"), (item.text, chosen)]
            else:
                if item is listed[item.group][0]:
                    rows += wrapped([(f"  {item.group}", "bold")], width, 2)
                words = [("  ", ""), (item.text, chosen)]
            rows += wrapped([("> " if chosen else "  ", "bold"), *words], width, 6)
            owners += [index] * (len(rows) - len(owners))
        if rows and self._why_no_choice:
            rows += wrapped([("  ", ""), (self._why_no_choice, "italic")], width, 2)
        return rows or [[("  Nothing fits. Esc clears.", "dim")]], owners

    def _list(self) -> None:
        typed = _words(self.typed)
        offers = [offer for offer in self.offers if self.opened in ("", offer.group)]
        fits = [(misfit, offer) for offer in offers if (misfit := offer.misfit(typed)) is not None]
        groups = _grouped(offer for _, offer in sorted(fits, key=lambda fit: fit[0]))
        folded = not typed and len(groups) > 1 and len(fits) > _LISTED_AT_ONCE
        self.items, self.cursor = [], 0
        for group, members in groups.items():
            self.items += [group] if folded and len(members) > 1 else members


def _grouped(offers: Iterable[Offer]) -> dict[str, list[Offer]]:
    groups: dict[str, list[Offer]] = {}
    for offer in offers:
        groups.setdefault(offer.group, []).append(offer)
    return groups
