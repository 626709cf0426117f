"""Whole logs: reading, importing and auditing, behind the release check."""

import asyncio
from collections.abc import AsyncIterator, Sequence

from match_api.v1 import service_pb2 as api
from match_api.v1.audit_pb2 import AuditReport, CheckStatus, Fault, Verdict
from match_api.v1.log_pb2 import Cause, Entry, Look
from match_api.v1.store_pb2 import MatchSecrets
from match_domain.engine.errors import MatchError, Reason, bad_request
from match_domain.log.audit import audit
from match_domain.log.limits import check_log_size
from match_domain.log.replay import own_entries, replay, reveal_of
from match_domain.match.envelopes import has_unknown_fields
from match_domain.match.opening import newer
from match_service.application.batches import in_batches
from match_service.application.match_ids import whole_id
from match_service.auth.caller import Caller
from match_service.runtime.live_matches import LiveMatches
from match_service.runtime.writer import Writer
from match_service.store import Change, ConflictError, Store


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
    def __init__(self, store: Store, writer: Writer, matches: LiveMatches) -> None:
        self._store = store
        self._writer = writer
        self._matches = matches

    async def read_log(self, caller: Caller, request: api.ReadLogRequest) -> AsyncIterator[api.ReadLogResponse]:
        match_id, entries, _ = await self._read(caller, request.match_id)
        if _holds_live_secrets(entries):
            if not (caller.organiser and request.look):
                raise MatchError(
                    Reason.REASON_NOT_RELEASED,
                    f"The log of match {match_id} is still secret. It opens to its seats once the match"
                    " and any rewind of it have ended, and any hold is lifted.",
                )
            if _is_rewound(entries):
                # Its secrets are still in play there, and that is the log which the players will audit.
                live = await self._matches.last_rewind(match_id)
                await self._look(live.id, await asyncio.to_thread(self._store.matches.log, live.id), caller.organiser)
            entries = await self._look(match_id, entries, caller.organiser)
        for batch in in_batches(entries):
            yield api.ReadLogResponse(entries=batch)

    async def audit_match(self, caller: Caller, request: api.AuditMatchRequest) -> api.AuditMatchResponse:
        _, entries, secrets = await self._read(caller, request.match_id)
        report = await asyncio.to_thread(audit, entries, seeds=secrets.seeds)
        if _holds_live_secrets(entries):
            _keep_secrets(report)
        return api.AuditMatchResponse(report=report)

    async def import_log(self, caller: Caller, requests: AsyncIterator[api.ImportLogRequest]) -> api.ImportLogResponse:
        entries: list[Entry] = []
        size = 0
        async for request in requests:
            if has_unknown_fields(request):
                raise newer("The log has a field")
            entries += request.entries
            size += request.ByteSize()
            check_log_size("The import", size, len(entries))
        if not entries:
            raise bad_request("The log has no entries.")
        await asyncio.to_thread(require_clean, entries)
        summary = (await asyncio.to_thread(replay, entries)).summary()
        while True:
            stored = await asyncio.to_thread(self._store.matches.entries, summary.id)
            for kept, offered in zip(stored, entries, strict=False):
                if kept != offered:
                    raise MatchError(
                        Reason.REASON_DIFFERENT_LOG,
                        f"The store has a different log for match {summary.id}: they part at entry {offered.number}."
                        " The stored one is unchanged. Use another store to keep both.",
                    )
            added = entries[len(stored) :]
            try:
                if added:
                    await self._writer.commit(Change(summary.id, added, summary))
            except ConflictError:
                continue
            return api.ImportLogResponse(match=summary, added=len(added))

    async def _read(self, caller: Caller, name: str) -> tuple[str, list[Entry], MatchSecrets]:
        match_id = await whole_id(self._store, caller, name)
        entries = await asyncio.to_thread(self._store.matches.log, match_id)
        secrets = await asyncio.to_thread(self._store.matches.secrets, match_id)
        caller.seat_in(secrets)
        if reveal_of(entries) is None and _is_rewound(entries):
            await self._matches.reveal_if_due(match_id)
            entries = await asyncio.to_thread(self._store.matches.log, match_id)
        return match_id, entries, secrets

    async def _look(self, match_id: str, entries: list[Entry], organiser: str) -> list[Entry]:
        """The log up to a look by this organiser. A second look at an unchanged log shows nothing new."""
        cause = Cause(look=Look(organiser=organiser))
        if entries[-1].cause == cause:
            return entries
        try:
            number = await self._matches.record(await self._matches.get(match_id), cause)
        except MatchError:
            entries = await asyncio.to_thread(self._store.matches.log, match_id)
            if _holds_live_secrets(entries):
                raise
            return entries
        return (await asyncio.to_thread(self._store.matches.log, match_id))[:number]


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
    """An opening alone is public, and what comes before it is too, unless this is a rewind."""
    own = own_entries(entries)
    return reveal_of(entries) is None and (len(own) > 1 or bool(own[0].cause.opening.parent.rewind_of))
