"""Does a tournament's tasks: makes its matches, gives them their rulings, and records their results."""

import asyncio
import logging
import time
from collections.abc import Sequence
from functools import partial

from match_api.v1.log_pb2 import Entry
from match_api.v1.service_pb2 import MatchSummary
from match_api.v1.tournament_log_pb2 import TournamentEntry
from match_domain.engine.errors import MatchError, Reason
from match_domain.tournament.matches import result_to_record
from match_domain.tournament.series import Game
from match_domain.tournament.table import Table
from match_service.runtime.tournaments.live_tournament import LiveTournament
from match_service.runtime.tournaments.live_tournaments import LiveTournaments
from match_service.runtime.tournaments.table_matches import TableMatches
from match_service.runtime.tournaments.table_times import Summaries, TableTimes
from match_service.store import ConflictError, Store, Task

# Each conflict is another process's success, so a run of them is work getting done.
_MOST_CONFLICTS = 100
_TABLES_AT_ONCE = 256
# After a failure that waiting will hardly mend, such as a damaged match or a missing key.
_RETRY_SECONDS = 2

logger = logging.getLogger(__name__)


def too_busy() -> MatchError:
    return MatchError(Reason.REASON_UNAVAILABLE, "Other writers keep changing this tournament. Try again.")


class Settler:
    def __init__(
        self, store: Store, tournaments: LiveTournaments, table_matches: TableMatches, times: TableTimes
    ) -> None:
        self._store = store
        self._tournaments = tournaments
        self._table_matches = table_matches
        self._times = times
        # The tournaments that are being settled in the background, and whether each is to be settled once more.
        self._wanted: dict[str, bool] = {}
        # What last went wrong with each tournament whose tasks cannot be done, and when.
        self._failing: dict[str, tuple[str, float]] = {}

    async def settled(self, tournament_id: str) -> LiveTournament:
        """The tournament, with all that the store has for it, even if that is less than it had."""
        live = await self._tournaments.get(tournament_id)
        try:
            await self.settle(live)
        except MatchError:
            if not live.loss:
                raise
            live = await self._tournaments.get(tournament_id)
            await self.settle(live)
        return live

    async def settle(self, live: LiveTournament) -> None:
        """Do all that is due by now. Callers who wait together share the work.

        A process that may not write, for want of the key or of a writable store, gets the log as it stands.
        """
        begun = live.settlings

        async def unless_done() -> None:
            if live.last_settled <= begun:
                await self.settle_locked(live)

        try:
            await self._tournaments.locked(live, unless_done)
        except MatchError as error:
            if error.code != Reason.REASON_NOT_ALLOWED:
                raise
            self.note_failure(live.id, error)

    def settle_soon(self, tournament_id: str) -> None:
        running = tournament_id in self._wanted
        self._wanted[tournament_id] = True
        if not running:
            self._tournaments.start(self._settle_while_wanted(tournament_id))

    def is_failing(self, tournament_id: str) -> bool:
        """Whether it is too soon to try again unasked."""
        return tournament_id in self._failing and time.monotonic() - self._failing[tournament_id][1] < _RETRY_SECONDS

    def note_failure(self, tournament_id: str, error: MatchError) -> None:
        # The health check reports an outage.
        if error.code != Reason.REASON_UNAVAILABLE:
            if self._failing.get(tournament_id, ("", 0))[0] != error.message:
                logger.error("Cannot bring tournament %s up to date: %s", tournament_id, error)
            self._failing[tournament_id] = error.message, time.monotonic()

    async def settle_locked(self, live: LiveTournament) -> None:
        """Do the tasks that there are, and those of the entries that they lead to. The lock must be held."""
        live.settlings += 1
        tasks = await self._tournaments.read_on(live)
        # Matches that end from here on are left for the next time, or in a large hall this might never return.
        first, failed, conflicts = set(tasks), set[Task](), 0
        while tasks:
            try:
                failed |= await self._do(live, tasks)
            except ConflictError:
                if (conflicts := conflicts + 1) == _MOST_CONFLICTS:
                    raise too_busy() from None
            left = await self._tournaments.read_on(live)
            tasks = [task for task in left if (task in first or not task.match_id) and task not in failed]
        live.last_settled = live.settlings

    async def _settle_while_wanted(self, tournament_id: str) -> None:
        try:
            while self._wanted[tournament_id]:
                self._wanted[tournament_id] = False
                await self.settled(tournament_id)
        except MatchError as error:
            self.note_failure(tournament_id, error)
        except Exception:
            logger.exception("Settling tournament %s failed", tournament_id)
            self._failing[tournament_id] = "", time.monotonic()
        finally:
            del self._wanted[tournament_id]

    async def _do(self, live: LiveTournament, tasks: Sequence[Task]) -> set[Task]:
        """Returns the tasks that stay, as one of their matches cannot be used."""
        self._store.check_writable()
        tables_for = {task: live.tables_for(task) for task in tasks}
        tables = list(dict.fromkeys(table for some in tables_for.values() for table in some if table.games))
        failed: set[Table] = set()
        for first in range(0, len(tables), _TABLES_AT_ONCE):
            await self._settle_tables(live, tables[first : first + _TABLES_AT_ONCE], failed)
        done = [task for task in tasks if failed.isdisjoint(tables_for[task])]
        due = live.state.latest.next_due() if live.state.latest else None
        await asyncio.to_thread(self._store.tournaments.finish, live.id, done, live.number, due)
        return set(tasks).difference(done)

    async def _settle_tables(self, live: LiveTournament, tables: Sequence[Table], failed: set[Table]) -> None:
        games = [(table, game) for table in tables for game in table.games]
        read = partial(self._store.matches.with_rewinds, [game.match_id for _, game in games])
        summaries = await asyncio.to_thread(read)
        if missing := [(table, game) for table, game in games if game.match_id not in summaries]:
            await self._table_matches.make(live, missing)
            summaries = await asyncio.to_thread(read)
        # An overriding ruling's entry, by the id of its game's own match.
        overriding: dict[str, Entry | None] = {}

        async def rule(table: Table, game: Game, counting: MatchSummary) -> None:
            try:
                overriding[game.match_id] = await self._table_matches.rule(live, game, counting.id)
                if live.state.closed and counting.held:
                    await self._table_matches.release(live, counting.id)
            except MatchError as error:
                self._fail(live, table, error, failed)

        counting = [(table, game, summaries[game.match_id][-1]) for table, game in games]
        if owing := [one for one in counting if one[1].owed or (live.state.closed and one[2].held)]:
            # Together, so that they share their commits. All must have ended before the lock is let go.
            for outcome in await asyncio.gather(*(rule(*one) for one in owing), return_exceptions=True):
                if outcome is not None:
                    raise outcome
            summaries = await asyncio.to_thread(read)
        drafts = []
        for table in [table for table in tables if table not in failed]:
            try:
                drafts.append(await self._next_entry(live, table, summaries, overriding))
            except MatchError as error:
                self._fail(live, table, error, failed)
        if due := [draft for draft in drafts if draft is not None]:
            await self._tournaments.record(live, due)

    async def _next_entry(
        self, live: LiveTournament, table: Table, summaries: Summaries, overriding: dict[str, Entry | None]
    ) -> TournamentEntry | None:
        """One at most, since each is checked against the tournament as it stands. Its own task brings the next."""
        for game in table.games:
            if event := result_to_record(table, game, summaries[game.match_id][-1], overriding.get(game.match_id)):
                return TournamentEntry(event=event)
        return await self._times.pause_owed(live, table, summaries)

    def _fail(self, live: LiveTournament, table: Table, error: MatchError, failed: set[Table]) -> None:
        """One match that cannot be used must not hold up the other tables."""
        if error.code == Reason.REASON_UNAVAILABLE:
            raise error
        if not failed:
            self.note_failure(live.id, error)
        failed.add(table)
