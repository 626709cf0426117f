"""Scenes as lines of styled text. Colour only repeats what a symbol already says."""

from collections.abc import Iterable, Iterator, Sequence

from matchctl.render.output import Output, Span, width_of
from matchctl.scenes.parts import CardRow, Cell, Counters, Face, Grid, Ground, Part, Weight
from matchctl.scenes.story import Passage

SEAT_SYMBOLS = {0: "", 1: "▲", 2: "▼", 3: "◀", 4: "▶"}
SEAT_STYLES = {0: "", 1: "cyan", 2: "yellow", 3: "green", 4: "magenta"}
WEIGHT_STYLES = {Weight.HEADING: "bold underline", Weight.KEY: "bold", Weight.PLAIN: "", Weight.STEP: "dim"}
_GROUNDS = {Ground.PLAIN: "·", Ground.HOME: "o", Ground.GOAL: "+", Ground.TAKEN: "*", Ground.GAP: "###"}
_NUMBER_WIDTH = 9
_SHORT_LABEL = 4
_TITLE_STYLE = "italic"


def print_story(out: Output, passages: Iterable[Passage]) -> None:
    for passage in passages:
        line = passage.line
        if line.weight is Weight.HEADING:
            out.say()
            out.say((line.text, WEIGHT_STYLES[line.weight]))
            continue
        numbers = f"{passage.first}-{passage.last}" if passage.last > passage.first else str(passage.first)
        margin = f"{numbers:>{_NUMBER_WIDTH}}  "
        out.say([(margin, "dim"), (line.text, WEIGHT_STYLES[line.weight])], hang=len(margin))


def print_table(out: Output, parts: Sequence[Part], players: Sequence[str]) -> None:
    for line in table_lines(parts, players):
        title, style = line[0]
        out.say(line, hang=len(title) if style == _TITLE_STYLE else 0)


def table_lines(parts: Sequence[Part], players: Sequence[str]) -> Iterator[list[Span]]:
    for seat in range(len(players) + 1):
        if seat:
            yield [(f"{SEAT_SYMBOLS[seat]} {players[seat - 1]}", f"bold {SEAT_STYLES[seat]}")]
        for part in parts:
            if part.seat != seat:
                continue
            if isinstance(part, Grid):
                yield from _grid(part)
            elif isinstance(part, CardRow):
                yield from _card_row(part)
            else:
                yield _counters(part)


def _title(part: Part) -> Span:
    return f"  {part.title}: ", _TITLE_STYLE


def _counters(part: Counters) -> list[Span]:
    return [_title(part), (", ".join(f"{name} {value}".strip() for name, value in part.values) or "none", "")]


def _card_row(part: CardRow) -> Iterator[list[Span]]:
    known = [face for face in part.cards if face.label or face.note]
    words = [_face(face) for face in known]
    if hidden := len(part.cards) - len(known):
        words.append((f"{hidden} hidden", "dim"))
    gap = " " if all(len(face.label) <= _SHORT_LABEL and not face.note for face in known) else ", "
    line = [_title(part)]
    for word in words:
        line += [word, (gap, "")]
    yield line[:-1] if words else [*line, ("none", "dim")]


def _face(face: Face) -> Span:
    label = f"({face.label or '?'})" if face.face_down else face.label or "?"
    note = f" [{face.note}]" if face.note else ""
    return SEAT_SYMBOLS[face.seat] + label + note, SEAT_STYLES[face.seat]


def _cell(cell: Cell) -> list[Span]:
    taken = [(_GROUNDS[Ground.TAKEN], "bold")] if cell.ground is Ground.TAKEN else []
    if cell.cards:
        return [*map(_face, cell.cards), *taken]
    if cell.label:
        return [(cell.label, "bold"), *taken]
    return [(_GROUNDS[cell.ground], "dim")]


def _grid(grid: Grid) -> Iterator[list[Span]]:
    head: list[list[Span]] = [[(name, "dim")] for name in grid.columns]
    rows = [head, *([_cell(cell) for cell in row] for row in grid.cells)]
    widths = [max(5, *map(width_of, column)) for column in zip(*rows, strict=True)]
    margin = max(map(len, grid.rows))
    for name, row in zip(["", *grid.rows], rows, strict=True):
        line: list[Span] = [(f"{name:>{margin}}", "dim")]
        for cell, width in zip(row, widths, strict=True):
            spare = width - width_of(cell)
            line += [(" " * (1 + spare // 2), ""), *cell, (" " * (spare - spare // 2), "")]
        yield line
    legend = [f"{_GROUNDS[ground]} {name}" for ground, name in grid.legend if ground is not Ground.GOAL]
    yield [(" " * (margin + 1) + "   ".join(["( ) face down", *legend]), "dim")]
