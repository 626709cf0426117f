"""Writes a table of matches, actions or events as CSV, a part at a time."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

from match_domain.engine.errors import bad_request
from match_domain.review.tables import Row, Table
from matchctl.files.tables import csv_text, inert_csv_text
from matchctl.files.text import check_writable, write_parts

_MARK = "\ufeff"
_OTHER_FORMATS = (".xlsx", ".xls", ".ods", ".tsv", ".json", ".jsonl", ".parquet")
# So many headings tell the tables apart, whatever columns a later version adds.
_TELLING_COLUMNS = 4


def check_table_target(path: Path, table: Table) -> None:
    """Refuse a file that cannot be written, or that holds anything but an earlier copy of the table."""
    if path.is_dir():
        raise bad_request(f"{path} is a folder, and a table is one file. Give a name such as {path / 'table.csv'}.")
    if path.suffix.lower() in _OTHER_FORMATS:
        raise bad_request(f"A table is written as CSV. Name the file {path.with_suffix('.csv')}.")
    if path.is_file():
        with path.open("rb") as file:
            start = file.read(100).removeprefix(_MARK.encode())
        if start and not start.startswith(",".join(table.columns[:_TELLING_COLUMNS]).encode()):
            raise bad_request(
                f"{path} exists and is not an earlier copy of this table. Remove it, or choose another name."
            )
    check_writable(path)


def csv_parts(table: Table, batches: Iterable[Sequence[Row]]) -> Iterator[str]:
    """The text of each batch of rows. The header comes with the first, so an early failure prints nothing."""
    header = csv_text([table.columns])
    for rows in batches:
        yield header + inert_csv_text(map(row.get, table.columns) for row in rows).removeprefix(_MARK)
        header = ""


def write_table(path: Path, parts: Iterable[str]) -> None:
    # Excel needs the mark for any letter beyond ASCII, and the last row may bring the first.
    write_parts(path, chain([_MARK], parts))
