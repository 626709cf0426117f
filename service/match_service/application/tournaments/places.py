"""Where a player is to be, and the stream of a tournament's entries."""

from collections.abc import AsyncGenerator, AsyncIterator, Callable, Iterable
from contextlib import aclosing

from match_api.v1 import tournament_pb2 as api
from match_api.v1.service_pb2 import Status
from match_api.v1.store_pb2 import MatchSecrets
from match_domain.engine.errors import MatchError, Reason
from match_domain.tournament.place import place_of
from match_domain.tournament.table import Table
from match_service.application.tournaments.access import Access, Following
from match_service.auth.caller import Caller
from match_service.auth.tickets import tickets_for
from match_service.runtime.tournaments.live_tournament import LiveTournament
from match_service.runtime.tournaments.open_games import OpenGame, open_game_of
from match_service.runtime.tournaments.parts import TournamentRuntime

_ENTRIES_A_MESSAGE = 500
_BYTES_A_MESSAGE = 1_000_000


class Places:
    def __init__(self, runtime: TournamentRuntime, access: Access, address_for: Callable[[str], str]) -> None:
        self._runtime = runtime
        self._access = access
        self._address_for = address_for

    async def get_place(self, caller: Caller, request: api.GetPlaceRequest) -> api.GetPlaceResponse:
        return api.GetPlaceResponse(place=await self.place(await self._access.enter(caller, ""), caller))

    async def watch_tournament(
        self, caller: Caller, request: api.WatchTournamentRequest
    ) -> AsyncIterator[api.WatchTournamentResponse]:
        live = await self._access.enter(caller, request.tournament)
        with self._access.following(live, caller, own_only=request.own_only) as following:
            async with aclosing(self.news(following, caller, request)) as news:
                async for response in news:
                    yield response

    async def news(
        self, following: Following, caller: Caller, request: api.WatchTournamentRequest
    ) -> AsyncGenerator[api.WatchTournamentResponse, None]:
        live, player, woken = following
        if request.after > live.number:
            raise MatchError(
                Reason.REASON_NO_SUCH_ENTRY,
                f"A stream cannot resume after entry {request.after}: the log ends at {live.number}. If you were"
                " sent more, the store has gone back, as after a restore or a failover. Keep your receipts.",
            )
        sent, greeted = request.after, False
        place, placed_at = None, 0
        while True:
            woken.clear()
            moved = bool(player) and placed_at < live.place_changed(player)
            if moved:
                place, placed_at = await self.place(live, caller), live.number
            self._access.check(live, caller)
            own_only = player and request.own_only
            numbers = live.numbers_concerning(player, sent) if own_only else range(sent + 1, live.number + 1)
            response = _next_entries(live, numbers)
            sent = live.number if response.latest else response.entries[-1].number
            if response.latest and place is not None:
                response.place.CopyFrom(place)
                response.place.tournament.CopyFrom(live.summary())
            ends = response.latest and (request.stop_at_latest or live.state.closed)
            if response.entries or moved or not greeted:
                greeted = True
                yield response
            if ends:
                return
            if response.latest:
                await woken.wait()
                await self._wait_for_turn(following)

    async def place(self, live: LiveTournament, caller: Caller) -> api.Place:
        """Where a link's player is to be, as of the tournament's last entry."""
        player, settled_for = live.player_of(caller), None
        while True:
            changed = live.place_changed(player)
            table = live.state.latest.table_of.get(player) if live.state.latest else None
            if table is None or (game := open_game_of(table)) is None:
                return self._place(live, caller, table, None, MatchSecrets())
            found, secrets = await self._runtime.open_games.with_secrets(table, game)
            link_entry = secrets.tournament.link_entry
            if (found is None or link_entry > live.number) and settled_for != (game.match_id, link_entry):
                # The match is still being made, or its ticket came with a link that this copy has yet to hear of.
                await self._runtime.settler.settle(live)
                settled_for = game.match_id, link_entry
            elif changed == live.place_changed(player):
                return self._place(live, caller, table, found, secrets)

    async def _wait_for_turn(self, following: Following) -> None:
        live = following.live
        await live.pace.turn()
        if following.player and live.lock.locked():
            # A pairing's matches may be in the making, and until then it is no use to look for them.
            async with live.lock:
                pass

    def _place(
        self, live: LiveTournament, caller: Caller, table: Table | None, found: OpenGame | None, secrets: MatchSecrets
    ) -> api.Place:
        self._access.check(live, caller)
        assert caller.link is not None
        player = caller.link.player
        place = place_of(live.state, live.summary(), player)
        playing = table if table is not None and table.out else None
        if deck := live.deck_at(playing, player) or live.deck_at(None, player):
            place.deck.CopyFrom(deck)
        self._runtime.open_games.fill_in(place.table, found)
        if found and playing and player not in playing.match_losses and found.match.status != Status.STATUS_FINISHED:
            # The link's own address is the one that its holder can reach.
            tickets = tickets_for(found.match.id, secrets, live.key, caller.link.address or self._address_for(""))
            place.ticket = tickets[found.game.players.index(player)]
        return place


def _next_entries(live: LiveTournament, numbers: Iterable[int]) -> api.WatchTournamentResponse:
    response, size = api.WatchTournamentResponse(), 0
    for entry in map(live.entry, numbers):
        size += entry.ByteSize()
        if len(response.entries) == _ENTRIES_A_MESSAGE or (response.entries and size > _BYTES_A_MESSAGE):
            return response
        response.entries.append(entry)
    response.latest = True
    return response
