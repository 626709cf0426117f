"""Scenes as lines of styled text. Colour only repeats what a symbol already says."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from match_domain.review.story import Passage
from match_domain.scenes.parts import CardRow, Cell, Counters, Face, Grid, Ground, Legend, Line, Part, Weight
from matchctl.terminal.output import Output, Span, width_of

SEAT_SYMBOLS = {0: "", 1: "▲", 2: "▼", 3: "◀", 4: "▶"}
SEAT_STYLES = {0: "", 1: "cyan", 2: "yellow", 3: "green", 4: "magenta"}
_WEIGHT_STYLES = {Weight.HEADING: "bold underline", Weight.KEY: "bold", Weight.PLAIN: "", Weight.STEP: "dim"}
_GROUNDS = {Ground.PLAIN: "·", Ground.HOME: "o", Ground.GOAL: "+", Ground.TAKEN: "*", Ground.GAP: "###"}
_NUMBER_WIDTH = 9
_SHORT_LABEL = 4
_TITLE_STYLE = "italic"
_REASON_STYLE = "italic"
_NARROWEST_COLUMN = 5
_CHANGED_STYLE = "underline on grey27"


def print_story(out: Output, passages: Iterable[Passage]) -> None:
    for passage in passages:
        line = passage.line
        if line.weight is Weight.HEADING:
            out.say()
            out.say(line_spans(line))
            continue
        margin = f"{entry_numbers(passage):>{_NUMBER_WIDTH}}  "
        out.say([(margin, "dim"), *line_spans(line)], hang=len(margin))


def line_spans(line: Line) -> list[Span]:
    told = [(line.text, _WEIGHT_STYLES[line.weight])]
    return [*told, (f" {line.reason}", _REASON_STYLE)] if line.reason else told


def entry_numbers(passage: Passage) -> str:
    return f"{passage.first}-{passage.last}" if passage.last > passage.first else str(passage.first)


def print_table(out: Output, parts: Sequence[Part], players: Sequence[str]) -> None:
    for line in table_lines(parts, players):
        title, style = line[0]
        out.say(line, hang=len(title) if style == _TITLE_STYLE else 0)


def table_lines(parts: Sequence[Part], players: Sequence[str]) -> Iterator[list[Span]]:
    for seat in range(len(players) + 1):
        if seat:
            yield [seat_name(players, seat)]
        for part in parts:
            if part.seat != seat or isinstance(part, Legend):
                continue
            if isinstance(part, Grid):
                yield from grid_lines(part)
            else:
                (title, style), *rest = row_line(part)
                yield [(f"  {title}", style), *rest]


def seat_name(players: Sequence[str], seat: int) -> Span:
    return f"{SEAT_SYMBOLS[seat]} {players[seat - 1]}", f"bold {SEAT_STYLES[seat]}"


def row_line(part: CardRow | Counters, before: Sequence[Part] = ()) -> list[Span]:
    """The title, then items and separators by turns. Given an earlier table, what differs from it is marked."""
    title = f"{part.title}: ", _TITLE_STYLE
    items, gap = (_cards(part, before), _gap(part)) if isinstance(part, CardRow) else (_counters(part, before), ", ")
    line = [title]
    for item in items:
        line += [item, (gap, "")]
    return line[:-1] if items else [title, ("none", "dim")]


def _marked(span: Span, changed: bool) -> Span:
    return (span[0], f"{span[1].replace('dim', '')} {_CHANGED_STYLE}") if changed else span


def _counters(part: Counters, before: Sequence[Part]) -> list[Span]:
    earlier = [value for old in before if isinstance(old, Counters) and old.seat == part.seat for value in old.values]
    return [
        _marked((f"{name} {value}".strip(), ""), bool(before) and (name, value) not in earlier)
        for name, value in part.values
    ]


def _is_known(face: Face) -> bool:
    return bool(face.label or face.note)


def _gap(part: CardRow) -> str:
    return " " if all(len(face.label) <= _SHORT_LABEL and not face.note for face in part.cards) else ", "


def _cards(part: CardRow, before: Sequence[Part]) -> list[Span]:
    # The rest of a title may hold figures that change.
    alike = [old for old in before if old.seat == part.seat and old.title.split()[:1] == part.title.split()[:1]]
    earlier = Counter(face for old in alike if isinstance(old, CardRow) for face in old.cards)
    hidden_before = sum(not _is_known(face) for face in earlier.elements())
    words = []
    for face in filter(_is_known, part.cards):
        earlier[face] -= 1
        words.append(_marked(face_span(face), bool(before) and earlier[face] < 0))
    if hidden := len(part.cards) - len(words):
        words.append(_marked((f"{hidden} hidden", "dim"), bool(before) and hidden != hidden_before))
    return words


def face_span(face: Face) -> Span:
    label = f"({face.label or '?'})" if face.face_down else face.label or "?"
    note = f" [{face.note}]" if face.note else ""
    return SEAT_SYMBOLS[face.seat] + label + note, SEAT_STYLES[face.seat]


def _cell(cell: Cell) -> list[Span]:
    taken = [(_GROUNDS[Ground.TAKEN], "bold")] if cell.ground is Ground.TAKEN else []
    if cell.cards:
        return [*map(face_span, cell.cards), *taken]
    if cell.label:
        return [(cell.label, "bold"), *taken]
    return [(_GROUNDS[cell.ground], "dim")]


def _cells(grid: Grid, before: Sequence[Part]) -> Iterator[list[list[Span]]]:
    alike = [old for old in before if isinstance(old, Grid) and (old.title, old.seat) == (grid.title, grid.seat)]
    earlier = {
        (row, column): cell
        for old in alike
        for row, cells in zip(old.rows, old.cells, strict=True)
        for column, cell in zip(old.columns, cells, strict=True)
    }
    for row, cells in zip(grid.rows, grid.cells, strict=True):
        yield [
            [_marked(span, _cell(earlier.get((row, column), cell)) != _cell(cell)) for span in _cell(cell)]
            for column, cell in zip(grid.columns, cells, strict=True)
        ]


def grid_lines(
    grid: Grid, before: Sequence[Part] = (), *, narrowest: int = _NARROWEST_COLUMN, gap: int = 1
) -> Iterator[list[Span]]:
    """The column names, each row, and last the legend."""
    head: list[list[Span]] = [[(name, "dim")] for name in grid.columns]
    rows = [head, *_cells(grid, before)]
    widths = [max(narrowest, *map(width_of, column)) for column in zip(*rows, strict=True)]
    margin = max(map(len, grid.rows))
    for name, row in zip(["", *grid.rows], rows, strict=True):
        line: list[Span] = [(f"{name:>{margin}}" + " " * (1 - gap), "dim")]
        for cell, width in zip(row, widths, strict=True):
            spare = width - width_of(cell)
            line += [(" " * (gap + spare // 2), ""), *cell, (" " * (spare - spare // 2), "")]
        yield line
    legend = [f"{_GROUNDS[ground]} {name}" for ground, name in grid.legend if ground is not Ground.GOAL]
    yield [(" " * (margin + 1) + "   ".join(["( ) face down", *legend]), "dim")]
