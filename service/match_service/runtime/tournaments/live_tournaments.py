"""The tournaments in memory, kept in step with the store."""

import asyncio
import logging
import time
from collections import OrderedDict
from collections.abc import Callable, Coroutine, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, NoReturn, TypeVar

from match_api.v1.store_pb2 import TournamentSecrets
from match_api.v1.tournament_log_pb2 import TournamentEntry
from match_domain.engine.errors import MatchError, Reason, quoted
from match_service.auth.keyring import Keyring
from match_service.runtime.heartbeat import now
from match_service.runtime.lane import Lane
from match_service.runtime.loads import SharedLoads
from match_service.runtime.tournaments.live_tournament import LiveTournament
from match_service.runtime.writer import Writer
from match_service.store import CLOSE_SECONDS, Store, Task, TournamentChange

# How often to look for other processes' entries, while a tournament has a stream open.
_POLL_SECONDS = 0.1
# So many entries are taken in before the event loop gets a turn.
_ENTRIES_A_TURN = 128
# A view that takes longer is followed by a rest, so many times as long as it took.
_LONG_SECONDS = 0.1
_REST_TO_WORK = 3

T = TypeVar("T")
logger = logging.getLogger(__name__)


def no_such_tournament(name: str) -> MatchError:
    return MatchError(
        Reason.REASON_NOT_FOUND,
        f"There is no tournament {quoted(name)}. `matchctl tournament list` shows the tournaments and their ids.",
    )


class LiveTournaments:
    def __init__(self, store: Store, writer: Writer, keyring: Keyring, capacity: int) -> None:
        self._store = store
        self._writer = writer
        self._keyring = keyring
        self._capacity = capacity
        self._tournaments: OrderedDict[str, LiveTournament] = OrderedDict()
        self._watched: set[LiveTournament] = set()
        self._lane = Lane("tournaments")
        self._loads = SharedLoads(self._bring_in)
        self._work: set[asyncio.Task[Any]] = set()
        self._following: asyncio.Task[None] | None = None

    def __len__(self) -> int:
        return len(self._tournaments)

    async def get(self, tournament_id: str) -> LiveTournament:
        """The tournament, which may lag behind another process until it is settled."""
        live = self._tournaments.get(tournament_id)
        if live is None:
            return await self._loads.get(tournament_id)
        self._tournaments.move_to_end(tournament_id)
        return live

    def start(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        """Begin work that goes on if its caller leaves, and that a stop waits a moment for."""

        def end(task: asyncio.Task[T]) -> None:
            self._work.discard(task)
            if not task.cancelled():
                # Or asyncio would log a refusal that nobody waits for.
                task.exception()

        task = asyncio.create_task(work)
        self._work.add(task)
        task.add_done_callback(end)
        return task

    async def locked(self, live: LiveTournament, work: Callable[[], Coroutine[Any, Any, T]]) -> T:
        """Do some work under a tournament's lock. It is finished even if its caller leaves, so nobody repeats it."""

        async def with_lock() -> T:
            async with live.lock:
                live.check_not_lost()
                return await work()

        return await self.outcome_of(self.start(with_lock()))

    async def outcome_of(self, task: asyncio.Task[T]) -> T:
        """Wait for work that was started, without ending it if the caller leaves."""
        await asyncio.wait([task])
        if task.cancelled():
            raise MatchError(Reason.REASON_UNAVAILABLE, "The store has been closed.")
        return task.result()

    async def off_the_loop(self, live: LiveTournament, job: Callable[[], T]) -> T:
        """Run a job that reads the tournament. The lock must be held."""
        return await self._lane.run(live.id, job)

    async def view(self, live: LiveTournament, name: Hashable, make: Callable[[], T], *, urgent: bool = False) -> T:
        """As `LiveTournament.view`, for one that is long work.

        Unless it is `urgent`, it waits out the rest that follows such work on an earlier entry. Otherwise readers of a
        large tournament would hold its lock nearly all the time while results come in.
        """

        def rest() -> float:
            return 0 if urgent or live.rests_after == live.number else live.rests_until - time.monotonic()

        async def made() -> list[T]:
            if name not in live.views and rest() <= 0:
                began = time.monotonic()
                await self.off_the_loop(live, partial(live.view, name, make))
                if (took := time.monotonic() - began) > _LONG_SECONDS:
                    live.rests_after, live.rests_until = live.number, time.monotonic() + took * _REST_TO_WORK
            return [live.views[name]] if name in live.views else []

        while name not in live.views:
            if views := await self.locked(live, made):
                return views[0]
            await asyncio.sleep(rest())
        return live.view(name, make)

    async def read_on(self, live: LiveTournament) -> list[Task]:
        """Take in the store's later entries, and return the tasks that were left before them. The lock must be held.

        It reads from this copy's own last entry, which shows whether the store still has all of it.
        """
        live.check_not_lost()
        tasks, stored, secrets = await asyncio.to_thread(self._read, live.id, live.state.last)
        if tasks is None:
            self._give_up(live)
        await self._take_in(live, stored, secrets)
        return tasks

    async def record(self, live: LiveTournament, drafts: Sequence[TournamentEntry]) -> None:
        """Seal and commit entries of the server's own. The lock must be held."""
        entries = await self.off_the_loop(live, partial(live.signed.sealed, drafts, live.key, now()))
        await self._writer.commit(TournamentChange(live.id, entries, follows=live.state.last))
        await self._take_in(live, entries, {})

    @contextmanager
    def watching(self, live: LiveTournament, player: int) -> Iterator[asyncio.Event]:
        """An event that is set when a player's place may have changed, or for EVERYONE at each entry."""
        if not live.watched and len(self._watched) >= self._capacity:
            raise MatchError(
                Reason.REASON_OVER_LIMIT,
                f"This server is at its limit of {self._capacity:,} tournaments with open streams. Try again later.",
            )
        self._watched.add(live)
        if self._following is None or self._following.done():
            self._following = asyncio.create_task(self._follow())
        try:
            with live.watching(player) as woken:
                yield woken
        finally:
            if not live.watched:
                self._watched.discard(live)

    async def work_done(self) -> None:
        while self._work:
            await asyncio.wait(self._work)

    async def close(self) -> None:
        """Stop, after a moment for the work in hand. Whatever is left of it has its tasks in the store."""
        with suppress(TimeoutError):
            async with asyncio.timeout(CLOSE_SECONDS):
                await self.work_done()
        while tasks := [task for task in (*self._work, self._following) if task and task.cancel()]:
            await asyncio.wait(tasks)
        await self._loads.close()
        self._lane.close()

    async def _follow(self) -> None:
        """Bring other processes' entries to the streams of this one."""
        while watched := {live: live.state.last.signature for live in self._watched}:
            # The health check reports an outage.
            with suppress(MatchError):
                stored = await asyncio.to_thread(self._store.tournaments.last_entries, [live.id for live in watched])
                for live, signature in watched.items():
                    if not (stored.get(live.id, b"").endswith(signature) or live.lock.locked()):
                        self.start(self.locked(live, partial(self.read_on, live)))
            await asyncio.sleep(_POLL_SECONDS)

    def _read(
        self, tournament_id: str, last: TournamentEntry
    ) -> tuple[list[Task] | None, list[TournamentEntry], dict[int, TournamentSecrets]]:
        """The tasks, and what follows an entry. No tasks if the store lacks that entry."""
        repository = self._store.tournaments
        try:
            # First, so that the work of any task that has gone is among the entries.
            tasks = repository.tasks(tournament_id)
        except MatchError:
            # A store that has gone back to before its first tournament has no table of tasks.
            if repository.listed():
                raise
            tasks = []
        entries, secrets = repository.with_secrets(tournament_id, last.number)
        return tasks if entries and entries[0].hash == last.hash else None, entries[1:], secrets

    async def _take_in(
        self, live: LiveTournament, entries: Sequence[TournamentEntry], secrets: Mapping[int, TournamentSecrets]
    ) -> None:
        for first in range(0, len(entries), _ENTRIES_A_TURN):
            if first:
                await asyncio.sleep(0)
            try:
                live.take_in(entries[first : first + _ENTRIES_A_TURN], secrets)
            except MatchError as error:
                self._drop(live, error.message)
                raise

    def _give_up(self, live: LiveTournament) -> NoReturn:
        self._drop(
            live,
            f"The store has gone back, as after a restore or a failover, and has lost entry {live.number} of tournament"
            f" {live.id}. Players should keep their receipts, and the organiser should enter again what is missing.",
        )
        raise MatchError(Reason.REASON_DAMAGED, live.loss)

    def _drop(self, live: LiveTournament, loss: str) -> None:
        """End the streams of a copy that the store does not bear out. The next call loads what the store has."""
        live.give_up(loss)
        if self._tournaments.get(live.id) is live:
            del self._tournaments[live.id]
        logger.error("%s", loss)

    async def _bring_in(self, tournament_id: str) -> LiveTournament:
        loaded = await self._lane.run(tournament_id, partial(self._load, tournament_id))
        idle = [live.id for live in self._tournaments.values() if not live.watched]
        for other in idle[: max(0, len(self) + 1 - self._capacity)]:
            del self._tournaments[other]
        self._tournaments[tournament_id] = loaded
        return loaded

    def _load(self, tournament_id: str) -> LiveTournament:
        entries, secrets = self._store.tournaments.with_secrets(tournament_id, 0)
        if not entries:
            raise no_such_tournament(tournament_id)
        live = LiveTournament(tournament_id, entries[0], secrets.get(1, TournamentSecrets()), self._keyring)
        live.take_in(entries[1:], secrets)
        return live
