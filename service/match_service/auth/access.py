"""Who is calling, and which match they may mean."""

import asyncio
import re
import secrets
from contextlib import suppress

from match_api.v1 import service_pb2 as api
from match_api.v1.store_pb2 import TokensChanged
from match_domain.engine.errors import MatchError, Reason, did_you_mean, quoted
from match_domain.engine.text import check_name, tidy
from match_domain.match.opening import MATCH_ID
from match_service.auth.caller import Caller, account_of
from match_service.auth.tickets import TICKET_PREFIX, Ticket, secret_hash
from match_service.store import ConflictError, Store, no_such_match

_CANDIDATES_SHOWN = 5


class Access:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._lock = asyncio.Lock()
        self._version = 0
        self._organisers: dict[bytes, str] = {}

    async def identify(self, credential: str, origin: str = "") -> Caller:
        """`origin` is where a remote call comes from."""
        credential = credential.strip()
        if not credential:
            return Caller(account=origin)
        account = origin and account_of(credential)
        if credential.lower().startswith(TICKET_PREFIX):
            return Caller(ticket=Ticket.parse(credential), account=account)
        await self._catch_up()
        organiser = self._organisers.get(secret_hash(credential))
        if organiser is None:
            raise MatchError(
                Reason.REASON_BAD_CREDENTIAL,
                "This token is unknown or revoked. `matchctl token`, run where the store is, issues a new one.",
            )
        return Caller(organiser, account=account)

    async def match_id(self, caller: Caller, name: str) -> str:
        """The whole id. Only organisers may give a prefix, or anyone could find every match by trying."""
        name = name.strip().lower()
        if caller.ticket is not None:
            if not caller.ticket.match_id.startswith(name):
                raise MatchError(Reason.REASON_NOT_ALLOWED, "This ticket is for another match.")
            return caller.ticket.match_id
        if MATCH_ID.fullmatch(name):
            return name
        if not caller.organiser:
            raise MatchError(Reason.REASON_NOT_FOUND, "Without a token, give all 16 digits of the match's id.")
        if not re.fullmatch(r"[0-9a-f]{1,16}", name):
            raise no_such_match(name)
        found = await asyncio.to_thread(self._store.ids_starting, name, _CANDIDATES_SHOWN + 1)
        if not found:
            raise no_such_match(name)
        if len(found) > 1:
            shown = ", ".join(found[:_CANDIDATES_SHOWN]) + ", ..." * (len(found) > _CANDIDATES_SHOWN)
            raise MatchError(Reason.REASON_BAD_REQUEST, f"Several ids start with {name}: {shown}. Give more digits.")
        return found[0]

    async def issue_token(self, caller: Caller, request: api.IssueTokenRequest) -> api.IssueTokenResponse:
        organiser = tidy(request.organiser)
        check_name("An organiser's name", organiser)
        token = f"token.{secrets.token_hex(24)}"
        await self._save(TokensChanged(organiser=organiser, issued=secret_hash(token)))
        return api.IssueTokenResponse(token=token)

    async def revoke_tokens(self, caller: Caller, request: api.RevokeTokensRequest) -> api.RevokeTokensResponse:
        await self._catch_up()
        organiser, holders = tidy(request.organiser), list(self._organisers.values())
        if organiser not in holders:
            hint = did_you_mean(organiser, holders) or " `matchctl token --list` shows who does."
            raise MatchError(Reason.REASON_NOT_FOUND, f"No organiser called {quoted(organiser)} holds a token.{hint}")
        await self._save(TokensChanged(organiser=organiser, revoked=True))
        return api.RevokeTokensResponse(revoked=holders.count(organiser))

    async def list_organisers(self, caller: Caller, request: api.ListOrganisersRequest) -> api.ListOrganisersResponse:
        await self._catch_up()
        return api.ListOrganisersResponse(organisers=sorted(set(self._organisers.values())))

    async def _catch_up(self) -> None:
        """Done on every use, so that a token issued or revoked by another process counts at once."""
        async with self._lock:
            for change in await asyncio.to_thread(self._store.token_changes, self._version):
                self._version += 1
                if change.revoked:
                    self._organisers = {key: name for key, name in self._organisers.items() if name != change.organiser}
                else:
                    self._organisers[change.issued] = change.organiser

    async def _save(self, change: TokensChanged) -> None:
        while True:
            await self._catch_up()
            with suppress(ConflictError):
                return await asyncio.to_thread(self._store.save_token_change, self._version + 1, change)
