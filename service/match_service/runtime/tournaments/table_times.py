"""The time that a table has been paused, and that its players have used."""

from collections import Counter
from collections.abc import Sequence
from weakref import WeakKeyDictionary

from match_api.v1.service_pb2 import MatchSummary
from match_api.v1.tournament_log_pb2 import TimeExtended, TimeLost, TournamentEntry, TournamentEvent
from match_domain.tournament.match_time import MatchTime
from match_domain.tournament.table import Table
from match_service.runtime.heartbeat import now
from match_service.runtime.live_match import LiveMatch
from match_service.runtime.live_matches import LiveMatches
from match_service.runtime.tournaments.live_tournament import LiveTournament

# By the id of each game's own match: the summaries of that match and of its rewinds.
Summaries = dict[str, list[MatchSummary]]


class TableTimes:
    def __init__(self, matches: LiveMatches) -> None:
        self._matches = matches
        self._times: WeakKeyDictionary[LiveMatch, MatchTime] = WeakKeyDictionary()

    async def match(self, summary: MatchSummary) -> LiveMatch:
        """The match, at least as far as a summary has it."""
        match = await self._matches.get(summary.id, even_if_full=True)
        await self._matches.catch_up(match, summary.entries)
        return match

    async def pause_owed(self, live: LiveTournament, table: Table, summaries: Summaries) -> TournamentEntry | None:
        """The entry that gives a table back the pauses which have ended, less what it has been given for them."""
        paired = live.state.pairings[table.pairing]
        if paired.deadline is None or not table.on_the_clock:
            return None
        played = [one for game in table.games for one in summaries.get(game.match_id, ()) if one.entries > 1]
        pauses = [pause for summary in played for pause in self._time_of(await self.match(summary)).pauses]
        paused = sum(max(0, end - max(start, paired.timed_since)) for start, end in pauses)
        if (seconds := -((table.paused_time - paused) // 1000)) <= 0:
            return None
        extended = TimeExtended(round=table.round, table=table.number, seconds=seconds, lost=TimeLost.TIME_LOST_PAUSE)
        return TournamentEntry(event=TournamentEvent(time_extended=extended))

    async def used(self, games: Sequence[tuple[Sequence[int], MatchSummary]]) -> Counter[int]:
        """In milliseconds, by player. Each game is given as its players and the match that counts."""
        used: Counter[int] = Counter()
        for players, summary in games:
            if summary.entries > 1:
                match = await self.match(summary)
                by_seat = self._time_of(match).used(match.signed_match.match.decisions, now())
                used.update({players[seat - 1]: time for seat, time in by_seat.items()})
        return used

    def _time_of(self, match: LiveMatch) -> MatchTime:
        time = self._times.setdefault(match, MatchTime())
        for number in range(time.number + 1, match.number + 1):
            time.take(match.entry(number))
        return time
