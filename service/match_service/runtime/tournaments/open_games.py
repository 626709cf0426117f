"""What only a table's matches know, for its views: how its open game stands, and who is at it."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from match_api.v1.service_pb2 import MatchSummary, Status
from match_api.v1.store_pb2 import MatchSecrets
from match_api.v1.tournament_pb2 import RoundTable
from match_domain.tournament.series import Game
from match_domain.tournament.table import Table
from match_service.runtime.live_matches import LiveMatches
from match_service.runtime.tournaments.table_times import TableTimes
from match_service.store import Store

_JOINS_REMEMBERED = 4096


class OpenGame(NamedTuple):
    game: Game
    # The match that counts for it.
    match: MatchSummary
    joined: frozenset[int]
    # In milliseconds, by player, over all of the table's games.
    used: Counter[int]


def open_game_of(table: Table | None) -> Game | None:
    return None if table is None or table.paper else table.open_game


class OpenGames:
    """It reads the store's summaries, so no match is loaded unless the time used is asked for."""

    def __init__(self, store: Store, matches: LiveMatches, times: TableTimes) -> None:
        self._store = store
        self._matches = matches
        self._times = times
        self._joins = lru_cache(_JOINS_REMEMBERED)(self._read_joins)

    async def at(self, tables: Sequence[Table], *, timed: bool = False) -> dict[int, OpenGame]:
        """By table number, each open game whose match has been made."""
        games = {table: game for table in tables if (game := open_game_of(table))}
        if not games:
            return {}
        found = await asyncio.to_thread(self._read, games)
        if timed:
            played = {table: list(table.games) for table in games if table.number in found}
            ids = [game.match_id for some in played.values() for game in some]
            summaries = await asyncio.to_thread(self._store.matches.with_rewinds, ids)
            for table, some in played.items():
                counting = [(game.players, summaries[game.match_id][-1]) for game in some if game.match_id in summaries]
                found[table.number].used.update(await self._times.used(counting))
                await asyncio.sleep(0)
        return found

    async def with_secrets(self, table: Table, game: Game) -> tuple[OpenGame | None, MatchSecrets]:
        def read() -> tuple[OpenGame | None, MatchSecrets]:
            found = self._read({table: game}).get(table.number)
            return found, self._store.matches.secrets(found.match.id) if found else MatchSecrets()

        return await asyncio.to_thread(read)

    def fill_in(self, view: RoundTable, found: OpenGame | None) -> None:
        # The view may be of an earlier or a later entry than the game is.
        if found is None or found.game.number > len(view.games):
            return
        if (shown := view.games[found.game.number - 1]).status:
            return
        shown.match_id, shown.status = found.match.id, found.match.status
        connected = self._matches.connected(found.match.id)
        for player in view.players:
            seat = found.game.players.index(player.number) + 1
            player.joined, player.connected = seat in found.joined, seat in connected
            player.seconds_used = found.used[player.number] // 1000

    def _read(self, games: dict[Table, Game]) -> dict[int, OpenGame]:
        summaries = self._store.matches.with_rewinds([game.match_id for game in games.values()])
        return {
            table.number: OpenGame(game, chain[-1], self._joined(chain[-1]), Counter())
            for table, game in games.items()
            if (chain := summaries.get(game.match_id))
        }

    def _joined(self, match: MatchSummary) -> frozenset[int]:
        if match.status == Status.STATUS_LIVE and len(match.players) == 2:
            return frozenset((1, 2))
        if match.entries <= match.forked_at + 1:
            return frozenset()
        # Once play has begun, a pod's seats have all joined or resigned, and the answer stays.
        as_of = b"" if match.status == Status.STATUS_LIVE else match.seal.hash
        return self._joins(match.id, match.forked_at + 1, as_of)

    def _read_joins(self, match_id: str, opening: int, as_of: bytes) -> frozenset[int]:
        causes = (entry.cause for entry in self._store.matches.entries(match_id, opening))
        return frozenset(cause.seat for cause in causes if cause.HasField("join"))
