"""The views of a tournament that its pages share. However many look on, each part is made at most once a second."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Hashable
from functools import partial
from typing import Any, TypeVar

from match_api.pages.v1.hall_pb2 import Wanted
from match_api.v1 import tournament_pb2 as api
from match_domain.engine.errors import MatchError, Reason
from match_domain.match.clocks import timestamp
from match_domain.tournament import views
from match_service.application.tournaments.use_cases import Tournaments
from match_service.auth.caller import Caller
from match_service.pages import hall
from match_service.pages.changes import changes, json_text
from match_service.pages.frames import Json
from match_service.pages.proto_json import message_json
from match_service.runtime.heartbeat import now
from match_service.runtime.pace import Pace
from match_service.runtime.tournaments.live_tournament import LiveTournament

SECONDS_BETWEEN = 1.0
# Who is connected changes with no entry, so an organiser's view is made again this often.
ORGANISERS_SECONDS = 2.0
# A snapshot lasts this many times as long as its slowest part took, so that play keeps most of a busy server.
_REST = 3
_LONGEST_SECONDS = 5.0
_MOST_SHARED = 4096
# A result changes every page, and sending them all at once would crowd out the moves.
_SECONDS_BETWEEN_PAGES = 0.004

T = TypeVar("T")


class Snapshot:
    """A tournament at about one entry. Each part is made when a page first wants it."""

    def __init__(self, tournaments: Tournaments, live: LiveTournament) -> None:
        self.entry, self.taken, self.time = live.number, time.monotonic(), timestamp(now())
        self._tournaments = tournaments
        self._live = live
        self._heading = hall.heading(live.state, live.summary())
        self._calls = hall.rows(views.call_views(live.state))
        self._parts: dict[Hashable, asyncio.Task[Any]] = {}
        self._texts: dict[Hashable, str] = {}
        self._lasts = SECONDS_BETWEEN

    @property
    def seconds_left(self) -> float:
        return self.taken + self._lasts - time.monotonic()

    async def view(self, caller: Caller, wanted: Wanted) -> Json:
        roster, needs_lines = range(1, len(self._live.state.roster) + 1), wanted.HasField("standings")
        lines = await self._part("lines", self._lines) if needs_lines or wanted.standing else None
        paired = ("round", wanted.round, bool(caller.organiser)), partial(self._round, caller, wanted.round)
        record = ("record", wanted.record), partial(self._record, wanted.record)
        return self._heading | {
            "calls": self._calls if caller.organiser else [],
            "round": await self._part(*paired)
            if wanted.tables and wanted.round <= len(self._heading["titles"])
            else None,
            "players": await self._part("players", partial(self._made, _players)) if wanted.players else None,
            "standings": lines.page(wanted.standings) if lines and needs_lines else None,
            "bracket": await self._part("bracket", partial(self._made, _bracket)) if wanted.bracket else None,
            "record": await self._part(*record) if wanted.record in roster else None,
            "standing": lines.of(wanted.standing) if lines else None,
        }

    def changes_text(self, name: Hashable, old: Json | None, new: Json) -> str:
        """How a view of this snapshot differs from an earlier one. All who give the same name share the answer."""
        if name not in self._texts:
            if len(self._texts) >= _MOST_SHARED:
                self._texts.clear()
            self._texts[name] = json_text(changes(old, new)) if new != old else ""
        return self._texts[name]

    async def _part(self, name: Hashable, make: Callable[[], Awaitable[T]]) -> T:
        async def timed() -> T:
            began = time.monotonic()
            try:
                return await make()
            except MatchError:
                del self._parts[name]
                raise
            finally:
                self._lasts = max(self._lasts, min(_LONGEST_SECONDS, _REST * (time.monotonic() - began)))

        runtime = self._tournaments.runtime.tournaments
        if name not in self._parts:
            self._parts[name] = runtime.start(timed())
        task: asyncio.Task[T] = self._parts[name]
        return task.result() if task.done() and not task.cancelled() else await runtime.outcome_of(task)

    async def _made(self, make: Callable[[LiveTournament], T]) -> T:
        runtime, live = self._tournaments.runtime.tournaments, self._live
        return await runtime.locked(live, partial(runtime.off_the_loop, live, partial(make, live)))

    async def _lines(self) -> hall.StandingLines:
        return await asyncio.to_thread(hall.StandingLines, await self._tournaments.reading.standings(self._live))

    async def _record(self, player: int) -> Json:
        return message_json(await self._tournaments.reading.rank(self._live, player))

    async def _round(self, caller: Caller, number: int) -> Json | None:
        if not caller.organiser:
            view = await self._made(partial(_round, number=number))
        else:
            try:
                view = (await self._tournaments.reading.overview(self._live, caller, number)).round
            except MatchError as error:
                # It has been unpaired since.
                if error.code != Reason.REASON_NOT_FOUND:
                    raise
                return None
        return await asyncio.to_thread(hall.round_json, view)


class SharedViews:
    def __init__(self, tournaments: Tournaments, live: LiveTournament) -> None:
        self._tournaments = tournaments
        self._live = live
        self._snapshot = Snapshot(tournaments, live)
        self.pace = Pace(_SECONDS_BETWEEN_PAGES, patience=SECONDS_BETWEEN)

    def snapshot(self, caller: Caller) -> Snapshot:
        last = self._snapshot
        aged = caller.organiser and time.monotonic() - last.taken >= ORGANISERS_SECONDS
        if last.seconds_left <= 0 and (aged or last.entry < self._live.number):
            self._snapshot = Snapshot(self._tournaments, self._live)
        return self._snapshot


def _players(live: LiveTournament) -> list[Json]:
    return hall.rows(views.player_view(live.state, player.number) for player in live.state.roster)


def _bracket(live: LiveTournament) -> Json | None:
    return hall.bracket(live.state)


def _round(live: LiveTournament, number: int) -> api.Round:
    chosen = live.state.rounds[number - 1 : number or None]
    return views.round_view(live.state, chosen[0]) if chosen else api.Round()
