from typing import Annotated

import typer

from matchctl.commands import flags
from matchctl.commands.desk import Desk
from matchctl.render.summaries import print_tickets, summary_record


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
    address: Annotated[
        str,
        typer.Option(metavar="HOST:PORT", help="Where players reach the server. It goes into the tickets."),
    ] = "",
    as_json: flags.Json = False,
    store: flags.StoreFlag = "",
    server: flags.Server = "",
) -> None:
    """Create a match and print its id and one ticket for each seat."""
    plan = flags.match_plan(game, players, seats, options, labels, board, cards, private, clock, hold)
    with Desk(store, server, as_json, may_create=True) as desk:
        created = desk.client._create(plan, address=address)
        desk.out.record(summary_record(created.match) | {"tickets": list(created.tickets)})
        desk.out.say([("Match ", ""), (created.match.id, "bold"), (f" of {created.match.game} is waiting for:", "")])
        print_tickets(desk.out, created.match, created.tickets)
