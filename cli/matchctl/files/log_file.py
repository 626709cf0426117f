"""The log file: a header line, then one entry to a line."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from match_api.v1.audit_pb2 import AuditReport, CheckStatus, Fault, Verdict
from match_api.v1.log_pb2 import Entry, LogHeader
from match_api.v1.store_pb2 import StoredMatch
from match_domain.engine.errors import MatchError, Reason, bad_request
from match_domain.log.audit import blame
from match_domain.log.limits import check_log_size
from match_domain.log.replay import own_entries
from match_domain.match.opening import FORMAT_VERSION, newer
from matchctl.files.json_stream import (
    NotJsonError,
    broken_entry,
    first_value,
    from_json,
    json_values,
    read_utf8,
    to_line,
)
from matchctl.files.text import write_text

FORMAT = "matchctl-log"
# That of a tournament's receipts begins with it.
TOURNAMENT_FORMAT = "matchctl-tournament"


def match_id_of(entries: Sequence[Entry]) -> str:
    return own_entries(entries)[0].cause.opening.match_id


def header_for(entries: Sequence[Entry]) -> LogHeader:
    return LogHeader(format=FORMAT, format_version=FORMAT_VERSION, match_id=match_id_of(entries), entries=len(entries))


def log_text(entries: Sequence[Entry]) -> str:
    return "".join(map(to_line, [header_for(entries), *entries]))


@dataclass(frozen=True)
class LogFile:
    path: Path
    header: LogHeader
    entries: list[Entry]

    @property
    def shortfall(self) -> str:
        if len(self.entries) >= self.header.entries:
            return ""
        return f"is cut short: it has {len(self.entries)} of the {self.header.entries} entries that its header promises"

    def whole(self) -> list[Entry]:
        """The entries, if they are what the header says."""
        if self.shortfall:
            raise bad_request(f"{self.path} {self.shortfall}. Copy or export it again.")
        if fault := self._header_fault():
            raise MatchError(Reason.REASON_FAULTY_LOG, f"{self.path}: {fault.problem} An audit will say more.")
        return self.entries

    def add_findings(self, report: AuditReport) -> None:
        """Hold the header against the entries.

        The header is not signed, so it proves nothing, but a clean file agrees with its own.
        """
        if report.HasField("fault"):
            return
        if self.shortfall:
            report.verdict = Verdict.VERDICT_INCOMPLETE
            report.checks[0].status = CheckStatus.CHECK_STATUS_INCOMPLETE
            report.checks[0].detail = f"the file {self.shortfall}"
        elif fault := self._header_fault():
            blame(report, fault)

    def _header_fault(self) -> Fault | None:
        header, opening = self.header, own_entries(self.entries)[0]
        if header.entries < len(self.entries):
            problem = f"The header says that the log ends at entry {header.entries}, and it goes on."
            return Fault(entry=header.entries + 1, check="chain", problem=problem)
        if header.match_id != opening.cause.opening.match_id:
            problem = "The header names another match than the opening does."
            expected, found = opening.cause.opening.match_id, header.match_id[:64]
            return Fault(entry=opening.number, check="chain", problem=problem, expected=expected, found=found)
        return None


def read_log_file(path: Path) -> LogFile:
    data = read_utf8(path, "a match log")
    values = json_values(data, path)
    first = first_value(values, data, path, FORMAT)
    if isinstance(first, dict) and str(first.get("format")).startswith(TOURNAMENT_FORMAT):
        raise of_a_tournament(path, "a match's log")
    if not isinstance(first, dict) or first.get("format") != FORMAT:
        why = "it does not begin with a log's header" if data.strip() else "it is empty"
        raise bad_request(f"{path} is not a match log: {why}. `matchctl export` writes one.")
    header = from_json(first, LogHeader, path, "the header")
    if header.format_version != FORMAT_VERSION:
        raise newer(f"{path} is in a newer format, version {header.format_version}")
    check_log_size(str(path), 0, header.entries)
    # In one message they share their memory. Alone, the smallest would take a kilobyte.
    entries = StoredMatch().entries
    try:
        for value in values:
            entries.append(from_json(value, Entry, path, f"entry {len(entries) + 1}"))
    except NotJsonError as error:
        raise broken_entry(path, len(entries) + 1, error) from None
    if not entries:
        raise bad_request(f"{path} is cut short: it ends after its header. Copy or export it again.")
    return LogFile(path, header, list(entries))


def of_a_tournament(path: Path, wanted: str) -> MatchError:
    return bad_request(
        f"{path} is a tournament's log or receipts, and not {wanted}. `matchctl audit DIR` checks a published"
        " tournament, whose matches' logs are in DIR/logs."
    )


def write_log_file(entries: list[Entry], target: Path) -> Path:
    """Write to a file, or into a folder under the match's id. Returns the file."""
    # The id comes from the log, which may be anyone's.
    path = target / f"{''.join(filter(str.isalnum, match_id_of(entries)))}.jsonl" if target.is_dir() else target
    if path.is_file() and path.stat().st_size and not is_earlier_log(path, entries):
        raise bad_request(f"{path} exists and is not a copy of this log. Remove it, or choose another name.")
    write_text(path, log_text(entries))
    return path


def is_earlier_log(path: Path, entries: list[Entry]) -> bool:
    """Whether a file holds the start of this same log.

    Anything else could be evidence, or no log at all, and is not overwritten.
    """
    try:
        there = read_log_file(path)
    except MatchError:
        return False
    return there.header.match_id == match_id_of(entries) and there.entries == entries[: len(there.entries)]
