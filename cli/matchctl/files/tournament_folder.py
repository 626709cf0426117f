"""Gathers what the audit of a tournament is given: its published folder or its log, and receipts of any kind."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from match_api.v1.tournament_log_pb2 import TournamentEntry
from match_domain.engine.errors import bad_request
from match_domain.log.findings import Remark
from match_domain.log.receipts import Receipts
from match_domain.tournament.audit import Fault, Kept, TournamentReport
from matchctl.files.published import files_in, holds_receipts, unknown_table
from matchctl.files.receipts import read_receipts
from matchctl.files.tournament_log import (
    LOG_NAME,
    RECEIPTS_FOLDER,
    RECEIPTS_FORMAT,
    TournamentFile,
    is_tournament_file,
    read_tournament_file,
    read_tournament_log,
)
from matchctl.files.tournament_sheets import STANDINGS_NAME, TABLES_NAME

_SHEETS = (STANDINGS_NAME, TABLES_NAME)


@dataclass
class GivenTournament:
    entries: Sequence[TournamentEntry]
    # None for a tournament in a store.
    log: TournamentFile | None = None
    # The folder that was given whole, if any.
    folder: Path | None = None
    match_logs: list[str] = field(default_factory=list)
    sheets: list[Path] = field(default_factory=list)
    kept: list[Kept] = field(default_factory=list)
    receipts: list[Receipts] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)

    def add_receipts(self, paths: Iterable[Path]) -> None:
        """Files, or folders such as a player's own, in which the tournaments' are one level down."""
        for path in paths:
            files = [path]
            if path.is_dir():
                files = [*sorted(path.glob("*.jsonl")), *sorted(path.glob(f"{RECEIPTS_FOLDER}/*.jsonl"))] or files
            for file in files:
                self._add_evidence(file, published=False)

    def _add_evidence(self, path: Path, *, published: bool) -> None:
        if is_tournament_file(path):
            file = read_tournament_file(path)
            self.kept.append(Kept(str(path), file.entries, file.header.format == RECEIPTS_FORMAT, published))
        else:
            self.receipts += [replace(one, published=published) for one in read_receipts(path)]

    def add_file(self, path: Path) -> None:
        """One that was published with the log."""
        if self.log is not None and path.resolve() == self.log.path.resolve():
            return
        if path.name.lower() in _SHEETS:
            self.sheets.append(path)
        elif path.suffix.lower() in (".csv", ".tsv"):
            self.remarks.append(unknown_table(path, f"it is neither {STANDINGS_NAME} nor {TABLES_NAME}"))
        elif is_tournament_file(path) or holds_receipts(path):
            self._add_evidence(path, published=True)
        else:
            self.match_logs.append(str(path))


def tournament_log_in(name: str) -> Path | None:
    """The tournament's log that a file is, or that a folder has."""
    path = Path(name)
    if name and path.is_dir():
        return path / LOG_NAME if (path / LOG_NAME).is_file() else None
    return path if is_tournament_file(path) or (path.name == LOG_NAME and path.is_file()) else None


def gather_tournament(names: Sequence[str]) -> GivenTournament | None:
    """None unless one of the names is a tournament's log or folder. A log alone brings the logs/ beside it."""
    found = {path.resolve(): (name, path) for name in names if (path := tournament_log_in(name))}
    if not found:
        return None
    if len(found) > 1:
        raise bad_request("Audit one tournament at a time. Pass an earlier copy, or receipts, with --receipts.")
    ((name, log),) = found.values()
    file = read_tournament_log(log)
    given = GivenTournament(file.entries, file, Path(name) if Path(name).is_dir() else None)
    paths = list(map(Path, names))
    if len(names) == 1 and given.folder is None and (log.parent / "logs").is_dir():
        paths.append(log.parent / "logs")
    for path in paths:
        for one in files_in(path) if path.is_dir() else [path]:
            given.add_file(one)
    if given.folder is not None:
        lacking = sorted(set(_SHEETS) - {path.name.lower() for path in given.sheets})
        given.remarks += [Remark(name, f"{name} has no {sheet}.") for sheet in lacking]
    return given


def check_header(log: TournamentFile, report: TournamentReport) -> None:
    """The header is not signed, so it proves nothing, but a clean file agrees with its own."""
    header, entries = log.header, len(log.entries)
    if entries < header.entries:
        told = f"it has {entries} of the {header.entries} entries that its header promises"
        report.leave_open("chain", f"The file is cut short: {told}.")
    elif entries > header.entries:
        problem = f"The header says that the log ends at entry {header.entries}, and it goes on."
        report.blame(Fault(header.entries + 1, "chain", problem))
    if header.tournament_id != report.id and report.state is not None:
        problem = "The header names another tournament than the opening does."
        report.blame(Fault(1, "chain", problem, report.id, header.tournament_id[:64]))
