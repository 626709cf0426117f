"""The matches in memory, kept in step with the store."""

import asyncio
import logging
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial
from typing import NoReturn

from match_api.v1.log_pb2 import Cause, Entry, Outage
from match_api.v1.receipts_pb2 import SignedRefusal
from match_api.v1.store_pb2 import TournamentGame
from match_domain.engine.errors import MatchError, Reason
from match_domain.log.admission import admit_cause
from match_domain.log.receipts import SIGNED_REASONS, cause_digest, refusal_to_sign
from match_domain.match.checks import check_cause, due_timeout
from match_domain.match.clocks import timestamp
from match_domain.match.state import SPECTATOR
from match_service.auth.caller import NOBODY, Caller
from match_service.auth.keyring import Keyring
from match_service.runtime.follower import Follower
from match_service.runtime.heartbeat import SHORTEST_OUTAGE, Heartbeat, now
from match_service.runtime.lane import Lane
from match_service.runtime.live_match import LiveMatch
from match_service.runtime.loads import SharedLoads
from match_service.runtime.writer import AnyChange, Writer
from match_service.store import Change, ConflictError, Store

_WRITE_ATTEMPTS = 10

logger = logging.getLogger(__name__)


# Gives what must be saved in one transaction with a cause. It is called under the match's lock.
SavedWith = Callable[[LiveMatch], Awaitable[Sequence[AnyChange]]]


class LiveMatches:
    def __init__(self, store: Store, writer: Writer, keyring: Keyring, heartbeat: Heartbeat, capacity: int) -> None:
        self._store = store
        self._writer = writer
        self._keyring = keyring
        self._heartbeat = heartbeat
        self._capacity = capacity
        self._matches: OrderedDict[str, LiveMatch] = OrderedDict()
        self._follower = Follower(store, self.catch_up)
        # For going through a log that play is waiting for, which must not queue behind audits.
        self.replays = Lane("replays")
        self._loads = SharedLoads(self._bring_in)
        # Told a tournament's id when one of its matches has left it a task.
        self.on_task: Callable[[str], None] = lambda tournament_id: None

    def __len__(self) -> int:
        return len(self._matches)

    async def get(self, match_id: str, *, even_if_full: bool = False) -> LiveMatch:
        """The match, which may lag behind another process. Writing notices that; for reading, `latest`."""
        live = self._matches.get(match_id)
        if live is None:
            if not even_if_full and len(self) >= self._capacity and self._idle() is None:
                raise self._full()
            loaded = await self._loads.get(match_id)
            if not self._keep(loaded):
                if even_if_full:
                    return loaded
                raise self._full()
            live = self._matches[match_id]
        self._matches.move_to_end(match_id)
        return live

    async def latest(self, match_id: str) -> LiveMatch:
        """The match as the store has it, even if that is less than it had."""
        live = await self.get(match_id)
        try:
            await self.catch_up(live)
        except MatchError:
            if not live.loss:
                raise
            return await self.get(match_id)
        return live

    async def catch_up(self, live: LiveMatch, to: int | None = None) -> None:
        """Read what the store has beyond this copy, unless the copy has reached entry `to` by now."""
        async with live.lock:
            if to is None or live.number < to:
                await self._read_on(live)

    async def record(
        self, live: LiveMatch, cause: Cause, caller: Caller = NOBODY, saved_with: SavedWith | None = None
    ) -> int:
        """Play a cause and commit it. Returns its entry's number, the first one if this is a retry."""
        arrived = now()
        async with live.lock:
            try:
                number = await self._persist(live, lambda: self._record(live, cause, caller, saved_with, arrived))
            except MatchError as refusal:
                if cause.HasField("action") and refusal.code in SIGNED_REASONS:
                    refusal.signed = _signed_refusal(live, cause, refusal, arrived)
                raise
        if live.over:
            await self._open_superseded(live)
        return number

    async def keep_time(self, live: LiveMatch, outage_since: int | None, until: int) -> None:
        """Give back the time of an outage, then record the timeout of each seat whose deadline was before `until`."""

        async def keep() -> int:
            await self._refund_outage(live, outage_since)
            match = live.signed_match.match
            for seat in sorted(match.clocks.deadlines, key=match.clocks.deadlines.__getitem__):
                if timeout := due_timeout(match, seat, until):
                    await self._write(live, Cause(seat=seat, timeout=timeout), now())
            return live.number

        async with live.lock:
            await self._read_on(live)
            await self._persist(live, keep)
        await self._open_superseded(live)

    async def reveal_if_due(self, match_id: str) -> None:
        """A superseded log opens when the match that continues it has opened."""
        live = await self.latest(match_id)
        match = live.as_known_to(SPECTATOR)
        if match.released or not match.era.superseded_by:
            return
        await self.reveal_if_due(match.era.superseded_by)
        if (await self.get(match.era.superseded_by)).as_known_to(SPECTATOR).released:

            async def reveal() -> int:
                return (
                    0
                    if live.signed_match.match.released
                    else await self._write(live, live.signed_match.reveal(), now())
                )

            async with live.lock:
                await self._persist(live, reveal)

    async def last_rewind(self, match_id: str) -> LiveMatch:
        """The match that counts in this one's place, after any number of rewinds."""
        while match_id:
            live = await self.latest(match_id)
            match_id = live.as_known_to(SPECTATOR).era.superseded_by
        return live

    def watching(self, live: LiveMatch) -> AbstractContextManager[asyncio.Event]:
        """An event that is set whenever the match grows. A watched match stays in memory."""
        return self._follower.watching(live)

    def connected(self, match_id: str) -> set[int]:
        """The seats that have a stream open to this process. Another replica may have the others'."""
        live = self._matches.get(match_id)
        return live.connected if live else set()

    async def close(self) -> None:
        await self._follower.close()
        await self._loads.close()
        self.replays.close()

    async def _persist(self, live: LiveMatch, attempt: Callable[[], Awaitable[int]]) -> int:
        """Try again for as long as the store turns out to have entries that this copy lacked."""
        for _ in range(_WRITE_ATTEMPTS):
            live.check_not_lost()
            try:
                return await attempt()
            except ConflictError:
                if not await self._read_on(live):
                    live.secrets = await asyncio.to_thread(self._store.matches.secrets, live.id)
            except MatchError as refusal:
                if refusal.code == Reason.REASON_UNAVAILABLE or not await self._read_on(live):
                    raise
        raise MatchError(Reason.REASON_UNAVAILABLE, "Other writers keep changing this match. Try again.")

    async def _record(
        self, live: LiveMatch, cause: Cause, caller: Caller, saved_with: SavedWith | None, arrived: int
    ) -> int:
        # Here and not before the lock, as the seat may have been given a new ticket meanwhile.
        caller.seat_in(live.secrets)
        if number := live.recall(cause):
            # The first answer stands only if the store still has its entry.
            await self._read_on(live)
            return number
        admit_cause(cause, live.size, over=live.over)
        if live.signed_match.match.clocks.deadlines:
            await self._refund_outage(live, await self._heartbeat.outage_since())
        try:
            return await self._write(live, cause, arrived, saved_with)
        except MatchError as refusal:
            if refusal.code == Reason.REASON_ILLEGAL_ACTION:
                # Worded from the seat's own knowledge, so that it cannot hold a secret.
                check_cause(live.as_known_to(cause.seat), cause, timestamp(arrived))
            raise

    async def _refund_outage(self, live: LiveMatch, since: int | None) -> None:
        time, clocks = now(), live.signed_match.match.clocks
        if since is not None and max(clocks.lost_since(since, time).values(), default=0) > SHORTEST_OUTAGE:
            since = max(since, min(clocks.running_since.values()))
            await self._write(live, Cause(outage=Outage(since=timestamp(since))), time)

    async def _write(self, live: LiveMatch, cause: Cause, time: int, saved_with: SavedWith | None = None) -> int:
        signed_match = live.signed_match
        match, number = signed_match.match, signed_match.match.number
        try:
            also = [_tied_to(live, change) for change in await saved_with(live)] if saved_with else ()
            is_move = cause.HasField("action")
            written = signed_match.record(cause, time, live.listed_for(cause.seat) if is_move else None)
            over = match.over
            plain_move = is_move and not over and not match.clocks.limit
            entries, summary = [sealed.entry for sealed in written], None if plain_move else match.summary()
            # A tournament follows its matches' results, rewinds and pauses.
            game = _game_of(live) if over or cause.HasField("ruling") else None
            await self._writer.commit(Change(live.id, entries, summary, follows=live.entry(number), game=game), *also)
        except BaseException:
            if match.number != number:
                live.drop_signed_match()
            raise
        for change in also:
            if isinstance(change, Change) and change.match_id == live.id and change.secrets is not None:
                live.secrets = change.secrets
        live.publish(written, mover=cause.seat if is_move and self._writer.busy else 0)
        if game is not None:
            self.on_task(game.tournament_id)
        return number + 1

    async def _read_on(self, live: LiveMatch) -> bool:
        """Take in the store's later entries.

        From this copy's own last entry, which shows whether the store still has all of it.
        """
        live.check_not_lost()
        stored = await asyncio.to_thread(self._store.matches.entries, live.id, live.number - 1)
        if not stored or stored.pop(0).hash != live.hash_of(live.number):
            await self._give_up(live)
        if any(entry.cause.ruling.HasField("reseat") for entry in stored):
            live.secrets = await asyncio.to_thread(self._store.matches.secrets, live.id)
        if stored:
            live.take_in(stored)
        return bool(stored)

    async def _give_up(self, live: LiveMatch) -> NoReturn:
        """End the streams of a copy that the store does not bear out. The next call loads what the store has."""
        stored = await asyncio.to_thread(self._store.matches.entries, live.id)
        live.give_up(_describe_loss(live, stored))
        if self._matches.get(live.id) is live:
            del self._matches[live.id]
        logger.error("%s", live.loss)
        raise MatchError(Reason.REASON_DAMAGED, live.loss)

    async def _open_superseded(self, live: LiveMatch) -> None:
        match = live.signed_match.match
        while match.released and (earlier := match.era.opening.parent.rewind_of):
            try:
                await self.reveal_if_due(earlier)
                match = (await self.get(earlier)).as_known_to(SPECTATOR)
            except MatchError as error:
                # The caller's own entry is safe, and the next read of the earlier log tries again.
                logger.warning("Cannot yet release match %s: %s", earlier, error)
                return

    async def _bring_in(self, match_id: str) -> LiveMatch:
        loaded = await self.replays.run(match_id, partial(self._load, match_id))
        self._keep(loaded)
        return loaded

    def _load(self, match_id: str) -> LiveMatch:
        stored = self._store.matches.log(match_id)
        live = LiveMatch(match_id, stored[0], self._store.matches.secrets(match_id), self._keyring.signer)
        live.take_in(stored)
        return live

    def _keep(self, loaded: LiveMatch) -> bool:
        """Hold a match in memory. False if there is no room."""
        if loaded.id not in self._matches and len(self) >= self._capacity:
            if (idle := self._idle()) is None:
                return False
            del self._matches[idle]
        self._matches.setdefault(loaded.id, loaded)
        return True

    def _idle(self) -> str | None:
        return next((match_id for match_id, live in self._matches.items() if not live.watchers), None)

    def _full(self) -> MatchError:
        return MatchError(
            Reason.REASON_OVER_LIMIT,
            f"This server is at its limit of {self._capacity:,} matches with open streams. Try again later.",
        )


def _tied_to(live: LiveMatch, change: AnyChange) -> AnyChange:
    """A match that was imported or simulated has no secrets to replace."""
    if isinstance(change, Change) and change.match_id == live.id and live.secrets.seeds:
        return replace(change, replaces=live.secrets)
    return change


def _game_of(live: LiveMatch) -> TournamentGame | None:
    return live.secrets.tournament if live.secrets.HasField("tournament") else None


def _describe_loss(live: LiveMatch, stored: Sequence[Entry]) -> str:
    shared = sum(entry.hash == live.hash_of(number) for number, entry in enumerate(stored[: live.number], 1))
    gone_back = "The store has gone back, as after a restore or a failover, and"
    if not shared:
        return f"{gone_back} has lost match {live.id}. The organiser must make it again, and hand out new tickets."
    return (
        f"{gone_back} has lost what followed entry {shared} of match {live.id}, which had reached entry {live.number}."
        f" Players should keep their receipts, and the organiser should rewind the match to entry {shared}."
    )


def _signed_refusal(live: LiveMatch, cause: Cause, refusal: MatchError, arrived: int) -> SignedRefusal:
    signed = SignedRefusal(
        match_id=live.id,
        arrived=timestamp(arrived),
        cause_digest=cause_digest(cause),
        entry=live.number,
        entry_hash=live.hash_of(live.number),
        reason=refusal.reason,
    )
    signed.signature = live.signer(live.signed_match.chain.server_key).sign(refusal_to_sign(signed))
    return signed
