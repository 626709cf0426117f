"""Running the rounds: pairing, results, and every other act that a tournament records."""

from collections.abc import Sequence
from functools import partial

from match_api.v1 import tournament_pb2 as api
from match_api.v1.store_pb2 import TableClaim
from match_api.v1.tournament_log_pb2 import Slip, TournamentEntry, TournamentEvent
from match_domain.engine.errors import bad_request
from match_domain.tournament.checks.results import could_go_on_paper
from match_domain.tournament.drafts import completed
from match_domain.tournament.errors import not_now
from match_domain.tournament.matches import check_openings
from match_domain.tournament.plan import MAX_PLAYERS
from match_domain.tournament.procedure import next_pairing, own_pairing
from match_domain.tournament.story import tell_entry
from match_domain.tournament.table import Table
from match_domain.tournament.views import table_view
from match_service.application.tournaments.access import Access
from match_service.application.tournaments.commands import Command, Commands, Decision
from match_service.application.tournaments.reading import Reading
from match_service.auth.caller import Caller
from match_service.runtime.tournaments.live_tournament import LiveTournament
from match_service.runtime.tournaments.parts import TournamentRuntime

_OWN_CALLS = {
    "opened": "CreateTournament",
    "players_added": "AddPlayers",
    "link_replaced": "ReplaceLink",
    "deck_registered": "RegisterDeck",
    "round_paired": "PairRound",
    "slip": "ReportResults",
}
_ON_PAPER = TableClaim(paper=True)


class Running:
    def __init__(self, runtime: TournamentRuntime, access: Access, commands: Commands, reading: Reading) -> None:
        self._runtime = runtime
        self._access = access
        self._commands = commands
        self._reading = reading

    async def pair_round(self, caller: Caller, request: api.PairRoundRequest) -> api.PairRoundResponse:
        command = Command.of(caller, request)
        if len(request.tables) + len(request.byes) > MAX_PLAYERS:
            raise bad_request(f"A round has at most {MAX_PLAYERS:,} tables and byes.")
        live = await self._access.enter(caller, request.tournament)
        done = await self._commands.carry_out(live, command, partial(_pairing, live, request))
        return api.PairRoundResponse(round=await self._reading.round(live, live.state.pairings[done.entry]))

    async def report_results(self, caller: Caller, request: api.ReportResultsRequest) -> api.ReportResultsResponse:
        command = Command.of(caller, request)
        if not 1 <= len(request.slips) <= MAX_PLAYERS:
            raise bad_request(f"Give the results of 1 to {MAX_PLAYERS:,} tables.")
        live = await self._access.enter(caller, request.tournament)
        decide = partial(self._reporting, live, live.player_of(caller), request.slips)
        first = (await self._commands.carry_out(live, command, decide)).entry
        tables = [live.tables_touched(first + index)[0] for index in range(len(request.slips))]
        return api.ReportResultsResponse(tables=[table_view(live.state, table) for table in tables])

    async def record_event(self, caller: Caller, request: api.RecordEventRequest) -> api.RecordEventResponse:
        command, kind = Command.of(caller, request), request.event.WhichOneof("kind") or ""
        if kind in _OWN_CALLS:
            raise bad_request(f"The event {kind} has a call of its own, {_OWN_CALLS[kind]}.")
        live = await self._access.enter(caller, request.tournament)
        decide = partial(self._recording, live, live.player_of(caller), request.event)
        entry = live.entry((await self._commands.carry_out(live, command, decide)).entry)
        return api.RecordEventResponse(entry=entry, text=tell_entry(live.state, entry), tournament=live.summary())

    def _reporting(self, live: LiveTournament, player: int, slips: Sequence[Slip]) -> Decision:
        events: dict[Table, TournamentEvent] = {}
        for slip in slips:
            event = completed(live.state, TournamentEvent(slip=slip), player)
            table = live.state.round(event.slip.round).table(event.slip.table)
            if events.setdefault(table, event) is not event:
                raise bad_request(f"Table {table.number} of round {table.round} is given two results.")
        # Only a judge's slip moves a table to paper.
        moving = {} if player else self._unjoined(list(events))
        for table, event in events.items():
            event.slip.paper = table.paper or table in moving
        return Decision(list(events.values()), claims=dict.fromkeys(moving.values(), _ON_PAPER))

    def _recording(self, live: LiveTournament, player: int, asked: TournamentEvent) -> Decision:
        event = completed(live.state, asked, player)
        if event.HasField("closed"):
            event.closed.seed = live.seed
        if not event.HasField("table_on_paper"):
            return Decision([event])
        table = live.state.round(event.table_on_paper.round).table(event.table_on_paper.table)
        moving = self._unjoined([table])

        def check(_: Sequence[TournamentEntry]) -> None:
            if not moving:
                raise not_now(
                    f"A seat has joined table {table.number}, so it stays online. Report its result as a ruling."
                )

        return Decision([event], claims=dict.fromkeys(moving.values(), _ON_PAPER), check=check)

    def _unjoined(self, tables: Sequence[Table]) -> dict[Table, str]:
        """The online tables that can still go on paper, each with its first match's id."""
        ids = {one: one.games[0].match_id for one in tables if one.games and not one.paper and could_go_on_paper(one)}
        claims = self._runtime.store.tournaments.claims(list(ids.values()))
        return {table: match_id for table, match_id in ids.items() if match_id not in claims}


def _pairing(live: LiveTournament, request: api.PairRoundRequest) -> Decision:
    if request.tables or request.byes:
        paired = own_pairing(live.state, live.seed, request.tables, request.byes)
    else:
        paired = next_pairing(live.state, live.seed)
    return Decision(
        [TournamentEvent(round_paired=paired)], check=lambda entries: check_openings(live.state, entries[0])
    )
