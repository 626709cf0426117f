"""What auditing comes to: a finding for each log, and a verdict on the logs that were given together."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from match_api.v1.audit_pb2 import AuditReport, Verdict
from match_domain.log.receipts import Receipts

UNREADABLE = "unreadable"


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

    @property
    def verdict(self) -> str:
        """Clean, faulty, incomplete or unreadable."""
        return verdict_word(self.report) if self.report else UNREADABLE


class SetVerdict:
    """Judges what no single log shows. It takes findings one by one, so that no log has to stay in memory."""

    def __init__(self, receipts: Sequence[Receipts]) -> None:
        # How many logs have each verdict.
        self.tally: Counter[str] = Counter()
        self._receipts = receipts
        self._match_ids: set[str] = set()

    def add(self, finding: Finding) -> None:
        self.tally[finding.verdict] += 1
        self._match_ids.add(finding.report.match_id if finding.report else "")

    @property
    def problems(self) -> list[str]:
        """What is wrong with the set as a whole."""
        kept, ids = self._receipts, self._match_ids
        # A log whose id is not known may be the one that the receipts are of.
        if kept and "" not in ids and ids.isdisjoint(one.match_id for one in kept):
            return [f"The receipts were not used: they are of another match, such as {kept[0].match_id}."]
        return []

    @property
    def verdicts(self) -> set[str]:
        """Each verdict that a log or the set has. Evidence that could not be used is as a log that cannot be read."""
        return {*self.tally, UNREADABLE} if self.problems else set(self.tally)
