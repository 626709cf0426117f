"""What a tournament's pages call: their one stream, an invitation, a deck's reading and a player's earlier tickets."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from contextlib import AsyncExitStack, aclosing
from functools import partial
from typing import TypeVar, cast
from weakref import WeakValueDictionary

from match_api.pages.v1 import hall_pb2 as pages
from match_api.v1.tournament_pb2 import WatchTournamentRequest
from match_domain.engine.errors import bad_request
from match_domain.tournament.errors import not_allowed
from match_service.application.application import Application
from match_service.application.match_ids import whole_id
from match_service.application.page_files import FileFormats
from match_service.application.page_tables import PageTables, timed
from match_service.application.page_views import ORGANISERS_SECONDS, SharedViews
from match_service.application.tournaments.entering import check_sign_up_code
from match_service.auth.caller import Caller
from match_service.auth.tickets import Ticket, tickets_for
from match_service.pages import hall
from match_service.pages.changes import changes, json_text
from match_service.pages.frames import Json
from match_service.runtime.pace import Pace
from match_service.runtime.tournaments.live_tournament import LiveTournament

# After a pairing every phone opens a stream, and after a restart too.
_SECONDS_BETWEEN_ARRIVALS = 0.002

T = TypeVar("T")
Responses = AsyncGenerator[pages.WatchHallResponse, None]


class PageHall:
    def __init__(
        self,
        application: Application,
        tables: PageTables,
        formats: FileFormats,
        qr_path: Callable[[str], tuple[int, str]],
    ) -> None:
        self._application = application
        self._tournaments = application.tournaments
        self._access = application.tournaments.access
        self._tables = tables
        self._formats = formats
        self._qr_path = qr_path
        self._arrivals = Pace(_SECONDS_BETWEEN_ARRIVALS)
        self._views: WeakValueDictionary[LiveTournament, SharedViews] = WeakValueDictionary()

    async def watch(self, caller: Caller, request: pages.WatchHallRequest) -> AsyncIterator[pages.WatchHallResponse]:
        wants_view, wants_table = request.HasField("wanted"), request.HasField("table")
        if not (wants_view or wants_table or caller.link):
            raise bad_request("The request wants nothing.")
        await self._arrivals.turn()
        async with AsyncExitStack() as closing:
            sources = [self._table(caller, request)] if wants_table else []
            if wants_view or caller.link:
                live = await self._access.enter(caller, request.tournament)
                sources += [self._view(live, caller, request.wanted)] if wants_view else []
                if caller.link:
                    sources.append(own := await closing.enter_async_context(aclosing(self._own(live, caller, request))))
                    # First, so that a page can tell if its entries still hold.
                    yield timed(await anext(own))
            responses = _merged(sources) if len(sources) > 1 else sources[0]
            async for response in await closing.enter_async_context(aclosing(responses)):
                yield timed(response)

    async def get_invitation(self, caller: Caller, request: pages.GetInvitationRequest) -> pages.GetInvitationResponse:
        live = await self._tournaments.runtime.settler.settled(await self._access.whole_id(caller, request.tournament))
        link = f"{self._application.web_url}/join#{live.id}.{check_sign_up_code(live, request.code)}"
        size, path = self._qr_path(link)
        plan = live.state.plan
        return pages.GetInvitationResponse(name=plan.opened.name, game=plan.spec.title, qr_size=size, qr_path=path)

    async def read_deck(
        self, caller: Caller, request: pages.ReadTournamentDeckRequest
    ) -> pages.ReadTournamentDeckResponse:
        plan = (await self._access.enter(caller, request.tournament)).state.plan
        if plan.spec.decks is None:
            raise bad_request(f"Players bring no deck to {plan.spec.title}.")
        read = partial(self._formats.read_deck, request.name, request.content, plan.spec, plan.setup)
        deck, remarks = await self._application.heavy_work.call(caller, read)
        return pages.ReadTournamentDeckResponse(deck=deck, remarks=remarks)

    async def get_own_ticket(self, caller: Caller, request: pages.GetOwnTicketRequest) -> pages.GetOwnTicketResponse:
        live, store = await self._access.enter(caller, ""), self._application.store
        match_id = await whole_id(store, Caller(), request.match_id)
        secrets = await asyncio.to_thread(store.matches.secrets, match_id)
        known = secrets.tournament
        paired = live.state.pairings.get(known.pairing) if known.tournament_id == live.id else None
        # Checked after the read, as a ticket that replaces this link's is stored together with a new link.
        await self._tournaments.runtime.settler.settle(live)
        player = live.player_of(caller)
        table = paired.table_of.get(player) if paired else None
        if table is None or table.number != known.table:
            raise not_allowed("You had no seat in that match.")
        seat = table.games[known.game - 1].players.index(player)
        return pages.GetOwnTicketResponse(ticket=tickets_for(match_id, secrets, live.key, "")[seat])

    async def _view(self, live: LiveTournament, caller: Caller, wanted: pages.Wanted) -> Responses:
        asked = wanted.SerializeToString(), bool(caller.organiser)
        with self._access.following(live, caller) as (_, _, woken):
            shared = self._views.get(live) or self._views.setdefault(live, SharedViews(self._tournaments, live))
            shown: Json | None = None
            shown_at = None
            while True:
                woken.clear()
                snapshot = shared.snapshot(caller)
                view = await snapshot.view(caller, wanted)
                if shown:
                    await shared.pace.turn()
                self._access.check(live, caller)
                text = snapshot.changes_text((asked, shown_at), shown, view)
                if text:
                    yield pages.WatchHallResponse(view=text, time=snapshot.time if shown else None)
                shown, shown_at = view, snapshot.taken
                if snapshot.entry == live.number:
                    await _woken_or_late(woken, ORGANISERS_SECONDS if caller.organiser and wanted.tables else None)
                await asyncio.sleep(snapshot.seconds_left)

    async def _own(self, live: LiveTournament, caller: Caller, request: pages.WatchHallRequest) -> Responses:
        watching = WatchTournamentRequest(after=request.after, own_only=True)
        shown: Json | None = None
        with self._access.following(live, caller, own_only=True) as following:
            # The API's stream ends at the close, and a result may be corrected after it.
            while True:
                async with aclosing(self._tournaments.places.news(following, caller, watching)) as news:
                    async for new in news:
                        response = pages.WatchHallResponse(entries=new.entries)
                        if new.HasField("place") and (own := hall.own(live.state, new.place)) != shown:
                            response.own, shown = json_text(changes(shown, own)), own
                        after = new.entries[-1].number if new.entries else watching.after
                        watching = WatchTournamentRequest(after=after, own_only=True)
                        if response.entries or response.own:
                            yield response
                await following.woken.wait()

    async def _table(self, caller: Caller, request: pages.WatchHallRequest) -> Responses:
        if request.ticket:
            caller = Caller(ticket=Ticket.parse(request.ticket), account=caller.account)
        elif caller.link is not None:
            caller = Caller(account=caller.account)
        async with _closing(self._tables.watch(caller, request.table)) as responses:
            async for response in responses:
                yield pages.WatchHallResponse(table=response)


def _closing(stream: AsyncIterator[T]) -> "aclosing[AsyncGenerator[T, None]]":
    return aclosing(cast(AsyncGenerator[T, None], stream))


async def _woken_or_late(woken: asyncio.Event, seconds: float | None) -> None:
    try:
        async with asyncio.timeout(seconds):
            await woken.wait()
    except TimeoutError:
        return


async def _merged(sources: list[Responses]) -> Responses:
    """Each source's responses as they come, until all have ended or one fails. None is read ahead."""
    waiting = {asyncio.create_task(_next(source)): source for source in sources}
    try:
        while waiting:
            for task in (await asyncio.wait(waiting, return_when=asyncio.FIRST_COMPLETED))[0]:
                source = waiting.pop(task)
                if (response := task.result()) is not None:
                    yield response
                    waiting[asyncio.create_task(_next(source))] = source
    finally:
        for task in waiting:
            task.cancel()
        await asyncio.gather(*waiting, return_exceptions=True)
        for source in sources:
            await source.aclose()


async def _next(source: Responses) -> pages.WatchHallResponse | None:
    return await anext(source, None)
