"""What a game's checks of its cards are made of, so that all games complain in the same words."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from match_domain.engine.errors import quoted
from match_domain.engine.spec import Problem
from match_domain.engine.text import either

# A field's dotted path, and the rest of the sentence that says what is wrong with it.
Fault = tuple[str, str]


def card_problems(cards: Iterable[Any], faults: Callable[[Any], Iterable[Fault]]) -> Iterator[Problem]:
    for row, card in enumerate(cards):
        for path, fault in faults(card):
            yield Problem(f"{quoted(card.name)}: {path} {fault}.", row, path)


def outside(path: str, value: int, limits: range) -> Iterator[Fault]:
    if value not in limits:
        yield path, f"must be from {limits[0]} to {limits[-1]}, not {value}"


def needless(path: str, value: object, where: str) -> Iterator[Fault]:
    """For a field that must be empty. `where` is a phrase such as "on a weapon"."""
    if value:
        yield path, f"means nothing {where}. Leave it empty"


def word(enum: Any, number: int) -> str:
    """A value of a protobuf enum as an organiser writes it."""
    prefix = enum.Name(0).removesuffix("UNSPECIFIED")
    return str(enum.Name(number).removeprefix(prefix).lower())


def words(enum: Any, numbers: Iterable[int] = ()) -> str:
    """Some values of an enum, or else all, as a choice."""
    return either(word(enum, number) for number in list(numbers) or enum.values()[1:])
