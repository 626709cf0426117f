"""Audits many logs, on every core, with only a few in memory at a time."""

import os
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import dataclass, replace
from multiprocessing import get_context
from pathlib import Path

from match_api.v1.audit_pb2 import AuditReport, Fault
from match_api.v1.service_pb2 import ReadLogResponse
from match_domain.log.audit import audit, blame
from match_domain.match.errors import MatchError, Reason
from matchctl.commands.desk import Desk
from matchctl.commands.errors import sentence
from matchctl.files.log_file import read_log_file

# Fewer logs than this are done before other processes could start.
_WORTH_A_POOL = 16
_HOPELESS = (Reason.REASON_UNAVAILABLE, Reason.REASON_BAD_CREDENTIAL)


@dataclass(frozen=True)
class Finding:
    """A report, or the reason why there is none."""

    report: AuditReport | None = None
    error: str = ""
    file: str = ""
    by_server: bool = False
    key_known_from: str = ""


def audit_each(desk: Desk, names: Sequence[str], server_key: bytes) -> Iterator[Finding]:
    """Findings in the order of the names. A log that cannot be read does not stop the rest."""
    cores = os.cpu_count() or 1
    # Spawned, since gRPC does not survive a fork.
    many = len(names) >= _WORTH_A_POOL and cores > 1
    pool = ProcessPoolExecutor(cores, get_context("spawn")) if many else ThreadPoolExecutor(1)
    under_way: deque[Future[Finding]] = deque()
    try:
        for name in names:
            under_way.append(_begin(desk, pool, name, server_key))
            if len(under_way) > 4 * cores:
                yield _with_key_source(desk, under_way.popleft().result(), server_key)
        for future in under_way:
            yield _with_key_source(desk, future.result(), server_key)
    finally:
        pool.shutdown(cancel_futures=True)


def _begin(desk: Desk, pool: Executor, name: str, server_key: bytes) -> Future[Finding]:
    done: Future[Finding] = Future()
    try:
        if path := desk.file_named(name):
            return pool.submit(_audit_file, path, server_key)
        try:
            return pool.submit(_audit_stored, name, ReadLogResponse(entries=desk.client.read_log(name)), server_key)
        except MatchError as error:
            if error.code != Reason.REASON_NOT_RELEASED:
                raise
        done.set_result(_ask_server(desk, name, server_key))
    except MatchError as error:
        if error.code in _HOPELESS:
            raise
        done.set_result(Finding(error=sentence(error)))
    return done


def _audit_file(path: Path, server_key: bytes) -> Finding:
    try:
        log = read_log_file(path)
        report = audit(log.entries, server_key=server_key)
    except (MatchError, OSError) as error:
        told = sentence(error)
        return Finding(error=told if str(path) in told else f"{path}: {told}")
    log.add_findings(report)
    return Finding(report, file=str(path))


def _audit_stored(name: str, log: ReadLogResponse, server_key: bytes) -> Finding:
    try:
        report = audit(list(log.entries), server_key=server_key)
    except MatchError as error:
        return Finding(error=f"{name}: {error}")
    if not report.match_id.startswith(name.strip().lower()):
        problem = f"The log that is kept as {name} is that of another match."
        blame(
            report,
            Fault(entry=report.holds_to + 1 if report.HasField("fault") else 1, check="chain", problem=problem),
        )
    return Finding(report)


def _ask_server(desk: Desk, name: str, server_key: bytes) -> Finding:
    report = desk.client.audit(name)
    if server_key and report.server_key != server_key:
        problem = "The log is signed by another key than the known one."
        expected, found = server_key.hex(), report.server_key.hex()
        blame(report, Fault(entry=1, check="signatures", problem=problem, expected=expected, found=found))
    return Finding(report, by_server=True)


def _with_key_source(desk: Desk, finding: Finding, server_key: bytes) -> Finding:
    if server_key:
        return replace(finding, key_known_from="--server-key")
    if finding.report is not None and desk.home.keyring.holds(finding.report.server_key):
        return replace(finding, key_known_from="this machine's own")
    return finding
