"""The fields of any game's card as flat columns, found from its message's descriptor."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, reduce
from typing import Any

from google.protobuf.descriptor import FieldDescriptor

from match_domain.engine.errors import did_you_mean, quoted
from matchctl.files.tables import keyword, not_a_number, whole_number

Value = str | int | bool

_YES, _NO = ("yes", "y", "true", "x", "1"), ("no", "n", "false", "0")
# What people put in a cell that does not apply.
_NOTHING = ("", "none", "n_a")
_LARGEST = 2**31 - 1
_UNSIGNED = (FieldDescriptor.CPPTYPE_UINT32, FieldDescriptor.CPPTYPE_UINT64)


@dataclass(frozen=True)
class CardField:
    # ("cost",), or ("idea", "cost") for a field of one of the card's parts.
    path: tuple[str, ...]
    descriptor: Any

    @property
    def column(self) -> str:
        return "_".join(self.path)

    @property
    def dotted(self) -> str:
        return ".".join(self.path)

    @property
    def is_text(self) -> bool:
        return bool(self.descriptor.cpp_type == FieldDescriptor.CPPTYPE_STRING)

    @cached_property
    def words(self) -> dict[str, int]:
        """For an enum, its values by their lower-case names without the prefix. "Unspecified" is left empty instead."""
        values = self.descriptor.enum_type.values if self.descriptor.enum_type else ()
        return {
            value.name.removeprefix(self._prefix).lower(): value.number
            for value in values
            if not value.name.endswith("_UNSPECIFIED")
        }

    @cached_property
    def _prefix(self) -> str:
        return re.sub("(?<=.)(?=[A-Z])", "_", self.descriptor.enum_type.name).upper() + "_"

    def read(self, card: Any, text: str) -> None:
        """Set the field from what was written. A ValueError says what to write instead."""
        value = self._parse(text)
        if text and value is not None and (value or self.descriptor.has_presence):
            setattr(self._holder(card), self.path[-1], value)

    def written(self, cards: Sequence[Any]) -> list[Value | None]:
        """Each card's value, or None to leave it out. A 0 is spelled out in a column that most cards use."""
        name = self.path[-1]
        holders = [self._holder(card) if self._applies(card) else None for card in cards]
        values: list[Any] = [None if holder is None else getattr(holder, name) for holder in holders]
        if self.descriptor.has_presence:
            values = [
                value if holder is not None and holder.HasField(name) else None
                for holder, value in zip(holders, values, strict=True)
            ]
        elif self.is_text or 3 * sum(map(bool, values)) <= 2 * sum(value is not None for value in values):
            values = [value or None for value in values]
        if self.words:
            names = {number: word for word, number in self.words.items()}
            return [names.get(value) for value in values]
        return values

    def _applies(self, card: Any) -> bool:
        return len(self.path) == 1 or bool(card.HasField(self.path[0]))

    def _holder(self, card: Any) -> Any:
        return reduce(getattr, self.path[:-1], card)

    def _parse(self, text: str) -> Value | None:
        if self.is_text:
            return text
        word = keyword(text)
        if self.words and (number := self.words.get(word.removeprefix(self._prefix.lower()), self.words.get(word))):
            return number
        if word in self.words:
            return 0
        if word in _NOTHING and (word or not text.strip("-\u2013\u2014")):
            return None
        if self.words:
            hint = did_you_mean(word, self.words) or f" Write one of: {', '.join(self.words)}."
            raise ValueError(f"{self.column} cannot be {quoted(text)}.{hint}")
        if self.descriptor.cpp_type == FieldDescriptor.CPPTYPE_BOOL:
            word = word if whole_number(text) is None else str(whole_number(text))
            if word not in _YES + _NO:
                raise ValueError(f"{self.column} cannot be {quoted(text)}. Write yes or no.")
            return word in _YES
        return read_count(self.column, text, signed=self.descriptor.cpp_type not in _UNSIGNED)


def read_count(what: str, text: str, *, signed: bool = False) -> int:
    """A number that fits a message. The game's own checks then hold it to the game's range."""
    number = whole_number(text)
    if abs(number or 0) > _LARGEST or (number is None and text.isdecimal()):
        raise ValueError(f"{what} is far too large at {quoted(text)}. Write a smaller number.")
    if number is None:
        raise ValueError(f"{what}: {not_a_number(text)}")
    if number < 0 and not signed:
        raise ValueError(f"{what} cannot be {number}. Write 0 or more.")
    return number


def card_fields(card_set: Any) -> dict[str, CardField]:
    """A card's fields by column, in the order of its message."""
    return _by_column(card_set.DESCRIPTOR.fields_by_name["cards"].message_type)


def takes_decks(card_set: Any) -> bool:
    return "decks" in card_set.DESCRIPTOR.fields_by_name


@cache
def _by_column(card: Any) -> dict[str, CardField]:
    return {field.column: field for field in _leaves(card, ())}


def _leaves(message: Any, path: tuple[str, ...]) -> Iterator[CardField]:
    for field in message.fields:
        if field.message_type:
            yield from _leaves(field.message_type, (*path, field.name))
        else:
            yield CardField((*path, field.name), field)
