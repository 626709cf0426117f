"""A whole tournament between bots, through the same calls as any other."""

from collections.abc import AsyncIterator
from functools import partial
from random import Random

from match_api.v1 import tournament_pb2 as api
from match_api.v1.store_pb2 import TournamentSecrets
from match_api.v1.tournament_log_pb2 import (
    AddedPlayer,
    PlayersAdded,
    Slip,
    TournamentClosed,
    TournamentEntry,
    TournamentEvent,
)
from match_domain.analysis.bots import greedy
from match_domain.analysis.playout import play_out
from match_domain.engine.errors import MatchError, Reason, bad_request
from match_domain.log.admission import admit_log
from match_domain.log.dice import SEED_BYTES
from match_domain.log.signed_match import SignedMatch
from match_domain.tournament.plan import MAX_PLAYERS
from match_domain.tournament.procedure import next_pairing
from match_domain.tournament.series import Game
from match_domain.tournament.signed_tournament import SignedTournament
from match_domain.tournament.table import Table
from match_service.application.heavy_work import HeavyWork
from match_service.application.tournaments.commands import Command
from match_service.application.tournaments.entering import Entering
from match_service.application.tournaments.opening import Opening
from match_service.application.tournaments.running import Running
from match_service.auth.caller import Caller
from match_service.runtime.heartbeat import now
from match_service.runtime.tournaments.live_tournament import LiveTournament
from match_service.runtime.tournaments.parts import TournamentRuntime
from match_service.runtime.tournaments.table_matches import simulated_seed
from match_service.store import Change, ConflictError

_GAMES_A_COMMIT = 16


class Simulating:
    def __init__(
        self, runtime: TournamentRuntime, opening: Opening, entering: Entering, running: Running, heavy: HeavyWork
    ) -> None:
        self._runtime = runtime
        self._opening = opening
        self._entering = entering
        self._running = running
        self._heavy = heavy

    async def simulate_tournament(
        self, caller: Caller, request: api.SimulateTournamentRequest
    ) -> AsyncIterator[api.SimulateTournamentResponse]:
        if not 2 <= request.players <= MAX_PLAYERS:
            raise bad_request(f"A simulation has 2 to {MAX_PLAYERS:,} players, not {request.players:,}.")
        if request.plan.paper:
            raise bad_request("Bots have no real cards, so a simulated tournament is not on paper.")
        seed = Random(f"tournament/{request.seed}").randbytes(SEED_BYTES)
        names = [f"Bot {number}" for number in range(1, request.players + 1)]
        with self._heavy.admitted(caller):
            first = await self._heavy.run(caller, partial(self._first_entry, caller, request.plan, seed, names))
            live = await self._opening.open(
                Command(caller), first, TournamentSecrets(entry=1, seed=seed, simulated=True)
            )
            players = [api.NewPlayer(name=name) for name in names]
            await self._entering.add_players(caller, api.AddPlayersRequest(tournament=live.id, players=players))
            while live.state.rounds_left:
                await self._running.pair_round(caller, api.PairRoundRequest(tournament=live.id))
                live = await self._play_round(caller, live.id)
                if live.state.rounds_left:
                    yield api.SimulateTournamentResponse(tournament=live.summary())
            closing = api.RecordEventRequest(tournament=live.id, event=TournamentEvent(closed=TournamentClosed()))
            yield api.SimulateTournamentResponse(
                tournament=(await self._running.record_event(caller, closing)).tournament
            )

    def _first_entry(self, caller: Caller, plan: api.TournamentPlan, seed: bytes, names: list[str]) -> TournamentEntry:
        """The opening, once it is known that these players can be entered and paired."""
        first = self._opening.first_entry(caller, plan, seed)
        players = PlayersAdded(players=[AddedPlayer(name=name) for name in names])
        trial = SignedTournament(first)
        added = TournamentEntry(organiser=caller.organiser, event=TournamentEvent(players_added=players))
        trial.follow(trial.sealed([added], self._runtime.keyring.current, now())[0])
        next_pairing(trial.tournament, seed)
        return first

    async def _play_round(self, caller: Caller, tournament_id: str) -> LiveTournament:
        while True:
            live = await self._runtime.settler.settled(tournament_id)
            if live.state.latest is None or not (tables := live.state.latest.tables_out()):
                return live
            if stuck := [table for table in tables if table.needs_judge]:
                slips = [Slip(table=table.number, winner=_best_seed(live, table)) for table in stuck]
                report = api.ReportResultsRequest(tournament=live.id, slips=slips, reason="The better seed goes on")
                await self._running.report_results(caller, report)
                continue
            games = [(table, game) for table in tables if (game := table.open_game)][:_GAMES_A_COMMIT]
            changes = [await self._heavy.run(caller, partial(self._played, live, *one)) for one in games]
            try:
                if not changes or not all(change.entries for change in changes):
                    raise ConflictError
                await self._runtime.writer.commit(*changes)
            except ConflictError:
                message = f"Someone else has acted in tournament {live.id}, so its simulation stops."
                raise MatchError(Reason.REASON_RULING_IMPOSSIBLE, message) from None

    def _played(self, live: LiveTournament, table: Table, game: Game) -> Change:
        matches = self._runtime.store.matches
        stored, kept = matches.log(game.match_id), matches.secrets(game.match_id)
        signed_match = SignedMatch(stored[0].cause.opening, kept.seeds, self._runtime.keyring.signer)
        log = [signed_match.follow(entry) for entry in stored]
        bots = [greedy] * len(game.players)
        play_out(signed_match, log, bots, Random(simulated_seed(live, b"bots", table, game)), now)
        entries = [sealed.entry for sealed in log]
        admit_log(entries)
        summary = signed_match.match.summary()
        return Change(game.match_id, entries[len(stored) :], summary, follows=stored[-1], game=kept.tournament)


def _best_seed(live: LiveTournament, table: Table) -> int:
    """Of those who shared a knockout table's last game."""
    game, seeds = table.games[-1], list(live.state.knockout[0].paired.seeds) if live.state.knockout else table.players
    level = game.players_in([*game.result.winners, *game.result.drawn]) if game.result else ()
    return min(level or table.players, key=seeds.index)
