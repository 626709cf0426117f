"""A tournament as the API's messages, from its log alone. The service adds what only a live match knows."""

from match_api.v1 import tournament_pb2 as api
from match_api.v1.service_pb2 import Status
from match_api.v1.tournament_log_pb2 import SeriesScore, TournamentEntry
from match_domain.match.clocks import timestamp
from match_domain.tournament.chain import seal_of
from match_domain.tournament.plan import WIN, as_planned
from match_domain.tournament.round import Round
from match_domain.tournament.series import Game, TableOutcome, games_won
from match_domain.tournament.standings import Line, Standings, round_title
from match_domain.tournament.state import TournamentState
from match_domain.tournament.story import tell_entry, tell_game, tell_outcome
from match_domain.tournament.table import Table


def summary(state: TournamentState) -> api.TournamentSummary:
    plan = as_planned(state.plan.opened)
    plan.rounds = state.rounds_set
    return api.TournamentSummary(
        id=state.id,
        plan=plan,
        status=state.status,
        opened=state.first.time,
        players=len(state.roster),
        round=len(state.rounds),
        rounds=state.planned_rounds(),
        tables_out=len(state.latest.tables_out()) if state.latest else 0,
        sign_up=bool(state.sign_up),
        seal=seal_of(state.last),
    )


def player_view(state: TournamentState, number: int) -> api.Player:
    player = state.roster[number]
    return api.Player(
        number=number,
        name=state.roster.names[number],
        dropped=not player.active,
        disqualified=player.disqualified,
        has_deck=player.deck is not None,
    )


def round_heading(state: TournamentState, paired: Round) -> api.Round:
    """A round without its tables and byes."""
    return api.Round(
        number=paired.number,
        title=round_title(state, paired),
        entry=paired.entry.number,
        knockout=paired.stage > 0,
        by_hand=paired.paired.by_hand,
        deadline=None if paired.deadline is None else timestamp(paired.deadline),
        time_called=paired.time_called,
    )


def round_view(state: TournamentState, paired: Round) -> api.Round:
    view = round_heading(state, paired)
    view.tables.extend(table_view(state, table) for table in paired.tables)
    view.byes.extend(bye_views(state, paired))
    view.rematches.extend(table.number for table in paired.tables if not paired.stage and _is_rematch(state, table))
    return view


def bye_views(state: TournamentState, paired: Round) -> list[api.RoundBye]:
    names, given = state.roster.names, state.byes_given_in(paired.number)
    return [
        api.RoundBye(
            number=player,
            name=names[player],
            points=state.plan.points_for_bye(outcome) / 100,
            requested=player in given or outcome != WIN,
        )
        for player, outcome in (paired.byes | given).items()
    ]


def table_view(state: TournamentState, table: Table) -> api.RoundTable:
    outcome, deadline = table.outcome, state.pairings[table.pairing].deadline_of(table)
    view = api.RoundTable(
        round=table.round,
        number=table.number,
        paper=table.paper,
        # A paper table's match was voided unplayed.
        games=[_game_view(state, game) for game in table.games if not table.paper],
        result=_result_view(state, table, outcome, table.since) if outcome else None,
        earlier_results=[_result_view(state, table, earlier, entry) for entry, earlier in table.earlier.items()],
        deadline=None if deadline is None else timestamp(deadline),
        needs_judge=table.needs_judge,
    )
    wins = games_won(table.games)
    for player in table.players:
        view.players.add(
            number=player,
            name=state.roster.names[player],
            games_won=outcome.score_of(player).won if outcome and len(table.players) == 2 else wins[player],
            slip=table.slips.get(player),
            penalties=[
                one.event.penalty_given.kind for one in table.penalties if one.event.penalty_given.player == player
            ],
        )
    return view


def call_views(state: TournamentState) -> list[api.JudgeCall]:
    tables = state.latest.table_of if state.latest else {}
    return [
        api.JudgeCall(
            entry=entry,
            time=state.calls[entry].time,
            player=player_view(state, player),
            table=tables[player].number if player in tables else 0,
        )
        for player, entry in state.open_calls.items()
    ]


def overview(state: TournamentState, round_number: int = 0) -> api.GetTournamentResponse:
    paired = state.round(round_number) if round_number else state.latest
    return api.GetTournamentResponse(
        tournament=summary(state),
        players=[player_view(state, player.number) for player in state.roster],
        round=None if paired is None else round_view(state, paired),
        calls=call_views(state),
    )


def standing_view(state: TournamentState, line: Line) -> api.Standing:
    return api.Standing(
        rank=line.rank,
        player=player_view(state, line.number),
        points=float(line.ranked.points),
        wins=line.wins,
        draws=line.draws,
        losses=line.losses,
        tie_breaks=map(float, line.ranked.tie_breaks.values()),
        placing=line.placing,
        reported=line.reported,
    )


def standings_view(state: TournamentState, standings: Standings) -> api.GetStandingsResponse:
    lines = [standing_view(state, line) for line in standings.lines]
    return api.GetStandingsResponse(tournament=summary(state), standings=lines)


def act_view(state: TournamentState, entry: TournamentEntry) -> api.Act:
    return api.Act(time=entry.time, entry=entry.number, text=tell_entry(state, entry))


def _is_rematch(state: TournamentState, table: Table) -> bool:
    for earlier in state.rounds[: table.round - 1]:
        tables = [met.number for player in table.players if (met := earlier.table_of.get(player))]
        if len(set(tables)) < len(tables):
            return True
    return False


def _game_view(state: TournamentState, game: Game) -> api.TableGame:
    *earlier, result = [tell_game(state, game, ended) for ended in game.results.values()] or [""]
    return api.TableGame(
        number=game.number,
        match_id=game.latest.match_id if game.latest else game.match_id,
        players=game.players,
        status=Status.STATUS_FINISHED if game.results else Status.STATUS_UNSPECIFIED,
        result=result,
        earlier_results=earlier,
    )


def _result_view(state: TournamentState, table: Table, outcome: TableOutcome, entry: int) -> api.TableResult:
    return api.TableResult(
        winners=outcome.winners,
        drawn=outcome.drawn,
        score=SeriesScore(**outcome.score._asdict()) if len(table.players) == 2 else None,
        forfeit=outcome.forfeit,
        source=outcome.source,
        entry=entry,
        text=tell_outcome(state, table.players, outcome),
        voided=outcome.voided,
    )
