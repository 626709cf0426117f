"""Audits many logs, on every core, with only a few in memory at a time."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, Future
from dataclasses import replace
from functools import partial
from pathlib import Path
from threading import local

from match_api.v1.service_pb2 import ReadLogResponse
from match_domain.engine.errors import MatchError, Reason
from match_domain.log.evidence import Evidence
from match_domain.log.findings import Finding
from match_domain.review.bad_entry import tell_entry
from matchctl.client.errors import FAILS_EVERY_LOG, sentence, sentence_about
from matchctl.client.memory import reporting_lack_of_memory
from matchctl.client.source import MatchSource
from matchctl.client.workers import finished, in_order, usable_cores, workers
from matchctl.files.log_file import read_log_file

# Fewer logs than this are done before other processes could start.
_WORTH_A_POOL = 16
# Each worker is sent the evidence once, as it can be large.
_worker = local()


def evidence_at(source: MatchSource) -> Evidence:
    """What every audit from here knows: the keys of the auditor's own server."""
    return Evidence(own_keys=source.home.keyring.public_keys())


def audit_each(source: MatchSource, names: Sequence[str], evidence: Evidence) -> Iterator[Finding]:
    """Findings in the order of the names. A log that cannot be read does not stop the rest."""
    cores = usable_cores() if len(names) >= _WORTH_A_POOL else 1
    with workers(cores, partial(_keep, evidence)) as pool:
        yield from in_order((_begin(source, pool, name, evidence) for name in names), 4 * cores)


def for_report(source: MatchSource, name: str, finding: Finding) -> Finding:
    """A finding for the HTML report: with its bad entry in words, for which the log is read again, and without what
    only the set's checks need.
    """
    finding = replace(finding, history=None, summaries={}, outline=None)
    if finding.report is None or not finding.report.HasField("fault") or finding.by_server:
        return finding
    try:
        entries = read_log_file(Path(finding.file)).entries if finding.file else source.client.read_log(name)
    except (MatchError, OSError):
        return finding
    return replace(finding, bad_entry=tell_entry(entries, finding.report.fault.entry))


def _begin(source: MatchSource, pool: Executor, name: str, evidence: Evidence) -> Future[Finding]:
    try:
        if path := source.file_named(name):
            return pool.submit(_audit_file, path)
        try:
            log = ReadLogResponse(entries=source.client.read_log(name))
            return pool.submit(_audit_stored, name, log)
        except MatchError as error:
            if error.code != Reason.REASON_NOT_RELEASED:
                raise
        report = source.client.audit(name)
        public_updates = partial(source.client.watch, report.match_id, follow=False)
        return finished(evidence.finding_for_secret(report, public_updates))
    except MatchError as error:
        if error.code in FAILS_EVERY_LOG:
            raise
        return finished(Finding(error=sentence(error)))


def _keep(evidence: Evidence) -> None:
    _worker.evidence = evidence


def _audit_file(path: Path) -> Finding:
    evidence: Evidence = _worker.evidence
    try:
        with reporting_lack_of_memory():
            log = read_log_file(path)
            report = evidence.audit(log.entries)
            log.add_findings(report)
            return replace(evidence.finding(report, log.entries), file=str(path))
    except (MatchError, OSError) as error:
        return Finding(error=sentence_about(path, error))


def _audit_stored(name: str, log: ReadLogResponse) -> Finding:
    evidence: Evidence = _worker.evidence
    try:
        return evidence.finding_for_stored(name, list(log.entries))
    except MatchError as error:
        return Finding(error=f"{name}: {error}")
