"""How a tournament stands: its rounds, its standings, and what a rank rests on."""

import time
from functools import partial

from match_api.v1 import tournament_pb2 as api
from match_domain.tournament import views
from match_domain.tournament.rank_explanation import explain_rank
from match_domain.tournament.round import Round
from match_domain.tournament.standings import Standings
from match_service.application.tournaments.access import Access
from match_service.auth.caller import Caller
from match_service.runtime.tournaments.live_tournament import LiveTournament
from match_service.runtime.tournaments.parts import TournamentRuntime

# With more tables than this, all but organisers may be shown open games as they were up to a second ago.
_TABLES_READ_AFRESH = 64
_SHARED_SECONDS = 1
# It leaves room for a full roster within a message.
_MOST_ROUND_BYTES = 2_500_000


class Reading:
    def __init__(self, runtime: TournamentRuntime, access: Access) -> None:
        self._runtime = runtime
        self._tournaments = runtime.tournaments
        self._access = access

    async def get_tournament(self, caller: Caller, request: api.GetTournamentRequest) -> api.GetTournamentResponse:
        return await self.overview(await self._access.enter(caller, request.tournament), caller, request.round)

    async def get_standings(self, caller: Caller, request: api.GetStandingsRequest) -> api.GetStandingsResponse:
        return await self.standings(await self._access.enter(caller, request.tournament), urgent=bool(caller.organiser))

    async def explain_rank(self, caller: Caller, request: api.ExplainRankRequest) -> api.ExplainRankResponse:
        live = await self._access.enter(caller, request.tournament)
        player = live.state.roster[request.player or live.player_of(caller)].number
        return await self.rank(live, player, urgent=bool(caller.organiser))

    async def rank(self, live: LiveTournament, player: int, *, urgent: bool = False) -> api.ExplainRankResponse:
        """The answer is shared, and must not be changed."""
        return await self._tournaments.view(
            live, ("rank", player), lambda: explain_rank(live.state, _standings(live), player), urgent=urgent
        )

    async def overview(self, live: LiveTournament, caller: Caller, round_number: int = 0) -> api.GetTournamentResponse:
        """The answer may be shared, and must not be changed."""
        if round_number:
            live.state.round(round_number)
        make = partial(_overview, live, round_number)
        logged = await self._tournaments.view(live, ("overview", round_number), make, urgent=bool(caller.organiser))
        paired = live.state.pairings.get(logged.round.entry)
        if paired is None or not any(table.games for table in paired.tables):
            return logged
        if caller.organiser or len(paired.tables) <= _TABLES_READ_AFRESH:
            return await self._with_open_games(logged, paired, timed=bool(caller.organiser))
        name = ("shared overview", round_number)
        began, shared = live.views.get(name, (0, None))
        if shared is None or (shared.done() and time.monotonic() - began > _SHARED_SECONDS):
            shared = self._tournaments.start(self._with_open_games(logged, paired, timed=False))
            if logged.tournament.seal.entry == live.number:
                live.views[name] = time.monotonic(), shared
        response: api.GetTournamentResponse = await self._tournaments.outcome_of(shared)
        return response

    async def standings(self, live: LiveTournament, *, urgent: bool = False) -> api.GetStandingsResponse:
        """The answer is shared, and must not be changed."""
        return await self._tournaments.view(
            live, "lines", lambda: views.standings_view(live.state, _standings(live)), urgent=urgent
        )

    async def round(self, live: LiveTournament, paired: Round) -> api.Round:
        view = api.Round()
        make = partial(views.round_view, live.state, paired)
        view.CopyFrom(await self._tournaments.view(live, ("round", paired.entry.number), make, urgent=True))
        _shorten(view)
        await self._fill_in(view, paired, timed=False)
        return view

    async def _with_open_games(
        self, logged: api.GetTournamentResponse, paired: Round, *, timed: bool
    ) -> api.GetTournamentResponse:
        response = api.GetTournamentResponse()
        response.CopyFrom(logged)
        await self._fill_in(response.round, paired, timed=timed)
        return response

    async def _fill_in(self, view: api.Round, paired: Round, *, timed: bool) -> None:
        open_games = self._runtime.open_games
        for number, found in (await open_games.at(paired.tables, timed=timed)).items():
            open_games.fill_in(view.tables[number - 1], found)


def _standings(live: LiveTournament) -> Standings:
    return live.view("standings", lambda: Standings(live.state))


def _overview(live: LiveTournament, round_number: int) -> api.GetTournamentResponse:
    response = views.overview(live.state, round_number)
    _shorten(response.round)
    return response


def _shorten(view: api.Round) -> None:
    """Make a round of very many long series fit a message, by leaving out the sentences on its single games."""
    if view.ByteSize() > _MOST_ROUND_BYTES:
        for table in view.tables:
            table.ClearField("earlier_results")
            for game in table.games:
                game.ClearField("result")
                game.ClearField("earlier_results")
