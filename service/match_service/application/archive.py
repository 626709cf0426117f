"""Whole logs: reading, importing and auditing, behind the release check."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from functools import partial

from match_api.v1 import service_pb2 as api
from match_api.v1.audit_pb2 import AuditReport, CheckStatus, Fault, Verdict
from match_api.v1.log_pb2 import Cause, Entry, Look
from match_domain.engine.errors import MatchError, Reason, bad_request
from match_domain.log.admission import admit_import
from match_domain.log.audit import audit
from match_domain.log.limits import check_log_size
from match_domain.log.replay import own_entries, replay, reveal_of
from match_domain.match.envelopes import has_unknown_fields
from match_domain.match.opening import newer
from match_service.application.batches import in_batches
from match_service.application.heavy_work import HeavyWork
from match_service.application.imports import Imports
from match_service.application.match_ids import whole_id
from match_service.application.tournaments.match_checks import MatchChecks
from match_service.auth.caller import Caller
from match_service.runtime.live_matches import LiveMatches
from match_service.runtime.writer import Writer
from match_service.store import ConflictError, Store, no_such_match


def require_clean(entries: Sequence[Entry], *, unfinished_too: bool = False) -> None:
    report = audit(entries)
    if report.verdict == Verdict.VERDICT_FAULTY:
        fault = report.fault
        raise MatchError(Reason.REASON_FAULTY_LOG, f"The log fails its audit at entry {fault.entry}. {fault.problem}")
    if report.verdict == Verdict.VERDICT_INCOMPLETE and not unfinished_too:
        gaps = [check.detail for check in report.checks if check.status == CheckStatus.CHECK_STATUS_INCOMPLETE]
        raise MatchError(
            Reason.REASON_INCOMPLETE_LOG,
            f"The log cannot be audited to its end: {'; '.join(gaps)}. Export it again once the match has ended.",
        )


class Archive:
    def __init__(
        self, store: Store, writer: Writer, matches: LiveMatches, heavy: HeavyWork, tournaments: MatchChecks
    ) -> None:
        self._tournaments = tournaments
        self._store = store
        self._writer = writer
        self._matches = matches
        self._heavy = heavy
        self._imports = Imports(store)

    async def read_log(self, caller: Caller, request: api.ReadLogRequest) -> AsyncIterator[api.ReadLogResponse]:
        match_id, summary = await self._enter(caller, request.match_id)
        may_look = bool(caller.organiser and request.look)
        if summary is not None and _is_listed_as_secret(summary) and not may_look:
            raise _not_released(match_id)
        with self._heavy.admitted(caller):
            entries, secret = await self._heavy.run(caller, partial(self._read, caller, match_id))
            # The log has the last word, as the match may have moved on since its summary was read.
            if secret and not may_look:
                raise _not_released(match_id)
            if secret:
                if _is_rewound(entries):
                    # Its secrets are still in play there, and that is the log which the players will audit.
                    live = await self._matches.last_rewind(match_id)
                    await self._look(caller, live.id, await self._log(caller, live.id))
                entries = await self._look(caller, match_id, entries)
        for batch in in_batches(entries):
            yield api.ReadLogResponse(entries=batch)

    async def audit_match(self, caller: Caller, request: api.AuditMatchRequest) -> api.AuditMatchResponse:
        match_id, _ = await self._enter(caller, request.match_id)
        return api.AuditMatchResponse(report=await self._heavy.call(caller, partial(self._audit, caller, match_id)))

    async def import_log(self, caller: Caller, requests: AsyncIterator[api.ImportLogRequest]) -> api.ImportLogResponse:
        with self._heavy.admitted(caller):
            entries = await self._receive(caller, requests)
            summary = await self._heavy.run(caller, partial(_summary_if_clean, entries))
            while True:
                change = await self._heavy.run(caller, partial(self._imports.change_for, summary, entries))
                try:
                    if change.entries:
                        await self._tournaments.check_import(summary.id)
                        await self._writer.commit(change)
                except ConflictError:
                    continue
                return api.ImportLogResponse(match=summary, added=len(change.entries))

    async def _enter(self, caller: Caller, name: str) -> tuple[str, api.MatchSummary | None]:
        """The match's id and summary, for a caller who may ask about it. Its log is not read."""
        match_id = await whole_id(self._store, caller, name)
        summary = await asyncio.to_thread(self._summary_for, caller, match_id)
        if summary is not None and summary.superseded_by and not summary.released:
            await self._matches.reveal_if_due(match_id)
            summary = await asyncio.to_thread(self._store.matches.summary, match_id)
        return match_id, summary

    def _summary_for(self, caller: Caller, match_id: str) -> api.MatchSummary | None:
        summary = self._store.matches.summary(match_id)
        if caller.ticket is not None:
            secrets = self._store.matches.secrets(match_id)
            if summary is None and not secrets.tickets:
                raise no_such_match(match_id)
            caller.seat_in(secrets)
        return summary

    def _read(self, caller: Caller, match_id: str) -> tuple[list[Entry], bool]:
        """The log, and whether it is still secret."""
        entries = self._store.matches.log(match_id)
        if caller.ticket is not None:
            # Again, as it may have been replaced while the call waited.
            caller.seat_in(self._store.matches.secrets(match_id))
        return entries, _holds_live_secrets(entries)

    def _audit(self, caller: Caller, match_id: str) -> AuditReport:
        entries, secrets = self._store.matches.log(match_id), self._store.matches.secrets(match_id)
        caller.seat_in(secrets)
        report = audit(entries, seeds=secrets.seeds)
        if _holds_live_secrets(entries):
            _keep_secrets(report)
        return report

    async def _receive(self, caller: Caller, requests: AsyncIterator[api.ImportLogRequest]) -> list[Entry]:
        entries: list[Entry] = []
        size = 0
        async for request in requests:
            size += request.ByteSize()
            check_log_size("The import", size, len(entries) + len(request.entries))
            entries += await self._heavy.run(caller, partial(_entries_in, request, remote=bool(caller.account)))
        if not entries:
            raise bad_request("The log has no entries.")
        return entries

    async def _look(self, caller: Caller, match_id: str, entries: list[Entry]) -> list[Entry]:
        """The log up to a look by this organiser. A second look at an unchanged log shows nothing new."""
        cause = Cause(look=Look(organiser=caller.organiser))
        if entries[-1].cause == cause:
            return entries
        try:
            number = await self._matches.record(await self._matches.get(match_id), cause)
        except MatchError:
            later = await asyncio.to_thread(self._store.matches.entries, match_id, len(entries))
            if _holds_live_secrets([*entries, *later]):
                raise
            return [*entries, *later]
        return (await self._log(caller, match_id))[:number]

    async def _log(self, caller: Caller, match_id: str) -> list[Entry]:
        return await self._heavy.run(caller, partial(self._store.matches.log, match_id))


def _entries_in(request: api.ImportLogRequest, *, remote: bool) -> list[Entry]:
    if has_unknown_fields(request):
        raise newer("The log has a field")
    admit_import(request.entries, remote=remote)
    return list(request.entries)


def _summary_if_clean(entries: Sequence[Entry]) -> api.MatchSummary:
    require_clean(entries)
    return replay(entries).summary()


def _not_released(match_id: str) -> MatchError:
    return MatchError(
        Reason.REASON_NOT_RELEASED,
        f"The log of match {match_id} is still secret. It opens to its seats once the match"
        " and any rewind of it have ended, and any hold is lifted.",
    )


def _keep_secrets(report: AuditReport) -> None:
    if report.HasField("fault"):
        problem = "The details could give a secret away, and are kept back until the log is released."
        report.fault.CopyFrom(Fault(entry=report.fault.entry, check=report.fault.check, problem=problem))
    for check in report.checks:
        # Even the number of draws or events can tell of something hidden.
        if check.name in ("dice", "events") and check.status == CheckStatus.CHECK_STATUS_PASSED:
            check.detail = "as the seed and the rules give them"


def _is_rewound(entries: Sequence[Entry]) -> bool:
    return any(entry.cause.ruling.HasField("rewind") for entry in own_entries(entries))


def _holds_live_secrets(entries: Sequence[Entry]) -> bool:
    """Whether a log is still secret.

    An opening alone is public, and what comes before it is too, unless this is a rewind.
    """
    own = own_entries(entries)
    return reveal_of(entries) is None and (len(own) > 1 or bool(own[0].cause.opening.parent.rewind_of))


def _is_listed_as_secret(summary: api.MatchSummary) -> bool:
    """Whether a log is still secret, told from its summary."""
    return not summary.released and (summary.entries > summary.forked_at + 1 or bool(summary.rewind_of))
