"""The War Grid, and what a board must be like (RF1)."""

from collections import deque
from collections.abc import Container, Iterable, Iterator
from functools import lru_cache
from importlib.resources import files
from string import ascii_lowercase
from typing import NamedTuple

from match_api.royal_four_ces.v1 import royal_four_ces_pb2 as pb
from match_domain.engine.spec import Problem

PLAIN, MARK, GAP, ZONES = ".", "m", "#", "1234"
MARKS_A_SIDE = 12
# Keeps the number of spaces, and so of places to aim at, within one list of actions.
MAX_SIDE = 20
_DIRECTIONS = ((0, 1), (0, -1), (-1, 0), (1, 0))


class Zone(NamedTuple):
    owner: int
    number: int


class Board:
    """The near half of the rows is seat 1's side and the far half seat 2's. A middle row is neither's."""

    def __init__(self, rows: tuple[str, ...]) -> None:
        self.rows = rows
        self.marks: dict[int, list[str]] = {1: [], 2: []}
        self.zones: dict[str, Zone] = {}
        cells = {
            (column, len(rows) - index): cell
            for index, row in reversed(list(enumerate(rows)))
            for column, cell in enumerate(row)
            if cell != GAP
        }
        for (column, row), cell in cells.items():
            side = side_of(len(rows) - row, len(rows))
            if side and cell == MARK:
                self.marks[side].append(space_name(column, row))
            elif side and cell in ZONES:
                self.zones[space_name(column, row)] = Zone(side, int(cell))
        # From each space, the straight runs that lead away from it up to an edge or a gap.
        self.rays = {space_name(*place): _rays(place, cells) for place in cells}
        self.neighbours = {space: [ray[0] for ray in rays] for space, rays in self.rays.items()}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Board) and self.rows == other.rows

    def __hash__(self) -> int:
        return hash(self.rows)

    def steps_from(self, starts: Iterable[str], dead_ends: Container[str]) -> dict[str, int]:
        """The fewest steps to each space that can be reached without passing through a dead end."""
        steps = dict.fromkeys(starts, 0)
        queue = deque(steps)
        while queue:
            space = queue.popleft()
            for neighbour in self.neighbours[space]:
                if neighbour not in steps:
                    steps[neighbour] = steps[space] + 1
                    if neighbour not in dead_ends:
                        queue.append(neighbour)
        return steps


def space_name(column: int, row: int) -> str:
    return f"{ascii_lowercase[column]}{row}"


def side_of(row_index: int, height: int) -> int:
    """Whose side a row is on, counting rows from the far one; 0 for the middle row."""
    if 2 * row_index + 1 == height:
        return 0
    return 2 if 2 * row_index < height else 1


def _rays(place: tuple[int, int], cells: Container[tuple[int, int]]) -> list[list[str]]:
    rays = []
    for across, up in _DIRECTIONS:
        ray, (column, row) = [], place
        while (column + across, row + up) in cells:
            column, row = column + across, row + up
            ray.append(space_name(column, row))
        if ray:
            rays.append(ray)
    return rays


@lru_cache(maxsize=32)
def board_of(rows: tuple[str, ...]) -> Board:
    return Board(rows)


def house_board() -> pb.Board:
    text = files(__package__).joinpath("house_board.txt").read_text(encoding="utf-8")
    return pb.Board(rows=[line.replace(" ", "") for line in text.splitlines()])


def board_problems(message: pb.Board) -> list[Problem]:
    return list(_problems(tuple(message.rows)))


@lru_cache(maxsize=32)
def _problems(rows: tuple[str, ...]) -> tuple[Problem, ...]:
    width = max(map(len, rows), default=0)
    if not (2 <= len(rows) <= MAX_SIDE and 1 <= width <= MAX_SIDE):
        size = f"{len(rows)} rows of up to {width}"
        return (Problem(f"A board has 2 to {MAX_SIDE} rows of up to {MAX_SIDE} spaces, not {size}."),)
    return tuple(_drawing_problems(rows)) or tuple(_layout_problems(board_of(rows)))


def _drawing_problems(rows: tuple[str, ...]) -> Iterator[Problem]:
    widths = [len(row) for row in rows]
    usual = max(widths, key=widths.count)
    for index, row in enumerate(rows):
        number = len(rows) - index
        if len(row) != usual:
            yield Problem(f"Row {number} has {len(row)} spaces, where the others have {usual}.", index)
        for column, cell in enumerate(row):
            space = space_name(column, number)
            if cell not in PLAIN + MARK + GAP + ZONES:
                hint = "Write . for a space, m for a mark, 1 to 4 for a zone or # for a gap."
                yield Problem(f"{space} is {cell!r}. {hint}", index, column)
            elif cell not in PLAIN + GAP and not side_of(index, len(rows)):
                yield Problem(f"{space} is a mark or zone on the middle row, which is neither side's.", index, column)


def _layout_problems(board: Board) -> Iterator[Problem]:
    for seat, half in ((1, "lower"), (2, "upper")):
        side = f"Seat {seat}'s side (the {half} half)"
        if len(board.marks[seat]) != MARKS_A_SIDE:
            yield Problem(f"{side} has {len(board.marks[seat])} Symbol Marks and needs {MARKS_A_SIDE}.")
        zones = {space: zone.number for space, zone in board.zones.items() if zone.owner == seat}
        if sorted(zones.values()) != [1, 2, 3, 4]:
            found = ", ".join(map(str, sorted(zones.values()))) or "none"
            yield Problem(f"{side} needs the zones 1, 2, 3 and 4 once each, and has {found}.")
        attackers = board.marks[3 - seat]
        reached = board.steps_from(attackers, board.zones)
        for space, number in zones.items():
            if attackers and space not in reached:
                yield Problem(
                    f"Zone {number} at {space} cannot be reached from the other side without crossing a zone or a gap.",
                    len(board.rows) - int(space[1:]),
                    ascii_lowercase.index(space[0]),
                )
