"""The one reader and writer of tables, as spreadsheets save them and people type them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice

from match_domain.engine.errors import quoted
from match_domain.engine.text import clean
from match_domain.scenes.inert import inert
from matchctl.files.problems import Cell, Problems
from matchctl.files.text import read_saved

MAX_TABLE_BYTES = 1_000_000
MAX_COLUMNS = 200
# The likeliest last: a comma is also common inside names and numbers.
_SEPARATORS = "\t;|,"
_SAMPLE_ROWS = 30
_SEPARATOR_LINE = re.compile(r'"?sep=([\t;|,])"?[ \t;|,]*(?=\n)', re.IGNORECASE)
# What a chat or a wiki puts around a table that is copied from it.
_FENCE = re.compile(r"^```\w*$", re.MULTILINE)
# A spreadsheet would run such text as a formula, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*\s*[=+\-@]")
# Three zeros are left out: 1.000 is a thousand in half of the world.
_WHOLE_NUMBER = re.compile(r"'?([+-]?) ?(\d{1,18})(?:[.,](?:0{0,2}|0{4,}))?")
_SCIENTIFIC = re.compile(r"-?\d(?:[.,]\d{1,15})?[Ee]\+0?\d")


@dataclass(frozen=True)
class Row:
    line: int
    # The cells that hold something, by column.
    filled: dict[int, Cell]
    # How many cells were saved, empty ones included.
    width: int

    def __getitem__(self, column: int) -> Cell:
        return self.filled.get(column) or Cell("", self.line, column)

    @property
    def cells(self) -> list[Cell]:
        return list(self.filled.values())

    @property
    def start(self) -> Cell:
        """The row as a place for a problem."""
        return Cell("", self.line)


@dataclass(frozen=True)
class Table:
    title: list[Row]
    header: Row
    body: list[Row]

    def strays(self) -> Iterator[Cell]:
        """The first cell of each column that has no heading, unless that column only numbers the rows."""
        columns: dict[int, list[Cell]] = {}
        for row in self.body:
            for cell in row.cells:
                if cell.column not in self.header.filled:
                    columns.setdefault(cell.column, []).append(cell)
        for column, cells in columns.items():
            if column > min(self.header.filled) or not counts_up([cell.text for cell in cells]):
                yield cells[0]


def read_table_text(
    problems: Problems,
    limit: int = MAX_TABLE_BYTES,
    encoding: str = "",
    save_as: str = "CSV",
    is_heading: Callable[[str], bool] = lambda _: False,
) -> str:
    """A table's text.

    A workbook comes as the text that its sheet would be saved as. `is_heading` tells that sheet from any others.
    """
    saved = read_saved(problems, limit, save_as, encoding)
    if isinstance(saved, str):
        return saved
    # The library takes long to load, and most files are text.
    from matchctl.files.workbooks import workbook_sheets

    rows: dict[int, dict[int, str]] = {}
    for cell in _sheet_meant(workbook_sheets(saved, problems, limit), is_heading, problems):
        if cell.column > MAX_COLUMNS:
            raise problems.fatal(f"A table has at most {MAX_COLUMNS} columns. Clear this cell.", cell)
        rows.setdefault(cell.line, {})[cell.column] = _quoted_if_needed(cell.text)
    columns = range(1, max(map(max, rows.values()), default=0) + 1)
    lines = (rows.get(line, {}) for line in range(1, max(rows, default=0) + 1))
    return "".join("\t".join(cells.get(column, "") for column in columns) + "\n" for cells in lines)


def _sheet_meant(sheets: dict[str, list[Cell]], is_heading: Callable[[str], bool], problems: Problems) -> list[Cell]:
    def has_header(cells: list[Cell]) -> bool:
        headings = Counter(cell.line for cell in cells[: _SAMPLE_ROWS * MAX_COLUMNS] if is_heading(cell.text))
        return any(count > 1 for count in headings.values())

    titles = [title for title, cells in sheets.items() if has_header(cells)] or list(sheets)
    if len(titles) > 1:
        raise problems.fatal(
            f"The workbook has {len(titles)} sheets that could be meant: {', '.join(map(quoted, titles[:10]))}."
            " Hide all but one, or save that one as CSV."
        )
    return sheets[titles[0]] if titles else []


def split_rows(text: str, problems: Problems, is_heading: Callable[[str], bool] = lambda _: False) -> Iterator[Row]:
    """Every row, empty ones too. `is_heading` helps to tell the separator from punctuation."""
    text += "" if text.endswith("\n") else "\n"
    text = _FENCE.sub("", text)
    if stated := _SEPARATOR_LINE.match(text):
        text, separator = text[stated.end() :], stated[1]
    else:
        separator = max(_SEPARATORS, key=lambda candidate: _fit(text, candidate, is_heading))
    for row, unclosed in _split(text, separator):
        for cell in unclosed:
            problems.add(f'{quoted(cell.text)} opens a quotation and never ends it. Remove the ", or add one.', cell)
        if len(row.filled) > MAX_COLUMNS:
            raise problems.fatal(f"A table has at most {MAX_COLUMNS} columns, not {len(row.filled):,}.", row.start)
        yield row


def filled_rows(text: str, problems: Problems, is_heading: Callable[[str], bool], most: int) -> list[Row]:
    """The rows that hold something. A table far past `most` rows is refused without reading on."""
    # Titles, headers and remarks are not what the limit counts.
    room = 2 * most
    rows = list(islice((row for row in split_rows(text, problems, is_heading) if row.filled), room + 1))
    if len(rows) > room:
        raise problems.fatal(f"The table is over the limit of {most:,} rows.")
    if not rows:
        raise problems.fatal("The file is empty.")
    return rows


def find_table(rows: Sequence[Row], is_header: Callable[[Row], bool]) -> Table | None:
    """The rows around the first header. Where the header comes again, as on a second page, it is left out."""
    for index, header in enumerate(rows):
        if is_header(header):
            headings = _headings(header)
            return Table(list(rows[:index]), header, [row for row in rows[index:] if _headings(row) != headings])
    return None


def keyword(text: str) -> str:
    """A heading or a fixed word, whatever its letter case and punctuation: "On-Play  Effect" is on_play_effect."""
    return "_".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold()))


def whole_number(text: str) -> int | None:
    """3 for "3", "3.0" or "3,00". None for anything that is not plainly a whole number."""
    if _SCIENTIFIC.fullmatch(text):
        number = Decimal(text.replace(",", "."))
        return int(number) if number == int(number) else None
    found = _WHOLE_NUMBER.fullmatch(text.replace("\N{MINUS SIGN}", "-"))
    return int(found[1] + found[2]) if found else None


def not_a_number(text: str) -> str:
    """Why `whole_number` gave None."""
    if found := re.fullmatch(r"(\d{1,3})[.,](000)", text):
        return f"{quoted(text)} could be {found[1]} or {found[1]}{found[2]}. Write the one that you mean."
    return f"{quoted(text)} is not a whole number. Write one in digits, such as 3."


def counts_up(texts: Sequence[str]) -> bool:
    numbers = [whole_number(text) for text in texts]
    return any(numbers == list(range(first, first + len(texts))) for first in (0, 1))


def csv_text(rows: Iterable[Iterable[str | int | float | None]]) -> str:
    """CSV in which text stays text when a spreadsheet opens it. The reader takes the added apostrophes off again."""
    text = "".join(",".join(map(_csv_cell, row)) + "\r\n" for row in rows)
    # Excel reads a file as UTF-8 only if it has the mark, and other programs are better off without one.
    return text if text.isascii() else "\ufeff" + text


def inert_csv_text(rows: Iterable[Iterable[str | int | float | None]]) -> str:
    """For text from a log, which may be anyone's. Its control characters are spelled out."""
    return csv_text([inert(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)


def _csv_cell(value: str | int | float | None) -> str:
    if not isinstance(value, str):
        return "" if value is None else str(value)
    return _quoted_if_needed("'" + value if _FORMULA.match(value) else value)


def _quoted_if_needed(text: str) -> str:
    # Any separator is quoted, since the spreadsheet's language decides which one it splits at.
    return '"' + text.replace('"', '""') + '"' if re.search(f'["\r\n{_SEPARATORS}]', text) else text


def _headings(row: Row) -> list[str]:
    return [cell.text.casefold() for cell in row.cells]


def _fit(text: str, separator: str, is_heading: Callable[[str], bool]) -> tuple[int, bool, int]:
    """The separator that brings out the most headings wins, and failing that the first that splits most rows."""
    if separator not in text:
        return 0, False, -1
    rows = list(islice((row for row, _ in _split(text, separator) if row.filled), _SAMPLE_ROWS))
    headings = max((sum(is_heading(cell.text) for cell in row.cells[:MAX_COLUMNS]) for row in rows), default=0)
    split = sum(row.width > 1 for row in rows)
    usual = 2 * split > len(rows)
    return headings if headings > 1 else 0, usual, 0 if usual else split


def _split(text: str, separator: str) -> Iterator[tuple[Row, list[Cell]]]:
    """Each row, and its cells with an unclosed quote.

    The csv module would not do: it gives no cell's line, and one stray quote makes it swallow the rows below.
    """
    end = re.escape(separator) + r"\n"
    pattern = rf'(?:[^\S{end}]*+"((?:[^"]|"")*+)"[^\S{end}]*+|([^{end}]*+))([{end}])'
    line = first_line = column = 1
    filled: dict[int, Cell] = {}
    unclosed: list[Cell] = []
    for found in re.finditer(pattern, text):
        inside, bare, ending = found.groups()
        if content := _cell_text(inside.replace('""', '"') if inside else bare):
            filled[column] = Cell(content, line, column)
            if bare and content.startswith('"') and content.count('"') % 2:
                unclosed.append(filled[column])
        line += inside.count("\n") if inside else 0
        if ending == "\n":
            yield Row(first_line, filled, column), unclosed
            line += 1
            first_line, column, filled, unclosed = line, 1, {}, []
        else:
            column += 1


def _cell_text(saved: str | None) -> str:
    if not saved:
        return ""
    text = clean(saved)
    if text.startswith("'") and _FORMULA.match(text):
        return text[1:]
    # Some programs keep text from turning into a number by saving it as ="007".
    kept = re.fullmatch(r'="([^"]*)"', text)
    return kept[1].strip() if kept else text
