"""A board as rows of symbols, typed in an editor or saved from a spreadsheet."""

import unicodedata
from collections.abc import Sequence
from pathlib import Path
from string import ascii_lowercase
from typing import Any

from match_api.v1.games_pb2 import Materials
from match_domain.engine.errors import quoted
from match_domain.engine.materials import materials_problems
from match_domain.engine.spec import GameSpec
from match_domain.match.envelopes import wrap
from matchctl.files.materials import materials_of
from matchctl.files.problems import WHOLE_FILE, Cell, Problems, Upload
from matchctl.files.tables import Row, counts_up, read_table_text, split_rows, whole_number

MAX_BOARD_BYTES = 100_000
# Far more than any game takes. It only bounds the work of filling in empty cells.
_MAX_SIDE = 100
_PLAIN = "."


def read_board(path: Path | Upload, spec: GameSpec, encoding: str = "") -> Materials:
    materials = materials_of(spec, cards=False)
    house: Any = materials.house()
    symbols = set("".join(house.rows))
    problems = Problems(path, "a board", materials.rule)
    rows = list(split_rows(read_table_text(problems, MAX_BOARD_BYTES, encoding), problems))
    grid = _grid(rows, symbols, problems)
    board = type(house)(rows=["".join(cell.text for cell in row) for row in grid])
    for problem in materials_problems(spec, board):
        at = WHOLE_FILE
        if problem.row is not None:
            row = grid[problem.row]
            at = row[problem.column] if isinstance(problem.column, int) else Cell("", row[0].line)
        problems.add(problem.message, at)
    problems.refuse()
    return wrap(Materials, board)


def _grid(rows: list[Row], symbols: set[str], problems: Problems) -> list[list[Cell]]:
    """One cell for each space, without the title and labels around them."""
    drawn = [_words(row) for row in rows if row.filled]
    lettered: list[Cell] = []
    for edge in (0, -1):
        while drawn and ((labels := _are_labels(drawn[edge], symbols)) or _is_prose(drawn[edge], symbols)):
            words = drawn.pop(edge)
            lettered = words if labels else lettered
    if not drawn:
        raise problems.fatal(f"It has no row of a board's symbols, which are {' '.join(sorted(symbols))}")
    rows = [row for row in rows if drawn[0][0].line <= row.line <= drawn[-1][0].line]
    for edge in (0, -1):
        ends = [words[edge] for words in drawn if words]
        if _are_labels(ends, symbols, lettered=bool(lettered)) or _are_labels(ends[::-1], symbols, bool(lettered)):
            drawn = [words[1:] if edge == 0 else words[:-1] for words in drawn]
    saved = {cell.line: row for row in rows for cell in row.cells}
    drawn = [words for words in drawn if words]
    if _leaves_spaces_empty(drawn, saved):
        return _filled_in(rows, drawn, lettered, problems)
    return [_spaces(words, in_cells=len(saved[words[0].line].filled) > 1) for words in drawn]


def _words(row: Row) -> list[Cell]:
    """A row's symbols. A word processor's … counts as three dots, and a spreadsheet's 4.0 as 4."""
    words = []
    for cell in row.cells:
        text = unicodedata.normalize("NFKC", cell.text).lower()
        number = whole_number(text) if row.width > 1 and text.endswith("0") else None
        words += [cell._replace(text=word) for word in (text if number is None else str(number)).split()]
    return words or [row.cells[0]]


def _is_prose(words: Sequence[Cell], symbols: set[str]) -> bool:
    """A title or a legend, as opposed to a row with a few wrong symbols."""
    text = "".join(word.text for word in words)
    letters = [letter for letter in text if letter.isalpha() and letter not in symbols]
    has_word = any(sum(map(str.isalpha, word.text)) > 1 for word in words)
    return has_word and len(set(letters)) > 1 and 4 * len(letters) >= len(text)


def _are_labels(words: Sequence[Cell], symbols: set[str], lettered: bool = False) -> bool:
    """A run of a, b, c or 1, 2, 3. One that could also be spaces counts only where the columns have labels too."""
    texts = [word.text for word in words]
    text = "".join(texts)
    is_run = len(text) > 1 and (ascii_lowercase.startswith(text) or counts_up(texts))
    return is_run and (lettered or not symbols.issuperset(text))


def _leaves_spaces_empty(drawn: list[list[Cell]], saved: dict[int, Row]) -> bool:
    """Whether empty cells are plain spaces. Where every space is written out, empty rows and columns are padding."""
    columns = {word.column for words in drawn for word in words}
    if len(columns) < 2 or 2 * sum(saved[words[0].line].width > 1 for words in drawn) <= len(drawn):
        return False
    if not any(_PLAIN in word.text for words in drawn for word in words):
        return True
    rows = [saved[words[0].line] for words in drawn]
    return any(column <= row.width and column not in row.filled for row in rows for column in columns)


def _filled_in(rows: list[Row], drawn: list[list[Cell]], lettered: list[Cell], problems: Problems) -> list[list[Cell]]:
    used = [word.column for words in (*drawn, lettered) for word in words]
    columns = range(min(used), max(used) + 1)
    blank = [row for row in rows if row.width == 1 and not row.filled]
    kept = [row for row in rows if row.width > 1 or row.filled]
    if max(len(columns), len(kept)) > _MAX_SIDE:
        raise problems.fatal(f"The board spreads over {len(kept):,} rows and {len(columns):,} columns. Clear the rest.")
    if blank and all(row.filled for row in kept):
        problems.add(
            f"This empty line could be a row of plain spaces. Put a {_PLAIN} in it, or remove it.", blank[0].start
        )
    spaces: dict[tuple[int, int], Cell] = {}
    for word in (word for words in drawn for word in words):
        if len(word.text) > 1 or (word.line, word.column) in spaces:
            problems.add(f"A cell holds one symbol, and {quoted(word.text)} makes it more.", word)
        spaces[word.line, word.column] = word._replace(text=word.text[0])
    return [[spaces.get((row.line, column), Cell(_PLAIN, row.line, column)) for column in columns] for row in kept]


def _spaces(words: Sequence[Cell], *, in_cells: bool) -> list[Cell]:
    """In a typed row, a space's column is its place in the row."""
    spaces = [word._replace(text=symbol) for word in words for symbol in word.text]
    return spaces if in_cells else [space._replace(column=column) for column, space in enumerate(spaces, 1)]
