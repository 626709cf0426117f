"""Reads the logs that names or labels choose, one at a time."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from match_api.v1.log_pb2 import Entry
from match_domain.engine.errors import MatchError, Reason, bad_request
from matchctl.client.selection import ids_by_release
from matchctl.client.source import MatchSource
from matchctl.client.tournament_auditing import stored_tournament
from matchctl.files.published import files_in, holds_receipts
from matchctl.files.tournament_log import is_tournament_file


class ChosenLogs:
    """Matches, log files, folders of logs and tournaments. With no name, the stored matches that have the labels.

    A secret log is looked at only if its match is the one name given. Any other is left out.
    """

    def __init__(self, source: MatchSource, names: Sequence[str], labels: Mapping[str, str]) -> None:
        self._source = source
        self.left_out: list[str] = []
        self.names = [log for name in names for log in self._logs_of(name)] if names else self._released(labels)
        self._may_look = len(names) == 1 and self.names == list(names)

    def read(self, name: str) -> list[Entry]:
        """A whole log. Empty if it is left out."""
        try:
            return self._source.entries(name) if self._may_look else self._source.entries_without_look(name)
        except OSError as error:
            # The caller may be writing a file, which must not get the blame.
            raise bad_request(f"{name} cannot be read: {str(error.strerror or error).lower()}.") from None
        except MatchError as error:
            if self._may_look or error.code != Reason.REASON_NOT_RELEASED:
                raise
        self.left_out.append(name)
        return []

    def _logs_of(self, name: str) -> list[str]:
        path = Path(name)
        if is_tournament_file(path):
            return _logs_in(path.parent / "logs")
        if name and path.is_dir():
            return _logs_in(path)
        if entries := stored_tournament(self._source, name):
            return self._released({"tournament-id": entries[0].event.opened.tournament_id})
        return [name]

    def _released(self, labels: Mapping[str, str]) -> list[str]:
        """Oldest first."""
        released, kept = ids_by_release(self._source.client, labels)
        self.left_out += kept
        return released[::-1]


def _logs_in(folder: Path) -> list[str]:
    files = (path for path in files_in(folder) if path.suffix.lower() == ".jsonl")
    logs = [str(path) for path in files if not is_tournament_file(path) and not holds_receipts(path)]
    if not logs:
        raise bad_request(f"{folder} has no logs. `matchctl export --all -o DIR` writes logs to a folder.")
    return logs
