"""A tournament's log file, and the file in which a link's holder keeps some of its entries as receipts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from match_api.v1.tournament_log_pb2 import TournamentEntry, TournamentHeader
from match_api.v1.tournament_pb2 import WatchTournamentResponse
from match_domain.engine.errors import MatchError, bad_request
from match_domain.log.chain import BrokenChainError
from match_domain.log.limits import check_log_size
from match_domain.match.envelopes import has_unknown_fields
from match_domain.match.opening import newer
from match_domain.tournament.chain import check_receipt
from match_domain.tournament.plan import FORMAT_VERSION
from matchctl.files.json_stream import (
    NotJsonError,
    broken_entry,
    first_value,
    from_json,
    json_values,
    read_utf8,
    to_line,
)
from matchctl.files.log_file import TOURNAMENT_FORMAT
from matchctl.files.text import write_text

FORMAT, RECEIPTS_FORMAT = TOURNAMENT_FORMAT, f"{TOURNAMENT_FORMAT}-receipts"
# The log's name in a published folder.
LOG_NAME = "tournament.jsonl"
# Inside a folder of receipts. The first release takes every file of that folder itself for a match's.
RECEIPTS_FOLDER = "tournaments"


@dataclass(frozen=True)
class TournamentFile:
    """A log or receipts, as they were read. Nothing in them has been verified."""

    path: Path
    header: TournamentHeader
    entries: Sequence[TournamentEntry]


def tournament_log_text(entries: Sequence[TournamentEntry]) -> str:
    _check_known(entries)
    header = _header(FORMAT, entries[0].event.opened.tournament_id)
    header.entries = len(entries)
    return "".join(map(to_line, [header, *entries]))


def check_tournament_log_target(entries: Sequence[TournamentEntry], path: Path) -> None:
    """Only an earlier copy of the same log is replaced. Anything else could be evidence."""
    if path.is_file() and path.stat().st_size and not _is_earlier_copy(path, entries):
        raise bad_request(f"{path} exists and is not a copy of this log. Remove it, or choose another name.")


def read_tournament_log(path: Path) -> TournamentFile:
    log = read_tournament_file(path)
    if log.header.format != FORMAT:
        raise bad_request(f"{path} is a player's receipts, and not a tournament's log. Pass it with --receipts.")
    if not log.entries:
        raise bad_request(f"{path} is cut short: it ends after its header. Copy or export it again.")
    return log


def read_tournament_file(path: Path) -> TournamentFile:
    """A log or receipts, whichever it is."""
    return _parse(path, read_utf8(path, "a tournament's log"))


def is_tournament_file(path: Path) -> bool:
    """Whether a file begins as a tournament's log or receipts do. A pipe is left unread."""
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            head = file.read(2000).replace(b"\0", b"")
    except OSError:
        return False
    return FORMAT.encode() in head.partition(b"}")[0]


class TournamentReceiptsFile:
    """The entries that a link's holder has been sent. The file only ever grows."""

    def __init__(self, folder: Path, tournament_id: str, player: int) -> None:
        """`folder` is the one that has the player's receipts of matches."""
        self.path = folder / RECEIPTS_FOLDER / f"{tournament_id}-player{player}.jsonl"
        self._tournament_id = tournament_id
        header = _header(RECEIPTS_FORMAT, tournament_id)
        header.player = player
        text = read_utf8(self.path, "a file of receipts").decode() if self.path.exists() else ""
        # What the file must be set to before it can grow: a last line without its end is dropped.
        whole = text[: text.rfind("\n") + 1] or to_line(header)
        self._start = "" if whole == text else whole
        kept = _parse(self.path, whole.encode()).entries
        self.opening = kept[0] if kept else None
        self._hashes: dict[int, list[bytes]] = {}
        for entry in kept:
            self._hashes.setdefault(entry.number, []).append(entry.hash)

    @property
    def last(self) -> int:
        """The highest number that is kept, or 0."""
        return max(self._hashes, default=0)

    def keep(self, entry: TournamentEntry) -> None:
        """Verify an entry and keep it. The opening comes first, and the rest in any order.

        Raises BrokenChainError if it is not as the opening's key signed it, or if it differs from one that is kept.
        Then both are kept, as together they prove that the server signed two logs.
        """
        _check_known([entry])
        opening = self.opening or entry
        if opening.number != 1 or opening.event.opened.tournament_id != self._tournament_id:
            raise BrokenChainError(entry.number, "chain", f"It is not the opening of tournament {self._tournament_id}.")
        check_receipt(entry, opening.event.opened)
        hashes = self._hashes.get(entry.number, [])
        if entry.hash not in hashes:
            self._append(entry)
            self.opening = opening
            hashes = self._hashes[entry.number] = [*hashes, entry.hash]
        if entry.hash != hashes[0]:
            raise BrokenChainError(entry.number, "receipts", f"It is not the one that was kept in {self.path}.")

    def _append(self, entry: TournamentEntry) -> None:
        if self._start:
            write_text(self.path, self._start, private=True)
            self._start = ""
        with self.path.open("a", encoding="utf-8", newline="") as file:
            file.write(to_line(entry))


def _header(kind: str, tournament_id: str) -> TournamentHeader:
    return TournamentHeader(format=kind, format_version=FORMAT_VERSION, tournament_id=tournament_id)


def _check_known(entries: Sequence[TournamentEntry]) -> None:
    """JSON would leave out a field that this version does not know, and the entry would then look changed."""
    for entry in filter(has_unknown_fields, entries):
        raise newer(f"Entry {entry.number} of the tournament has a field")


def _is_earlier_copy(path: Path, entries: Sequence[TournamentEntry]) -> bool:
    try:
        there = read_tournament_log(path).entries
    except MatchError:
        return False
    return list(there) == list(entries[: len(there)])


def _parse(path: Path, data: bytes) -> TournamentFile:
    values = json_values(data, path)
    header = _read_header(path, data, values)
    # In one message they share their memory.
    entries = WatchTournamentResponse().entries
    try:
        for value in values:
            entries.append(from_json(value, TournamentEntry, path, f"entry {len(entries) + 1}"))
    except NotJsonError as error:
        # A last receipt without its end was being written when the client died, and the rest still counts.
        if not (error.cut_short and header.format == RECEIPTS_FORMAT):
            raise broken_entry(path, len(entries) + 1, error) from None
    return TournamentFile(path, header, entries)


def _read_header(path: Path, data: bytes, values: Iterator[object]) -> TournamentHeader:
    first = first_value(values, data, path, FORMAT)
    if not isinstance(first, dict) or first.get("format") not in (FORMAT, RECEIPTS_FORMAT):
        why = "it does not begin with that header" if data.strip() else "it is empty"
        raise bad_request(f"{path} is not a tournament's log: {why}. `matchctl export TOURNAMENT -o DIR` writes one.")
    header = from_json(first, TournamentHeader, path, "the header")
    if header.format_version != FORMAT_VERSION:
        raise newer(f"{path} is in a newer format, version {header.format_version}")
    check_log_size(str(path), 0, header.entries)
    return header
