"""A server's regular look at tournaments: it takes up tasks that were left, calls time, and gives outages back."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from match_api.v1.service_pb2 import Status
from match_api.v1.tournament_log_pb2 import (
    TimeCalled,
    TimeExtended,
    TimeLost,
    TimeRanOut,
    TournamentEntry,
    TournamentEvent,
)
from match_domain.engine.errors import MatchError, Reason
from match_domain.tournament.matches import absent_from
from match_domain.tournament.table import Table
from match_service.runtime.heartbeat import SHORTEST_OUTAGE, now
from match_service.runtime.tournaments.live_tournament import LiveTournament
from match_service.runtime.tournaments.live_tournaments import LiveTournaments
from match_service.runtime.tournaments.settler import Settler
from match_service.runtime.tournaments.table_times import Summaries, TableTimes
from match_service.store import ConflictError, Store, Waiting

_NEVER = 2**62

_Drafts = Callable[[LiveTournament], Awaitable[list[TournamentEntry]]]

logger = logging.getLogger(__name__)


class RoundClocks:
    def __init__(self, store: Store, tournaments: LiveTournaments, settler: Settler, times: TableTimes) -> None:
        self._store = store
        self._tournaments = tournaments
        self._settler = settler
        self._times = times
        self._keeping: set[str] = set()

    async def keep(self, waiting: Waiting, outage_since: int | None, until: int) -> None:
        """Give back the time of an outage. Then begin on any tasks, and on what was due before `until`.

        Only the first is waited for, as long work would hold up the heartbeat.
        """
        if outage_since is not None:
            # A round's clock is noted when its pairing's task is done, and a crash before that is an outage too.
            ids = {*waiting.with_tasks, *waiting.clocks}
            await asyncio.gather(*(self._write(one, partial(self._outage, outage_since, until)) for one in ids))
        for tournament_id in waiting.with_tasks:
            if not self._settler.is_failing(tournament_id):
                self._settler.settle_soon(tournament_id)
        for tournament_id, due in waiting.clocks.items():
            if due <= until and not (tournament_id in self._keeping or self._settler.is_failing(tournament_id)):
                self._keeping.add(tournament_id)
                self._tournaments.start(self._keep(tournament_id, until))

    async def _keep(self, tournament_id: str, until: int) -> None:
        try:
            with suppress(MatchError):
                await self._write(tournament_id, partial(self._due, until))
        except Exception:
            logger.exception("The clock of tournament %s failed", tournament_id)
        finally:
            self._keeping.discard(tournament_id)

    async def _write(self, tournament_id: str, drafts: _Drafts) -> None:
        async def write(live: LiveTournament) -> None:
            while due := await drafts(live):
                with suppress(ConflictError):
                    await self._tournaments.record(live, due)

        try:
            live = await self._tournaments.get(tournament_id)
            await self._tournaments.locked(live, partial(write, live))
        except MatchError as error:
            if error.code == Reason.REASON_UNAVAILABLE:
                raise
            self._settler.note_failure(tournament_id, error)

    async def _outage(self, since: int, until: int, live: LiveTournament) -> list[TournamentEntry]:
        await self._tournaments.read_on(live)
        paired = live.state.latest
        if paired is None or paired.next_due() is None:
            return []
        since, time = max(since, paired.running_since), now()
        if min(until, time) - since <= SHORTEST_OUTAGE:
            return []
        extended = TimeExtended(round=paired.number, seconds=-((since - time) // 1000), lost=TimeLost.TIME_LOST_OUTAGE)
        return [TournamentEntry(event=TournamentEvent(time_extended=extended))]

    async def _due(self, until: int, live: LiveTournament) -> list[TournamentEntry]:
        await self._settler.settle_locked(live)
        paired = live.state.latest
        if paired is None or (paired.next_due() or _NEVER) > until:
            return []
        if not paired.time_called:
            return [TournamentEntry(event=TournamentEvent(time_called=TimeCalled(round=paired.number)))]
        tables = [table for table in paired.tables if (paired.runs_out(table) or _NEVER) <= until]
        ids = [game.match_id for table in tables for game in table.games]
        summaries = await asyncio.to_thread(self._store.matches.with_rewinds, ids)
        drafts = []
        for table in tables:
            try:
                drafts.append(await self._running_out(live, table, summaries))
            except MatchError as error:
                # A match that cannot be used is for a judge, and the other tables end on time.
                if error.code != Reason.REASON_DAMAGED:
                    raise
        return [draft for draft in drafts if draft is not None]

    async def _running_out(self, live: LiveTournament, table: Table, summaries: Summaries) -> TournamentEntry | None:
        game = table.open_game
        if game is None or game.match_id not in summaries:
            return None
        summary = summaries[game.match_id][-1]
        if summary.status not in (Status.STATUS_WAITING, Status.STATUS_LIVE):
            return None
        if pause := await self._times.pause_owed(live, table, summaries):
            return pause
        absent = absent_from(table, game, (await self._times.match(summary)).signed_match.match)
        return TournamentEntry(
            event=TournamentEvent(time_ran_out=TimeRanOut(round=table.round, table=table.number, absent=absent))
        )
