"""What an audit has to say: a finding for each log, and remarks on what was given beside the logs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from match_api.v1.audit_pb2 import AuditReport, Check, CheckStatus, Verdict
from match_api.v1.service_pb2 import MatchSummary
from match_domain.log.history import History
from match_domain.log.outline import Outline

CLEAN, FAULTY, INCOMPLETE, UNREADABLE = "clean", "faulty", "incomplete", "unreadable"
_MOST_NAMED = 20


def verdict_word(report: AuditReport) -> str:
    return Verdict.Name(report.verdict).removeprefix("VERDICT_").lower()


@dataclass(frozen=True)
class Finding:
    """One log's report, or the reason why there is none."""

    report: AuditReport | None = None
    error: str = ""
    file: str = ""
    by_server: bool = False
    # "flag", "own" or "receipts".
    key_known_from: str = ""
    # Of the entries that hold.
    history: History | None = None
    # Where results are checked, the match after its last entry and after each that they seal.
    summaries: Mapping[int, MatchSummary] = field(default_factory=dict)
    # Where the match is held against a tournament, and its log has no fault.
    outline: Outline | None = None
    # What the first bad entry says, in sentences, where a report is to show it.
    bad_entry: Sequence[str] = ()

    @property
    def verdict(self) -> str:
        """Clean, faulty, incomplete or unreadable."""
        return verdict_word(self.report) if self.report else UNREADABLE


class Remark(NamedTuple):
    """On a file that is no log. The verdict on the whole is no better than a remark's."""

    source: str
    text: str
    verdict: str = CLEAN


def check_named(report: AuditReport, name: str, detail: str) -> Check:
    """A report's check, which is added as passed if it is not there."""
    found = next((check for check in report.checks if check.name == name), None)
    return found or report.checks.add(name=name, status=CheckStatus.CHECK_STATUS_PASSED, detail=detail)


def leave_open(report: AuditReport, name: str, why: str) -> None:
    """Make a report incomplete, unless it is faulty."""
    if not report.HasField("fault"):
        check = check_named(report, name, "")
        earlier = f"{check.detail} " * (check.status != CheckStatus.CHECK_STATUS_PASSED)
        check.status, check.detail = CheckStatus.CHECK_STATUS_INCOMPLETE, earlier if why in earlier else earlier + why
        report.verdict = Verdict.VERDICT_INCOMPLETE


def some_of(names: Sequence[str]) -> str:
    return ", ".join(names[:_MOST_NAMED]) + f" and {len(names) - _MOST_NAMED:,} more" * (len(names) > _MOST_NAMED)
