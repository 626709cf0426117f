"""Tells who is calling from a credential, and keeps the organisers' tokens."""

import asyncio
import secrets
from contextlib import suppress

from match_api.v1.store_pb2 import TokensChanged
from match_domain.engine.errors import MatchError, Reason
from match_service.auth.caller import Caller, account_of
from match_service.auth.tickets import TICKET_PREFIX, Ticket, secret_hash
from match_service.store import ConflictError, TokenRepository


class Credentials:
    def __init__(self, tokens: TokenRepository) -> None:
        self._tokens = tokens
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

    async def issue_token(self, organiser: str) -> str:
        token = f"token.{secrets.token_hex(24)}"
        await self._save(TokensChanged(organiser=organiser, issued=secret_hash(token)))
        return token

    async def revoke_tokens(self, organiser: str) -> None:
        await self._save(TokensChanged(organiser=organiser, revoked=True))

    async def token_holders(self) -> list[str]:
        """An organiser's name for each token in force."""
        await self._catch_up()
        return list(self._organisers.values())

    async def _catch_up(self) -> None:
        """Done on every use, so that a token issued or revoked by another process counts at once."""
        async with self._lock:
            for change in await asyncio.to_thread(self._tokens.changes, self._version):
                self._version += 1
                if change.revoked:
                    self._organisers = {key: name for key, name in self._organisers.items() if name != change.organiser}
                else:
                    self._organisers[change.issued] = change.organiser

    async def _save(self, change: TokensChanged) -> None:
        while True:
            await self._catch_up()
            with suppress(ConflictError):
                return await asyncio.to_thread(self._tokens.save, self._version + 1, change)
