from pathlib import Path
from typing import Annotated

import typer

from match_domain.engine.errors import bad_request
from matchctl.commands import flags
from matchctl.commands.context import CommandContext
from matchctl.commands.rounds import create_round
from matchctl.terminal.summaries import print_tickets, summary_record


def command(
    game: flags.GameName,
    players: flags.Players = None,
    seats: flags.Seats = None,
    options: flags.Options = None,
    labels: flags.Labels = None,
    board: flags.Board = None,
    cards: flags.Cards = None,
    clock: flags.Clock = None,
    hold: flags.Hold = False,
    private: flags.Private = False,
    pairings: Annotated[
        Path | None, typer.Option("--from", metavar="FILE", help="Create a round from a spreadsheet of pairings.")
    ] = None,
    tickets: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where a round's tickets go. Default: beside the pairings.")
    ] = None,
    label_columns: Annotated[
        list[str] | None,
        typer.Option("--label-column", metavar="HEADING", help="Make this column of the pairings a public label."),
    ] = None,
    address: Annotated[
        str,
        typer.Option(metavar="HOST:PORT", help="Where players reach the server. It goes into the tickets."),
    ] = "",
    as_json: flags.Json = False,
    store: flags.StoreFlag = "",
    server: flags.Server = "",
) -> None:
    """Create a match and print its id and one ticket for each seat, or with --from create a whole round."""
    plan = flags.match_plan(game, players, seats, options, labels, board, cards, private, clock, hold)
    if (players or seats) if pairings else (tickets or label_columns):
        raise bad_request(
            "--player and --seats are for one match. --tickets and --label-column are for a round made with --from."
        )
    with CommandContext(store, server, as_json, may_create=True) as context:
        if pairings:
            folder = tickets or pairings.with_name(f"{pairings.stem}-tickets")
            create_round(context, plan, pairings, label_columns or (), folder, address)
            return
        created = context.client._create(plan, address=address)
        context.out.record(summary_record(created.match) | {"tickets": list(created.tickets)})
        context.out.say([("Match ", ""), (created.match.id, "bold"), (f" of {created.match.game} is waiting for:", "")])
        print_tickets(context.out, created.match, created.tickets)
