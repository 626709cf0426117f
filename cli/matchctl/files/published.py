"""Gathers what an audit is given: logs, receipts, tables of results and standings, and folders of them all."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from match_domain.engine.errors import bad_request
from match_domain.engine.text import folded
from match_domain.log.findings import CLEAN, INCOMPLETE, Remark
from match_domain.log.limits import MAX_LOG_BYTES
from match_domain.log.published import Published, Row, Table
from match_domain.log.receipts import Receipts
from matchctl.files import log_file, receipts
from matchctl.files.problems import Problems
from matchctl.files.receipts import find_seals, read_receipts
from matchctl.files.results import result_rows, standing_rows
from matchctl.files.tables import split_rows
from matchctl.files.text import read_text

_RESULTS, _STANDINGS = {"seal", "player_1", "result_1"}, {"rank", "player", "points"}
_TABLE_SUFFIXES = (".csv", ".tsv")
# A header may have a title above it, of up to this many rows.
_TITLE_ROWS = 10
_HEAD_BYTES = 20_000


@dataclass
class Given:
    # Ids, and the names of log files.
    logs: list[str] = field(default_factory=list)
    receipts: list[Receipts] = field(default_factory=list)
    results: list[Table] = field(default_factory=list)
    standings: list[Table] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)
    has_folder: bool = False

    @property
    def published(self) -> Published:
        return Published(
            self.results, self.standings, lambda one: result_rows([one])[0], standing_rows, self.has_folder
        )


def gather(names: Iterable[str], receipts_paths: Iterable[Path]) -> Given:
    given = Given()
    for path in receipts_paths:
        found = read_receipts(path)
        given.receipts += found
        if not path.is_dir() and found[0].seals and not _add_table(given, path):
            given.remarks.append(_other_layout(path, CLEAN))
    for name in names:
        if name and Path(name).is_dir():
            _add_folder(given, Path(name))
        else:
            given.logs.append(name)
    return given


def _add_folder(given: Given, folder: Path) -> None:
    logs, results, other_layouts = len(given.logs), len(given.results), []
    for path in files_in(folder):
        if path.suffix.lower() == ".jsonl" and not holds_receipts(path):
            given.logs.append(str(path))
            continue
        found = read_receipts(path) if path.suffix.lower() == ".jsonl" else _seals_in(path)
        given.receipts += [replace(one, published=True) for one in found]
        is_seats = any(not one.seals for one in found)
        if is_seats or _add_table(given, path):
            continue
        if found:
            other_layouts.append(path)
        else:
            why = "it is not laid out as `matchctl results` writes results or standings"
            given.remarks.append(unknown_table(path, why))
    has_results = len(given.results) > results
    if len(given.logs) == logs and not has_results:
        raise bad_request(
            f"{folder} has no logs and no results. `matchctl export --all -o DIR` writes logs to a folder."
        )
    given.has_folder = True
    given.remarks += [_other_layout(path, CLEAN if has_results else INCOMPLETE) for path in other_layouts]
    if not given.results and not other_layouts:
        given.remarks.append(Remark(str(folder), f"{folder} has no results in CSV, so only its logs were checked."))


def files_in(folder: Path) -> Iterator[Path]:
    """A folder's files, without hidden ones such as those that macOS adds to a copy."""
    for path in sorted(folder.rglob("*")):
        hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
        if path.suffix.lower() in (".jsonl", *_TABLE_SUFFIXES) and not hidden and not path.is_dir():
            yield path


def holds_receipts(path: Path) -> bool:
    """Whether a file is a seat's receipts. Any other file is taken for a log, so that a damaged one is reported."""
    try:
        with path.open("rb") as file:
            head = file.read(_HEAD_BYTES).replace(b"\0", b"")
    except OSError:
        return False
    is_log, is_seats = (kind.FORMAT.encode() in head[:400] for kind in (log_file, receipts))
    return not is_log and (is_seats or any(find_seals(path, head)))


def _seals_in(path: Path) -> list[Receipts]:
    return list(find_seals(path, read_text(path, "a table", MAX_LOG_BYTES).encode()))


def _add_table(given: Given, path: Path) -> bool:
    """Take in a published table. Returns False if the file is not in the layout that `matchctl results` writes."""
    if any(Path(table.source).resolve() == path.resolve() for table in (*given.results, *given.standings)):
        return True
    if not path.is_file():
        # A pipe has been read once, for its seals.
        return False
    text = read_text(path, "a table", MAX_LOG_BYTES)
    if text.lstrip().startswith(("{", "[")):
        return False
    is_heading = {*_RESULTS, *_STANDINGS}.__contains__
    rows = (
        row for row in split_rows(text, Problems(path, "a table"), lambda cell: is_heading(folded(cell))) if row.filled
    )
    for header in islice(rows, _TITLE_ROWS + 1):
        headings = [folded(cell.text) for cell in header.cells]
        if _RESULTS.issubset(headings) or _STANDINGS.issubset(headings):
            body = [_row(path, row.line, [row[column].text for column in header.filled], headings) for row in rows]
            tables = given.results if _RESULTS.issubset(headings) else given.standings
            tables.append(Table(str(path), headings, [row for row in body if any(row.cells)]))
            return True
    return False


def _row(path: Path, line: int, cells: Sequence[str], headings: Sequence[str]) -> Row:
    for sealed in find_seals(path, cells[headings.index("seal")].encode()) if "seal" in headings else ():
        return Row(line, cells, sealed.match_id, sealed.seals[0])
    return Row(line, cells)


def unknown_table(path: Path, why: str) -> Remark:
    """The remark on a table with no seals. By its name, a reader may take it for one that the audit vouches for."""
    looks_checked = any(word in path.stem.lower() for word in ("standing", "result"))
    text = f"{path} was not checked, as {why}."
    return Remark(str(path), text, INCOMPLETE if looks_checked else CLEAN)


def _other_layout(path: Path, verdict: str) -> Remark:
    return Remark(
        str(path), f"{path} is not as `matchctl results --csv` lays it out, so only its seals were checked.", verdict
    )
