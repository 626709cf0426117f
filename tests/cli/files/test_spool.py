"""An audit of many logs keeps little of each in memory."""

import tracemalloc
from contextlib import closing
from random import Random

from match_api.v1.audit_pb2 import AuditReport, Verdict
from match_domain.log.evidence import Evidence
from match_domain.log.findings import Finding
from match_domain.log.history import History, Part
from match_domain.log.verdicts import SetVerdict
from matchctl.files import spool

ENTRIES = 300


def finding(number):
    """Each match has two logs, so that all of them are compared."""
    match_id, rng = f"{number // 2:016x}", Random(number // 2)
    history = History([rng.randbytes(32) for _ in range(ENTRIES)], [Part(match_id, b"key", 1, ENTRIES)])
    return Finding(AuditReport(match_id=match_id, entries=ENTRIES, verdict=Verdict.VERDICT_CLEAN), history=history)


def peak_bytes(logs):
    tracemalloc.start()
    try:
        with closing(spool.Spool()) as findings:
            whole = SetVerdict(Evidence(), findings=findings)
            for number in range(logs):
                whole.add(finding(number))
            assert sum(one.report.checks[0].name == "history" for one in whole.judged()) == logs
            return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_a_set_keeps_far_less_of_a_log_than_its_hashes(monkeypatch):
    monkeypatch.setattr(spool, "_MOST_IN_MEMORY", 1)
    assert peak_bytes(400) < 400 * ENTRIES * 32 / 5
