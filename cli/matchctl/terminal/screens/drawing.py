"""Tables, card texts and stories as lines that fit a given width."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

from rich.cells import chop_cells

from match_domain.review.story import Passage, Told, short_story
from match_domain.scenes.inert import inert
from match_domain.scenes.parts import CardRow, Face, Grid, Legend, Line, Part, Weight
from matchctl.terminal.output import Span, width_of
from matchctl.terminal.scenes import (
    SEAT_STYLES,
    SEAT_SYMBOLS,
    entry_numbers,
    grid_lines,
    line_spans,
    row_line,
    seat_name,
)

Row = Sequence[Span]

_WIDEST_COLUMN = 9
# The least room in which rows are worth putting beside a grid.
_ROOM_BESIDE = 34
_BETWEEN_PARTS: Span = ("  │ ", "dim")
_FRESH: Span = ("▌", "bold green")


def wrapped(words: Iterable[Span], width: int, hang: int = 0, *, whole: bool = False) -> list[Row]:
    """Break at spaces, or with `whole` between spans where that is enough. Later rows are indented by `hang`."""
    hang = min(hang, width // 2)
    room = max(2, width - hang)
    rows: list[list[Span]] = [[]]
    used = 0
    for text, style in words:
        text = inert(text)
        for word in [text] if whole and width_of(text) < room else re.findall(r"\S+\s*|\s+", text):
            for piece in chop_cells(word, room) if width_of(word.rstrip()) > room else [word]:
                # Whole spans leave room for the comma that follows them.
                if piece.strip(", ") and used + width_of(piece.rstrip()) + whole > width and used > hang:
                    rows.append([(" " * hang, "")])
                    used = hang
                rows[-1].append((piece, style))
                used += width_of(piece)
    return list(rows)


def shortened(text: str, width: int) -> str:
    text = inert(text)
    return text if width_of(text) <= width else chop_cells(text, max(2, width - 1))[0] + "…"


@dataclass(frozen=True)
class Table:
    """A viewer's table, and the earlier one against which changes are marked."""

    parts: Sequence[Part]
    before: Sequence[Part]
    players: Sequence[str]
    # The seat that sees this table, or 0.
    own: int = 0

    def rows(self, width: int, wished: int, most: int) -> list[Row]:
        """A line for each part if that fits the `wished` height, or else as many parts on a line as fit.

        Beyond `most` rows the table is cut off, so one's own seat moves up and long rows of nobody's move down.
        """
        seats = range(len(self.players) + 1)
        for packed, height in ((False, wished), (True, most)):
            rows = self._rows(self.parts, seats, width, packed)
            if len(rows) <= height:
                return rows
        long = [
            part
            for part in self.parts
            if isinstance(part, CardRow) and not part.seat and width_of(row_line(part)) > width
        ]
        first = [part for part in self.parts if part not in long]
        order = sorted(seats, key=lambda seat: seat not in (0, self.own))
        return [*self._rows(first, order, width, True), *_flowed([], self._lines(long), width, True, indent="")]

    def least_height(self, width: int) -> int:
        return len(self._rows(self.parts, range(len(self.players) + 1), width, packed=True))

    def card_rows(self, width: int) -> list[Row]:
        """What is printed on each card that the viewer knows, its own cards first, and then what their marks mean."""
        rows: list[Row] = []
        for seat in sorted(range(len(self.players) + 1), key=lambda seat: seat != self.own):
            cards: dict[tuple[str, str], None] = {}
            for part in self.parts:
                cards |= {(face.label, face.text): None for face in _faces(part) if (face.seat or part.seat) == seat}
            printed = [(label, text) for label, text in cards if label and text]
            if printed:
                rows += wrapped([seat_name(self.players, seat) if seat else ("On the table", "bold")], width)
            for label, text in printed:
                rows += wrapped([(f"  {label}: ", f"bold {SEAT_STYLES[seat]}"), (text, "")], width, 4)
        return rows + _flowed([], [row_line(part) for part in self.parts if isinstance(part, Legend)], width, False, "")

    def _lines(self, parts: Sequence[Part]) -> list[Row]:
        return [row_line(part, self.before) for part in parts if not isinstance(part, Grid | Legend)]

    def _rows(self, shown: Sequence[Part], seats: Iterable[int], width: int, packed: bool) -> list[Row]:
        rows: list[Row] = []
        for seat in seats:
            parts = [part for part in shown if part.seat == seat]
            lines = self._lines(parts)
            grids = [row for part in parts if isinstance(part, Grid) for row in self._grid(part, width)]
            name = [seat_name(self.players, seat)] if seat else []
            if not grids:
                rows += _flowed(name, lines, width, packed)
                continue
            rows += _flowed(name, [], width, packed)
            *picture, legend = grids
            left = max(map(width_of, picture)) + 2
            if width - left < _ROOM_BESIDE:
                rows += [*picture, *wrapped(legend, width, 2), *_flowed([], lines, width, packed)]
                continue
            beside = _flowed([], lines, width - left, packed=False)
            for one, other in zip_longest(picture, beside, fillvalue=()):
                rows.append([*one, (" " * (left - width_of(list(one))), ""), *other])
            rows += wrapped(legend, width, 2)
        return rows

    def _grid(self, grid: Grid, width: int) -> list[Row]:
        """Columns are as wide as the room allows, so that they stay put when cards move."""
        share = min(_WIDEST_COLUMN + 1, (width - max(map(len, grid.rows)) - 1) // len(grid.columns))
        for narrowest, gap in ((share - 1, 1), (share, 0), (1, 1), (1, 0)):
            rows: list[Row] = list(grid_lines(grid, self.before, narrowest=narrowest, gap=gap))
            if width_of(rows[0]) <= width:
                break
        return rows


def _flowed(name: list[Span], lines: Sequence[Row], width: int, packed: bool, indent: str = "  ") -> list[Row]:
    rows = wrapped(name, width) if name else []
    for index, line in enumerate(lines):
        between = ("  ", "") if name and not index else _BETWEEN_PARTS
        if packed and rows and width_of([*rows[-1], between, *line]) <= width:
            rows[-1] = [*rows[-1], between, *line]
        else:
            rows += wrapped([(indent, ""), *line], width, 4, whole=True)
    return rows


def _faces(part: Part) -> Iterator[Face]:
    if isinstance(part, CardRow):
        yield from part.cards
    elif isinstance(part, Grid):
        yield from (face for row in part.cells for cell in row for face in cell.cards)


class StoryRows(NamedTuple):
    rows: list[Row]
    first_new: int
    # The row after the last new key moment, or 0.
    after_key: int


@dataclass(frozen=True)
class Story:
    """The entries so far. Those after the first `since` are marked as new."""

    told: Sequence[Told]
    since: int
    players: Sequence[str]
    # Whether the last entry's small steps are left out when it has more to tell, as they would crowd that out.
    brief: bool = False

    def rows(self, width: int) -> StoryRows:
        rows = [row for passage in short_story(self.told[: self.since]) for row in _passage(passage, width, False)]
        fresh = list(self.told[self.since :])
        fresh[-1:] = map(self._in_full, fresh[-1:])
        first_new, after_key = len(rows), 0
        for passage in short_story(fresh):
            rows += _passage(passage, width, True)
            if passage.line.weight is Weight.KEY:
                after_key = len(rows)
        return StoryRows(rows, first_new, after_key)

    def _in_full(self, told: Told) -> Told:
        """The last entry has nothing after it to sum up its small steps."""
        if self.brief and any(line.weight is not Weight.STEP for line in told.lines):
            return told
        lines = [replace(line, weight=Weight.PLAIN) if line.weight is Weight.STEP else line for line in told.lines]
        if not lines and (seat := told.sight.cause.seat):
            lines = [Line(f"{SEAT_SYMBOLS[seat]} {self.players[seat - 1]} makes a choice.")]
        return replace(told, lines=lines)


@lru_cache(maxsize=20_000)
def _passage(passage: Passage, width: int, fresh: bool) -> list[Row]:
    line, mark = passage.line, _FRESH if fresh else (" ", "")
    if line.weight is Weight.HEADING:
        return [[mark, *row] for row in wrapped(line_spans(line), width - 1)]
    number = f"{entry_numbers(passage):>7} " if width >= 60 else f"{passage.last:>3} "
    rows = wrapped(line_spans(line), width - 1 - len(number))
    return [[mark, (" " * len(number) if index else number, "dim"), *row] for index, row in enumerate(rows)]
