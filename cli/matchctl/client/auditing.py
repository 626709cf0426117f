"""Audits many logs, on every core, with only a few in memory at a time."""

import os
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import dataclass, replace
from multiprocessing import get_context
from pathlib import Path

from match_api.v1.audit_pb2 import AuditReport, Fault
from match_api.v1.log_pb2 import Entry
from match_api.v1.service_pb2 import ReadLogResponse
from match_domain.engine.errors import MatchError, Reason
from match_domain.log.audit import add_receipts, audit, blame
from match_domain.log.receipts import Link, Receipts, links_of
from match_domain.log.replay import own_entries
from matchctl.commands.context import CommandContext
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
    # "flag", "own" or "receipts".
    key_known_from: str = ""


@dataclass(frozen=True)
class _Evidence:
    """What the auditor has beside the log."""

    server_keys: Sequence[bytes]
    own_keys: Sequence[bytes]
    receipts: Sequence[Receipts]

    def about(self, name: str) -> "_Evidence":
        return replace(self, receipts=[one for one in self.receipts if one.match_id.startswith(name.strip().lower())])

    def key_for(self, signer: bytes) -> bytes:
        """The key to insist on, if any is known. A server that has rotated its key has published several."""
        return signer if signer in self.server_keys else next(iter(self.server_keys), b"")

    def audit(self, entries: Sequence[Entry]) -> AuditReport:
        signer = own_entries(entries)[0].cause.opening.server_key if entries else b""
        return audit(entries, server_key=self.key_for(signer))

    def weigh(self, report: AuditReport, links: Sequence[Link], entries: Sequence[Entry]) -> Finding:
        own = "own" if report.server_key in self.own_keys else ""
        known_from = "flag" if self.server_keys else own
        if kept := [one for one in self.receipts if one.match_id == report.match_id]:
            add_receipts(report, kept, links, entries, key_is_known=bool(known_from))
            known_from = known_from or "receipts"
        return Finding(report, key_known_from=known_from)


def audit_each(
    context: CommandContext, names: Sequence[str], server_keys: Sequence[bytes], receipts: Sequence[Receipts]
) -> Iterator[Finding]:
    """Findings in the order of the names. A log that cannot be read does not stop the rest."""
    evidence, cores = _Evidence(server_keys, context.home.keyring.public_keys(), receipts), os.cpu_count() or 1
    # Spawned, since gRPC does not survive a fork.
    many = len(names) >= _WORTH_A_POOL and cores > 1
    pool = ProcessPoolExecutor(cores, get_context("spawn")) if many else ThreadPoolExecutor(1)
    under_way: deque[Future[Finding]] = deque()
    try:
        for name in names:
            under_way.append(_begin(context, pool, name, evidence))
            if len(under_way) > 4 * cores:
                yield under_way.popleft().result()
        for future in under_way:
            yield future.result()
    finally:
        pool.shutdown(cancel_futures=True)


def _begin(context: CommandContext, pool: Executor, name: str, evidence: _Evidence) -> Future[Finding]:
    done: Future[Finding] = Future()
    try:
        if path := context.file_named(name):
            return pool.submit(_audit_file, path, evidence)
        try:
            log = ReadLogResponse(entries=context.client.read_log(name))
            return pool.submit(_audit_stored, name, log, evidence.about(name))
        except MatchError as error:
            if error.code != Reason.REASON_NOT_RELEASED:
                raise
        done.set_result(_ask_server(context, name, evidence.about(name)))
    except MatchError as error:
        if error.code in _HOPELESS:
            raise
        done.set_result(Finding(error=sentence(error)))
    return done


def _audit_file(path: Path, evidence: _Evidence) -> Finding:
    try:
        log = read_log_file(path)
        report = evidence.audit(log.entries)
        log.add_findings(report)
        return replace(evidence.weigh(report, links_of(log.entries), log.entries), file=str(path))
    except (MatchError, OSError) as error:
        told = sentence(error)
        return Finding(error=told if str(path) in told else f"{path}: {told}")


def _audit_stored(name: str, log: ReadLogResponse, evidence: _Evidence) -> Finding:
    entries = list(log.entries)
    try:
        report = evidence.audit(entries)
        if not report.HasField("fault") and not report.match_id.startswith(name.strip().lower()):
            blame(report, Fault(entry=1, check="chain", problem=f"The log kept as {name} is that of another match."))
        return evidence.weigh(report, links_of(entries), entries)
    except MatchError as error:
        return Finding(error=f"{name}: {error}")


def _ask_server(context: CommandContext, name: str, evidence: _Evidence) -> Finding:
    """The server vouches for the secret parts. Key and receipts are still checked here, on the public chain."""
    report = context.client.audit(name)
    if (known := evidence.key_for(report.server_key)) and report.server_key != known:
        problem = "The log is signed by another key than the known one."
        expected, found = known.hex(), report.server_key.hex()
        blame(report, Fault(entry=1, check="signatures", problem=problem, expected=expected, found=found))
    if report.HasField("fault"):
        evidence = replace(evidence, receipts=())
    links = links_of(context.client.watch(report.match_id, follow=False)) if evidence.receipts else []
    return replace(evidence.weigh(report, links, ()), by_server=True)
