"""The field's cells. "b1" is the cell of lane b that touches the wall."""

from functools import cache

LANES = ("a", "b", "c")
FRONT = 1

# A step is so many lanes to the right, and so many rows away from the wall.
Step = tuple[int, int]
AHEAD, BEHIND = (0, -1), (0, 1)
SIDEWAYS = ((-1, 0), (1, 0))
FORWARDS = ((-1, -1), AHEAD, (1, -1))
ANY_WAY = (*FORWARDS, *SIDEWAYS, (-1, 1), BEHIND, (1, 1))


def lane_of(cell: str) -> str:
    return cell[0]


def row_of(cell: str) -> int:
    return int(cell[1])


@cache
def row_cells(row: int) -> tuple[str, ...]:
    return tuple(f"{lane}{row}" for lane in LANES)


@cache
def lane_cells(lane: str, depth: int) -> tuple[str, ...]:
    """From the wall outwards."""
    return tuple(f"{lane}{row}" for row in range(FRONT, depth + 1))


@cache
def reached(cell: str, steps: tuple[Step, ...], depth: int) -> tuple[str, ...]:
    """Where each of the steps leads, leaving out those that leave the field."""
    lane, row = LANES.index(lane_of(cell)), row_of(cell)
    return tuple(
        f"{LANES[lane + right]}{row + back}"
        for right, back in steps
        if 0 <= lane + right < len(LANES) and FRONT <= row + back <= depth
    )
