"""The commands for results that come from a person: a paper table's slip, or a judge's ruling on a table."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from typer import Option

from match_api.v1.tournament_log_pb2 import SeriesScore, Slip, TableOnPaper, TournamentEvent
from match_api.v1.tournament_pb2 import Round, RoundTable
from match_domain.engine.errors import MatchError, bad_request
from match_domain.scenes.parts import counted
from match_domain.tournament.roster import find_player
from matchctl.commands import flags
from matchctl.commands.tournament import context as shared
from matchctl.commands.tournament.context import TournamentContext, refuse_all
from matchctl.files.scores import Score, parse_score
from matchctl.files.slips import read_slips
from matchctl.terminal.tournament.records import table_record
from matchctl.terminal.tournament.rounds import print_tables
from matchctl.terminal.tournament.summaries import print_next_step


def report(
    name: shared.NameOrLink,
    table: shared.TableNumber = None,
    winner: Annotated[str, Option("--win", metavar="PLAYER", help="The winner, by name or player's number.")] = "",
    draw: Annotated[bool, Option("--draw", help="Nobody won. With --forfeit, nobody came, and all lose.")] = False,
    among: Annotated[
        list[str] | None,
        Option("--among", metavar="PLAYER", help="With --draw in a pod: once for each who drew. The rest lose."),
    ] = None,
    score: Annotated[str, Option(metavar="2-1", help="The winner's games, the loser's, and any drawn.")] = "",
    forfeit: Annotated[bool, Option("--forfeit", help="Those who lost did not play.")] = False,
    slips: Annotated[
        Path | None,
        Option("--from", metavar="FILE", help="A sheet with the columns table, winner, and perhaps score and forfeit."),
    ] = None,
    round: shared.RoundNumber = None,
    reason: shared.Reason = "",
    encoding: flags.Encoding = "",
    as_json: flags.Json = False,
    store: flags.StoreFlag = "",
    server: flags.Server = "",
) -> None:
    """Give a table's result, or correct it.

    Where a seat has joined, it is a ruling. Elsewhere it is a slip, and is shown as reported.
    """
    if slips and (table or winner or draw or among or score or forfeit):
        raise bad_request("--from takes all from the sheet. Leave out the flags for a single table.")
    if not slips and bool(winner) == draw:
        raise bad_request("Give the result with one of --win PLAYER and --draw, or many with --from FILE.")
    if among and (forfeit or not draw):
        raise bad_request("--among goes with --draw, and not with --win or --forfeit.")
    with TournamentContext(name, store, server, as_json) as context:
        out, paired = context.out, _round(context, round)
        if slips:
            given = _from_sheet(context, paired, slips, encoding)
        else:
            at = _table(paired, table) if table else _table_of(context, paired, winner or next(iter(among or ()), ""))
            given = [_slip(at, winner, among or (), parse_score(score) if score else None, forfeit)]
        tables = context.tournament.report(*given, reason=reason) if given else []
        for one in tables:
            out.record(table_record(one))
        print_tables(out, tables)
        if context.link is None:
            print_next_step(out, context.tournament.overview().tournament)
        elif not tables[0].HasField("result"):
            out.say("It counts once the rest of the table gives the same result.")


def paper(
    name: shared.Name,
    table: Annotated[int, Option("--table", min=1, max=shared.LARGEST, metavar="N", help="No seat may have joined.")],
    reason: shared.Reason = "",
    as_json: flags.Json = False,
    store: flags.StoreFlag = "",
    server: flags.Server = "",
) -> None:
    """Have a table of the latest round played with real cards."""
    with TournamentContext(name, store, server, as_json) as context:
        context.record(TournamentEvent(table_on_paper=TableOnPaper(table=table)), reason)


def _round(context: TournamentContext, number: int | None) -> Round:
    overview = context.tournament.overview(number) if number else context.overview
    if not overview.HasField("round"):
        raise bad_request("No round is paired yet, so there is no table to report.")
    return overview.round


def _table(paired: Round, number: int) -> RoundTable:
    if number > len(paired.tables):
        raise bad_request(f"Round {paired.number} has {counted(len(paired.tables), 'table')}, and no table {number}.")
    return paired.tables[number - 1]


def _table_of(context: TournamentContext, paired: Round, typed: str) -> RoundTable:
    if not (typed or context.link):
        raise bad_request("Say which table it is, with --table N.")
    player = context.link.player if context.link else context.player(typed)
    for table in paired.tables:
        if any(one.number == player for one in table.players):
            return table
    raise bad_request(f"{context.names[player]} has no table in round {paired.number}.")


def _slip(table: RoundTable, winner: str, among: Sequence[str], score: Score | None, forfeit: bool) -> Slip:
    names = {one.number: one.name for one in table.players}
    where = f"at table {table.number} ({' v '.join(f'#{number} {name}' for number, name in names.items())})"
    slip = Slip(round=table.round, table=table.number, forfeit=forfeit)
    if winner:
        slip.winner = find_player(names, winner, where)
    elif not forfeit:
        slip.drawn.extend(sorted({find_player(names, one, where) for one in among} or names))
    if score:
        slip.score.CopyFrom(SeriesScore(won=score[0], lost=score[1], drawn=score[2]))
    return slip


def _from_sheet(context: TournamentContext, paired: Round, path: Path, encoding: str) -> list[Slip]:
    """Only what is new, so that a sheet can be given again as it fills."""
    sheet, slips, problems = read_slips(path, encoding), [], []
    for row in sheet.rows:
        try:
            slips.append(_slip(_table(paired, row.table), row.winner, (), row.score, row.forfeit))
        except MatchError as error:
            problems.append((row.place, error))
    refuse_all(path, problems)
    for notice in sheet.notices:
        context.out.note(notice)
    new = [slip for slip in slips if not _stands(slip, paired.tables[slip.table - 1])]
    if len(new) < len(slips):
        context.out.note(f"Left as they are, with this result already: {counted(len(slips) - len(new), 'table')}.")
    return new


def _stands(slip: Slip, table: RoundTable) -> bool:
    result = table.result
    return (
        table.HasField("result")
        and not result.voided
        and list(result.winners) == [slip.winner] * bool(slip.winner)
        and (sorted(result.drawn), result.forfeit) == (list(slip.drawn), slip.forfeit)
        and (not slip.score.ByteSize() or slip.score == result.score)
    )
