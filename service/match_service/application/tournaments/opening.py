"""New tournaments, and the list of them."""

import asyncio
import secrets
from contextlib import suppress
from functools import partial

from match_api.v1 import tournament_pb2 as api
from match_api.v1.store_pb2 import TournamentListed, TournamentSecrets
from match_api.v1.tournament_log_pb2 import TournamentEntry
from match_domain.engine.errors import MatchError, Reason, bad_request, quoted
from match_domain.log.dice import SEED_BYTES
from match_domain.tournament.plan import draft_opened
from match_domain.tournament.signed_tournament import first_entry
from match_service.application.heavy_work import HeavyWork
from match_service.application.match_ids import new_match_id
from match_service.application.tournaments.commands import Command, reused
from match_service.auth.caller import Caller
from match_service.runtime.heartbeat import now
from match_service.runtime.tournaments.live_tournament import LiveTournament
from match_service.runtime.tournaments.parts import TournamentRuntime
from match_service.store import ConflictError

PAGE = 50
_ATTEMPTS = 20


class Opening:
    def __init__(self, runtime: TournamentRuntime, heavy: HeavyWork) -> None:
        self._runtime = runtime
        self._store = runtime.store
        self._heavy = heavy
        # Kept when their tournaments leave memory, so that a list loads only those that have changed.
        self._summaries: dict[str, api.TournamentSummary] = {}

    async def create_tournament(
        self, caller: Caller, request: api.CreateTournamentRequest
    ) -> api.CreateTournamentResponse:
        command, seed = Command.of(caller, request), secrets.token_bytes(SEED_BYTES)
        first = await self._heavy.call(caller, partial(self.first_entry, caller, request.plan, seed))
        live = await self.open(command, first, TournamentSecrets(entry=1, seed=seed))
        return api.CreateTournamentResponse(tournament=live.summary())

    async def list_tournaments(
        self, caller: Caller, request: api.ListTournamentsRequest
    ) -> api.ListTournamentsResponse:
        listed = await asyncio.to_thread(self._store.tournaments.listed)
        ids = [one.tournament_id for one in reversed(listed) if caller.organiser or not one.private]
        if request.page_token and request.page_token not in ids:
            raise bad_request(f"{quoted(request.page_token)} is not a page token from this server.")
        ids = ids[ids.index(request.page_token) :] if request.page_token else ids
        summaries = await self.summaries(ids[:PAGE])
        return api.ListTournamentsResponse(tournaments=summaries, next_page_token="".join(ids[PAGE : PAGE + 1]))

    async def summaries(self, ids: list[str]) -> list[api.TournamentSummary]:
        """With every result that the matches have. One that cannot be read has only its id."""
        if not ids:
            return []
        with_tasks, _ = await asyncio.to_thread(self._store.tournaments.waiting)
        last = await asyncio.to_thread(self._store.tournaments.last_entries, ids)
        found = []
        for one in ids:
            known = self._summaries.get(one)
            try:
                if known is None or one in with_tasks or not last.get(one, b"").endswith(known.seal.signature):
                    known = self._summaries[one] = (await self._runtime.settler.settled(one)).summary()
            except MatchError as error:
                if error.code not in (Reason.REASON_DAMAGED, Reason.REASON_NEWER_FORMAT):
                    raise
                known = api.TournamentSummary(id=one)
            found.append(known)
        return found

    def first_entry(self, caller: Caller, plan: api.TournamentPlan, seed: bytes) -> TournamentEntry:
        key = self._runtime.keyring.current
        return first_entry(draft_opened(plan), new_match_id(), seed, key, caller.organiser, now())

    async def open(self, command: Command, first: TournamentEntry, kept: TournamentSecrets) -> LiveTournament:
        """Store a new tournament, unless the command has made one."""
        opened, repository = first.event.opened, self._store.tournaments
        listed = TournamentListed(tournament_id=opened.tournament_id, name=opened.name, private=opened.private)
        if command.id:
            listed.command_key, listed.request_hash = self._store.command_key(command.id), command.request_hash
        for _ in range(_ATTEMPTS):
            earlier = await asyncio.to_thread(repository.listed)
            if made := next((one for one in earlier if command.id and one.command_key == listed.command_key), None):
                if made.request_hash != listed.request_hash:
                    raise reused(command.id, f"tournament {made.tournament_id}")
                return await self._runtime.settler.settled(made.tournament_id)
            change = await asyncio.to_thread(repository.opening, earlier, listed, [first], [kept])
            with suppress(ConflictError):
                await self._runtime.writer.commit(change)
                return await self._runtime.settler.settled(opened.tournament_id)
        raise MatchError(Reason.REASON_UNAVAILABLE, "The store did not take the new tournament. Try again.")
