"""Offers log files to the store, which audits them."""

from collections.abc import Iterable
from pathlib import Path

from match_api.v1.service_pb2 import ImportLogResponse
from match_domain.engine.errors import MatchError, Reason
from match_domain.log.audit import audit
from matchctl.client.errors import FAILS_EVERY_LOG
from matchctl.client.source import MatchSource
from matchctl.files.log_file import read_log_file

_FATAL = (*FAILS_EVERY_LOG, Reason.REASON_NOT_ALLOWED)


def files_to_import(paths: Iterable[Path]) -> list[Path]:
    """The files that some paths name.

    A folder stands for its logs. One without any stays in the list, to be refused by name.
    """
    return [file for path in paths for file in (path.is_dir() and sorted(path.glob("*.jsonl"))) or [path]]


def import_log_file(source: MatchSource, path: Path) -> ImportLogResponse:
    log = read_log_file(path)
    # Entries that are missing from the middle are a fault of the log, and the service names the place.
    forged = log.shortfall and audit(log.entries).HasField("fault")
    return source.client.import_log(log.entries if forged else log.whole())


def would_fail_every_file(error: Exception) -> bool:
    return isinstance(error, MatchError) and error.code in _FATAL
