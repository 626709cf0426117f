"""Tells who is calling from a credential, and keeps the organisers' tokens."""

import asyncio
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from match_api.v1.store_pb2 import TokensChanged
from match_domain.engine.errors import MatchError, Reason
from match_service.auth.caller import Caller, account_of
from match_service.auth.links import Link, is_link
from match_service.auth.tickets import TICKET_PREFIX, Ticket, secret_hash
from match_service.store import ConflictError, TokenRepository

TOKEN_PREFIX = "token."
# How often to look for other processes' revocations, while a token has a call open.
_POLL_SECONDS = 0.5


class Credentials:
    def __init__(self, tokens: TokenRepository) -> None:
        self._tokens = tokens
        self._lock = asyncio.Lock()
        self._changes: list[TokensChanged] = []
        self._organisers: dict[bytes, str] = {}
        # Each open call's means of ending it, and the hash of its token.
        self._open: dict[asyncio.Timeout, bytes] = {}
        self._polling: asyncio.Task[None] | None = None

    async def identify(self, credential: str, origin: str = "") -> Caller:
        """The caller that a credential stands for. `origin` is where a remote call comes from."""
        credential = credential.strip()
        if not credential:
            return Caller(account=origin)
        account = origin and account_of(credential)
        if credential.lower().startswith(TICKET_PREFIX):
            return Caller(ticket=Ticket.parse(credential), account=account)
        if is_link(credential):
            return Caller(link=Link.parse(credential), account=account)
        await self._catch_up()
        token_hash = secret_hash(credential)
        return Caller(self._holder(token_hash), account=account, token_hash=token_hash)

    @asynccontextmanager
    async def until_revoked(self, caller: Caller) -> AsyncIterator[None]:
        """Tie a block to its caller's token.

        If the caller's token is revoked, in any process, the block is cancelled and the token refused.
        """
        if not caller.token_hash:
            yield
            return
        self._holder(caller.token_hash)
        if self._polling is None or self._polling.done():
            self._polling = asyncio.create_task(self._poll())
        ending = asyncio.timeout(None)
        try:
            async with ending:
                self._open[ending] = caller.token_hash
                yield
        except TimeoutError:
            if ending.expired():
                raise _unknown_token() from None
            raise
        finally:
            self._open.pop(ending, None)

    async def issue_token(self, organiser: str) -> str:
        token = f"{TOKEN_PREFIX}{secrets.token_hex(24)}"
        await self._save(TokensChanged(organiser=organiser, issued=secret_hash(token)))
        return token

    async def revoke_tokens(self, organiser: str) -> None:
        await self._save(TokensChanged(organiser=organiser, revoked=True))
        # The revocation is stored, and the next poll finds it if this read fails.
        with suppress(MatchError):
            await self._catch_up()

    async def token_holders(self) -> list[str]:
        """An organiser's name for each token in force."""
        await self._catch_up()
        return list(self._organisers.values())

    async def close(self) -> None:
        if self._polling is not None:
            self._polling.cancel()
            await asyncio.wait([self._polling])

    def _holder(self, token_hash: bytes) -> str:
        if token_hash not in self._organisers:
            raise _unknown_token()
        return self._organisers[token_hash]

    async def _poll(self) -> None:
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            if not self._open:
                return
            # The health check reports an outage.
            with suppress(MatchError):
                await self._catch_up()

    def _end_revoked_calls(self) -> None:
        for ending in [ending for ending, token_hash in self._open.items() if token_hash not in self._organisers]:
            del self._open[ending]
            ending.reschedule(0)

    async def _catch_up(self) -> None:
        """Read the tokens' changes.

        Done on every use, so that a token issued or revoked by another process counts at once.
        """
        async with self._lock:
            known, self._changes = self._changes, await asyncio.to_thread(self._tokens.changes, self._changes)
            changed = self._changes != known
            if self._changes[: len(known)] != known:
                # The store has gone back.
                known, self._organisers = [], {}
            for change in self._changes[len(known) :]:
                if change.revoked:
                    self._organisers = {key: name for key, name in self._organisers.items() if name != change.organiser}
                else:
                    self._organisers[change.issued] = change.organiser
            if changed:
                self._end_revoked_calls()

    async def _save(self, change: TokensChanged) -> None:
        while True:
            await self._catch_up()
            with suppress(ConflictError):
                return await asyncio.to_thread(self._tokens.save, self._changes, change)


def _unknown_token() -> MatchError:
    return MatchError(
        Reason.REASON_BAD_CREDENTIAL,
        "This token is unknown or revoked. `matchctl token`, run where the store is, issues a new one.",
    )
