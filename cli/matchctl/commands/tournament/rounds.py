"""The commands that pair and unpair rounds, and close the tournament."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from match_api.v1 import tournament_log_pb2 as log
from match_api.v1.tournament_pb2 import Round
from match_domain.engine.errors import MatchError, bad_request
from match_domain.scenes.parts import counted
from matchctl.commands import flags
from matchctl.commands.tournament import context as shared
from matchctl.commands.tournament.context import TournamentContext, refuse_all
from matchctl.files.own_pairings import read_own_pairings
from matchctl.terminal.tournament.records import round_records
from matchctl.terminal.tournament.rounds import print_round
from matchctl.terminal.tournament.standings import print_standings
from matchctl.terminal.tournament.summaries import print_next_step

_BEST_SHOWN = 8


def pair(
    name: shared.Name,
    pairings: Annotated[
        Path | None, Option("--from", metavar="FILE", help="Your own pairings, with a row for each table.")
    ] = None,
    reason: shared.Reason = "",
    encoding: flags.Encoding = "",
    as_json: flags.Json = False,
    store: flags.StoreFlag = "",
    server: flags.Server = "",
) -> None:
    """Pair the next round, and make its matches."""
    with TournamentContext(name, store, server, as_json) as context:
        out = context.out
        tables, byes = _own_pairings(context, pairings, encoding) if pairings else ([], [])
        paired = context.tournament.pair(tables, byes, reason=reason)
        for record in round_records(paired):
            out.record(record)
        now = context.tournament.overview()
        print_round(out, now.tournament, paired)
        if paired.rematches:
            why = "" if paired.by_hand else " No pairing was found with fewer."
            where = ", ".join(map(str, paired.rematches))
            out.note(f"Players meet again at table{'s' * (len(paired.rematches) > 1)} {where}.{why}")
        if paired.by_hand and not paired.knockout and (left_out := _left_out(context, paired)):
            out.note(f"Left out, with no table and no points: {'; '.join(left_out)}.")
        print_next_step(out, now.tournament)


def unpair(
    name: shared.Name,
    round: Annotated[
        int | None,
        Option("--round", min=1, max=shared.LARGEST, metavar="R", help="Refuse unless this is the latest round."),
    ] = None,
    reason: shared.Reason = "",
    as_json: flags.Json = False,
    store: flags.StoreFlag = "",
    server: flags.Server = "",
) -> None:
    """Take back the latest round. Its matches are voided."""
    with TournamentContext(name, store, server, as_json) as context:
        results = sum(table.HasField("result") for table in context.overview.round.tables)
        done = context.record(log.TournamentEvent(round_unpaired=log.RoundUnpaired(round=round or 0)), reason)
        if results:
            context.out.note(f"It had {counted(results, 'result')}, now in the log only and not in the standings.")
        print_next_step(context.out, done.tournament)


def set_rounds(
    name: shared.Name,
    rounds: Annotated[int, Argument(metavar="N", help="The number of Swiss rounds, without the cut.")],
    reason: shared.Reason = "",
    as_json: flags.Json = False,
    store: flags.StoreFlag = "",
    server: flags.Server = "",
) -> None:
    """Change the number of Swiss rounds."""
    if not 0 < rounds <= shared.LARGEST:
        raise bad_request(f"A tournament cannot have {rounds:,} rounds.")
    with TournamentContext(name, store, server, as_json) as context:
        context.record(log.TournamentEvent(rounds_set=log.RoundsSet(rounds=rounds)), reason)


def close(
    name: shared.Name,
    reason: shared.Reason = "",
    as_json: flags.Json = False,
    store: flags.StoreFlag = "",
    server: flags.Server = "",
) -> None:
    """End the tournament for good, and release its logs."""
    with TournamentContext(name, store, server, as_json) as context:
        before = context.overview.tournament
        done = context.record(log.TournamentEvent(closed=log.TournamentClosed()), reason)
        if before.round < before.rounds:
            context.out.note(f"It ends after {before.round} of {counted(before.rounds, 'round')}.")
        if not as_json:
            print_standings(context.out, context.tournament.standings(), _BEST_SHOWN)
            print_next_step(context.out, done.tournament)


def _own_pairings(context: TournamentContext, path: Path, encoding: str) -> tuple[list[list[int]], list[log.PairedBye]]:
    summary = context.overview.tournament
    sheet = read_own_pairings(path, summary.plan.match.seats, encoding, round=summary.round + 1)
    problems: list[tuple[str, MatchError]] = []

    def number(typed: str, place: str) -> int:
        try:
            return context.player(typed)
        except MatchError as error:
            problems.append((place, error))
            return 0

    tables = [[number(player, table.place) for player in table.players] for table in sheet.tables]
    byes = [log.PairedBye(player=number(bye.player, bye.place), outcome=bye.outcome) for bye in sheet.byes]
    refuse_all(path, problems)
    if not tables:
        # With neither tables nor byes, the request would ask for the procedure's pairing.
        raise bad_request(f"{path} has no table, and a round needs at least one.")
    for notice in sheet.notices:
        context.out.note(notice)
    return tables, byes


def _left_out(context: TournamentContext, paired: Round) -> list[str]:
    placed = {player.number for table in paired.tables for player in table.players}
    placed |= {bye.number for bye in paired.byes}
    return [one.name for one in context.overview.players if not one.dropped and one.number not in placed]
