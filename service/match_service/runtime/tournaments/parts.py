"""The runtime's parts for tournaments, wired to one store."""

from match_service.auth.keyring import Keyring
from match_service.runtime.live_matches import LiveMatches
from match_service.runtime.tournaments.live_tournaments import LiveTournaments
from match_service.runtime.tournaments.open_games import OpenGames
from match_service.runtime.tournaments.round_clocks import RoundClocks
from match_service.runtime.tournaments.settler import Settler
from match_service.runtime.tournaments.table_matches import TableMatches
from match_service.runtime.tournaments.table_times import TableTimes
from match_service.runtime.writer import Writer
from match_service.store import Store


class TournamentRuntime:
    def __init__(self, store: Store, writer: Writer, keyring: Keyring, matches: LiveMatches, capacity: int) -> None:
        self.store = store
        self.writer = writer
        self.keyring = keyring
        self.matches = matches
        self.tournaments = tournaments = LiveTournaments(store, writer, keyring, capacity)
        times = TableTimes(matches)
        self.settler = Settler(store, tournaments, TableMatches(tournaments, matches, writer), times)
        self.clocks = RoundClocks(store, tournaments, self.settler, times)
        self.open_games = OpenGames(store, matches, times)
        matches.on_task = self.settler.settle_soon
