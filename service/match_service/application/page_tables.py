"""A table's stream for a page: Watch, with the viewer's scene."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Callable
from functools import partial
from typing import TypeVar
from weakref import WeakValueDictionary

from google.protobuf.timestamp_pb2 import Timestamp

from match_api.pages.v1.hall_pb2 import WatchHallResponse
from match_api.pages.v1.pages_pb2 import WatchTableRequest, WatchTableResponse
from match_api.v1.service_pb2 import WatchRequest
from match_domain.match.clocks import timestamp
from match_domain.match.state import SPECTATOR
from match_service.application.playing import Playing
from match_service.auth.caller import Caller
from match_service.pages.changes import changes, json_text
from match_service.pages.frames import Json
from match_service.pages.text import page_text
from match_service.pages.view import ViewMaker
from match_service.runtime.feed import NEARLY_UP_TO_DATE
from match_service.runtime.heartbeat import now
from match_service.runtime.lane import Lane
from match_service.runtime.live_match import LiveMatch
from match_service.runtime.pace import Pace

# A phone that was locked comes back soon, and its story should not have to be told again from the start.
_KEPT_UNWATCHED = 256
# How long a busy server may keep a move from a page that has nothing new to answer.
_PATIENCE_SECONDS = 1.0

Response = TypeVar("Response", WatchTableResponse, WatchHallResponse)


def timed(response: Response) -> Response:
    """Add the server's time, unless it has that of a message which many share.

    A page sets its clock by its first message, which is its own. A later one can only put it forward.
    """
    if not response.HasField("time"):
        response.time.CopyFrom(timestamp(now()))
    return response


class _SharedView:
    """One viewer's view of one match. It is made once for each entry, however many pages show it."""

    def __init__(self, live: LiveMatch, viewer: int) -> None:
        self._live = live
        self._viewer = viewer
        self._lock = asyncio.Lock()
        self._maker: ViewMaker | None = None
        self._present: Json = {}
        # By the identity of each earlier view that a page had, which is kept so that no other takes its place.
        self._steps: dict[int, tuple[Json, str, Timestamp]] = {}

    async def at(self, number: int, replays: Lane, caller: Caller) -> Json | None:
        """The view after an entry that the caller was let see. None if it has moved on to a later one."""
        live, viewer = self._live, self._viewer
        async with self._lock:
            if self._maker is not None and self._maker.number >= number:
                return self._maker.view if self._maker.number == number else None
            # Put back only when done, since a thread works on after its stream was cancelled.
            maker, self._maker = self._maker, None
            if maker is None or number - maker.number > NEARLY_UP_TO_DATE:
                maker = await replays.run(caller.account, partial(self._caught_up, maker, number))
            else:
                maker.take(live.sight(later, viewer) for later in range(maker.number + 1, number + 1))
            self._maker = maker
            return maker.view

    def write_changes(self, response: WatchTableResponse, shown: Json | None, present: Json) -> Json:
        """Bring a page to a view, which is returned. Pages that had the same view get the same bytes."""
        if present != self._present:
            self._present, self._steps = present, {}
        if shown is None:
            response.changes = json_text(changes(None, present))
        elif shown is not self._present and shown != present:
            if id(shown) not in self._steps:
                self._steps[id(shown)] = shown, json_text(changes(shown, present)), timestamp(now())
            _, response.changes, time = self._steps[id(shown)]
            response.time.CopyFrom(time)
        return self._present

    def _caught_up(self, maker: ViewMaker | None, number: int) -> ViewMaker:
        live, viewer = self._live, self._viewer
        maker = maker or ViewMaker(live.sight_again(1, viewer), viewer)
        maker.take(live.sight_again(later, viewer) for later in range(maker.number + 1, number + 1))
        return maker


class PageTables:
    def __init__(self, playing: Playing, replays: Lane, bot_against: Callable[[LiveMatch, int], str]) -> None:
        self._playing = playing
        self._bot_against = bot_against
        self._replays = replays
        self._views: WeakValueDictionary[tuple[LiveMatch, int], _SharedView] = WeakValueDictionary()
        self._unwatched: deque[_SharedView] = deque(maxlen=_KEPT_UNWATCHED)
        # Apart, so that no seat waits behind a crowd.
        self._seats, self._spectators = Pace(patience=_PATIENCE_SECONDS), Pace(patience=_PATIENCE_SECONDS)

    async def watch(self, caller: Caller, request: WatchTableRequest) -> AsyncIterator[WatchTableResponse]:
        watching = WatchRequest(match_id=request.match_id, after=request.after)
        async with self._playing.following(caller, watching) as (live, viewer, feed, woken):
            shared = self._views.setdefault((live, viewer), _SharedView(live, viewer))
            view: Json | None = None
            shown: Json | None = None
            try:
                # After the end too, as the log's release or a ruling may follow.
                while not (shown and shown["supersededBy"]):
                    woken.clear()
                    response = WatchTableResponse()
                    if feed.has_news:
                        if viewer == SPECTATOR:
                            feed.skip_updates()
                        await feed.write_updates(response.news)
                        view = await shared.at(live.number, self._replays, caller) if response.news.latest else None
                    if view:
                        shown = shared.write_changes(response, shown, view | self._beside_the_log(live, viewer))
                    if response.changes or response.news.updates:
                        yield timed(response)
                    elif not feed.has_news:
                        await self._wait(live, viewer, woken)
            finally:
                self._unwatched.append(shared)

    async def _wait(self, live: LiveMatch, viewer: int, woken: asyncio.Event) -> None:
        """Wait to be woken. A seat that has moved or is newly asked goes on at once, and the rest give way to it."""
        asked, over = live.asked.get(viewer), live.over

        def urgent() -> bool:
            return viewer != SPECTATOR and (live.asked.get(viewer), live.over) != (asked, over)

        await woken.wait()
        if urgent():
            return
        turn = (self._spectators if viewer == SPECTATOR else self._seats).turn()
        turn.add_done_callback(lambda _: None if turn.cancelled() else woken.set())
        try:
            while not (turn.done() or urgent()):
                woken.clear()
                await woken.wait()
        finally:
            turn.cancel()

    def _beside_the_log(self, live: LiveMatch, viewer: int) -> Json:
        bot = self._bot_against(live, viewer)
        return {"connected": sorted(live.connected)} | ({"bot": page_text(bot)} if bot else {})
