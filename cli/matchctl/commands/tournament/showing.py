"""The commands that show how a tournament stands."""

from pathlib import Path
from typing import Annotated

from typer import Option

from match_domain.engine.errors import bad_request, quoted
from match_service.pages import printouts
from matchctl.commands import flags
from matchctl.commands.tournament import context as shared
from matchctl.commands.tournament.context import TournamentContext
from matchctl.files.html.document import check_target
from matchctl.files.tournament_sheets import sheet_text, standings_sheet, write_sheet
from matchctl.terminal.tournament import records
from matchctl.terminal.tournament.rounds import print_calls, print_roster, print_round
from matchctl.terminal.tournament.standings import print_acts, print_rank, print_standings
from matchctl.terminal.tournament.summaries import print_next_step, print_plan


def standings(
    name: shared.NameOrLink,
    csv: Annotated[Path | None, Option("--csv", metavar="FILE", help="Write a sheet; - for standard output.")] = None,
    html: shared.Html = None,
    as_json: flags.Json = False,
    store: flags.StoreFlag = "",
    server: flags.Server = "",
) -> None:
    """Give the standings."""
    piped = csv == Path("-")
    if piped and (as_json or html):
        raise bad_request("--csv - takes all of standard output. Leave out --json and --html.")
    if html:
        check_target(html)
    with TournamentContext(name, store, server, as_json) as context:
        out, view = context.out, context.tournament.standings()
        if piped:
            out.file(sheet_text(standings_sheet(view)))
            return
        if csv:
            write_sheet(csv, standings_sheet(view))
        for line in view.standings:
            out.record(records.standing_record(line, view.tournament.plan.tie_breaks))
        print_standings(out, view)
        if csv:
            out.say(f"Wrote {csv}.")
        if html:
            context.write_page(html, printouts.standings_printout(view))


def show(
    name: shared.NameOrLink,
    round: shared.RoundNumber = None,
    player: Annotated[str, Option("--player", metavar="PLAYER", help="Explain this player's rank.")] = "",
    judge: Annotated[str, Option("--judge", metavar="NAME", help="List all that this judge did and looked at.")] = "",
    html: Annotated[
        Path | None,
        Option("--html", metavar="FILE", help="Write a page to print: pairings by name and by table, and slips."),
    ] = None,
    as_json: flags.Json = False,
    store: flags.StoreFlag = "",
    server: flags.Server = "",
) -> None:
    """Show a round's tables, what a player's rank rests on, or what a judge did."""
    if sum(map(bool, (round, player, judge))) > 1:
        raise bad_request("--round, --player and --judge each show something else. Give one of them.")
    if html and judge:
        raise bad_request("--html is for a round or a player, and does not go with --judge.")
    if html:
        check_target(html)
    with TournamentContext(name, store, server, as_json) as context:
        if judge:
            _show_judge(context, judge)
        elif player:
            rank = context.tournament.explain_rank(context.player(player))
            context.out.record(records.rank_record(rank))
            print_rank(context.out, context.overview.tournament, rank)
            if html:
                context.write_page(html, printouts.player_printout(context.overview.tournament, rank))
        else:
            _show_round(context, round or 0, html)


def _show_judge(context: TournamentContext, judge: str) -> None:
    acts = context.tournament.judge_acts(judge)
    for act in acts:
        context.out.record(records.act_record(act))
    if acts:
        print_acts(context.out, acts)
    else:
        context.out.say(f"Nothing is recorded under {quoted(judge)}. A judge's name is the one on their token.", hang=2)


def _show_round(context: TournamentContext, number: int, html: Path | None) -> None:
    out, overview = context.out, context.tournament.overview(number)
    if html and not overview.HasField("round"):
        raise bad_request("No round is paired yet. `matchctl tournament standings T --html FILE` prints the players.")
    out.record(records.overview_record(overview))
    if html:
        context.write_page(html, printouts.round_printout(overview.tournament, overview.round))
        return
    print_plan(out, overview.tournament)
    out.say()
    if overview.HasField("round"):
        print_round(out, overview.tournament, overview.round)
    else:
        print_roster(out, overview.players)
    print_calls(out, overview.calls)
    if context.link:
        out.say((context.tournament.place().text, "bold"), hang=2)
    else:
        print_next_step(out, overview.tournament)
