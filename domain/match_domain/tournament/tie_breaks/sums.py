"""A tie-break as a sum, from which both its value and its working come."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import floor, lcm
from typing import NamedTuple

ZERO = Fraction(0)


@dataclass(frozen=True)
class Term:
    """One line of a working."""

    round: int
    # 0 for none.
    opponent: int
    value: Fraction
    note: str
    counted: bool


class Part(NamedTuple):
    """A term that is not yet multiplied out or put into words, which ranking has no need of."""

    round: int
    opponent: int
    base: Fraction
    note: str = ""
    # How many opponents share the round.
    among: int = 1
    times: Fraction | None = None
    counted: bool = True

    def term(self) -> Term:
        value, steps = self.base / self.among, f" / {self.among} opponents" if self.among > 1 else ""
        if self.times is not None:
            value, steps = value * self.times, f"{steps} x {figure(self.times)} scored"
        note = "; ".join(filter(None, (steps and figure(self.base) + steps, self.note)))
        return Term(self.round, self.opponent, value, note, self.counted)


@dataclass(frozen=True)
class Sum:
    """The counted parts over a divisor, and no lower than `least`. With a divisor of 0, it is 0."""

    parts: Sequence[Part]
    divisor: int = 1
    least: Fraction | None = None

    def value(self) -> Fraction:
        value = self._unraised()
        return max(value, self.least) if self.least and self.divisor else value

    def formula(self) -> str:
        figures = [figure(part.term().value) for part in self.parts if part.counted]
        text = " + ".join(figures) or "0"
        if self.divisor > 1:
            text = f"({text}) / {self.divisor}" if len(figures) > 1 else f"{text} / {self.divisor}"
        return text if (value := self.value()) == self._unraised() else f"the higher of {text} and {figure(value)}"

    def _unraised(self) -> Fraction:
        tops: dict[int, int] = defaultdict(int)
        for _, _, base, _, among, times, counted in self.parts:
            if counted:
                top, bottom = base.as_integer_ratio()
                if times is not None:
                    top, bottom = top * times.numerator, bottom * times.denominator
                tops[bottom * among] += top
        return _added(tops) / self.divisor if self.divisor else ZERO


def total(values: Iterable[Fraction]) -> Fraction:
    """As `sum`, and several times as fast: it does not reduce the fraction after each step."""
    tops: dict[int, int] = defaultdict(int)
    for value in values:
        top, bottom = value.as_integer_ratio()
        tops[bottom] += top
    return _added(tops)


def _added(tops: dict[int, int]) -> Fraction:
    """The sum of numerators that are kept by denominator."""
    common = lcm(*tops)
    return Fraction(sum(top * (common // bottom) for bottom, top in tops.items()), common)


def figure(value: Fraction) -> str:
    """To four decimal places at most, with a half rounded up: 0.6667, 0.33, 12."""
    whole, rest = divmod(floor(abs(value) * 10_000 + Fraction(1, 2)), 10_000)
    return "-" * (value < 0) + f"{whole}.{rest:04}".rstrip("0").rstrip(".")
