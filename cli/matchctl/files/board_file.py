"""A board as rows of symbols, typed in an editor or saved from a spreadsheet."""

import re
from pathlib import Path
from typing import Any

from match_api.v1.games_pb2 import Materials
from match_domain.match.envelopes import wrap
from match_domain.match.errors import bad_request
from match_domain.match.materials import materials_problems
from match_domain.match.spec import GameSpec
from matchctl.files.text import read_text

MAX_BOARD_BYTES = 100_000


def read_board(path: Path, spec: GameSpec) -> Materials:
    if spec.materials is None or spec.materials.noun != "board":
        raise bad_request(f"{spec.title} takes no board.")
    lines = read_text(path, "a board", MAX_BOARD_BYTES).lower().split("\n")
    rows = [(number, re.sub(r'[\s,;"]', "", line)) for number, line in enumerate(lines, 1)]
    rows = [(number, row) for number, row in rows if row]
    kind: Any = type(spec.materials.house())
    board = kind(rows=[row for _, row in rows])
    told = [
        problem.message if problem.row is None else f"line {rows[problem.row][0]}: {problem.message}"
        for problem in materials_problems(spec, board)
    ]
    if told:
        raise bad_request("\n".join([f"{path} is not a board that can be played on.", *told[:20]]))
    return wrap(Materials, board)
