"""The cells of an Excel workbook (.xlsx)."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from match_domain.engine.errors import MatchError, quoted
from match_domain.engine.text import clean
from matchctl.files.problems import Cell, Problems
from matchctl.files.text import refused_document

MAX_UNPACKED_BYTES = 10_000_000
# Empty ones count, up to the last that a row has. An empty row counts as one.
MAX_CELLS = 2_000_000
_MAX_PARTS = 1_000
_MAX_LINE = 20_000
_COPY_IT = "Copy the table into a new workbook, or save it as CSV."


def workbook_sheets(data: bytes, problems: Problems, limit: int) -> dict[str, list[Cell]]:
    """The filled cells of each visible sheet that has any, by its title. `limit` bounds their text."""
    try:
        with warnings.catch_warnings():
            # The library warns of styles and extensions that it would lose in saving.
            warnings.simplefilter("ignore")
            return _sheets(_unpacked(data, problems), problems, limit)
    except MatchError:
        raise
    except Exception:
        # The library has no error of its own for a damaged file: it raises whatever its parsers do.
        raise refused_document(problems.path, "a damaged Excel workbook (.xlsx)", "CSV") from None


def _unpacked(data: bytes, problems: Problems) -> io.BytesIO:
    """The same archive without compression, so that no part can be larger than it says."""
    plain = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as packed, zipfile.ZipFile(plain, "w") as copy:
        parts = packed.infolist()
        if len(parts) > _MAX_PARTS or sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
            size = f"{MAX_UNPACKED_BYTES // 10**6} MB or {_MAX_PARTS:,} parts"
            raise problems.fatal(f"Unpacked, the workbook is over the limit of {size}. {_COPY_IT}")
        for part in parts:
            # Workbooks use no other method, and zipfile unpacks the others without a bound.
            if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile
            with packed.open(part) as content:
                copy.writestr(part.filename, content.read(part.file_size))
    return plain


def _sheets(archive: io.BytesIO, problems: Problems, limit: int) -> dict[str, list[Cell]]:
    sheets: dict[str, list[Cell]] = {}
    for title, saved, written in _cells(archive, problems):
        # A formula whose value is an empty text has another type.
        if saved.value is None and saved.data_type == "n":
            advice = "Open the workbook in a spreadsheet program, and save it again."
            found = f"This formula in the sheet {quoted(title)} was saved without its value."
            raise problems.fatal(f"{found} {advice}", Cell("", written.row, written.column))
        if text := _text(saved.value):
            sheets.setdefault(title, []).append(Cell(text, written.row, written.column))
            limit -= len(text) + 1
            if limit < 0 or written.row > _MAX_LINE:
                raise problems.fatal(f"The workbook holds too much text, or some below row {_MAX_LINE:,}. {_COPY_IT}")
    return sheets


def _cells(archive: io.BytesIO, problems: Problems) -> Iterator[tuple[str, Any, Any]]:
    """Each written cell of the visible sheets: the sheet's title, the cell with its value, and with its formula."""
    books = [load_workbook(archive, read_only=True, data_only=values, keep_links=False) for values in (True, False)]
    room = MAX_CELLS
    sheets: tuple[Any, ...]
    for sheets in zip(*(book.worksheets for book in books), strict=True):
        if sheets[0].sheet_state != "visible":
            continue
        for sheet in sheets:
            # Some programs state too small a size, which would cut the table short.
            sheet.reset_dimensions()
        for values, formulas in zip(*(sheet.iter_rows() for sheet in sheets), strict=True):
            room -= len(values) or 1
            if room < 0:
                raise problems.fatal(f"The workbook is over the limit of {MAX_CELLS:,} cells. {_COPY_IT}")
            for saved, written in zip(values, formulas, strict=True):
                if written.value is not None:
                    yield sheets[0].title, saved, written


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        # A spreadsheet shows 15 digits, and so hides the error of a sum such as 0.1 + 0.2.
        return f"{value:.15g}"
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    # An escape can stand for half of a character, which no file or terminal takes.
    return "" if value is None else clean(unescape(str(value)).encode("utf-16", "surrogatepass").decode("utf-16"))
