"""`matchctl new` creates a match, or a round of them."""

from pathlib import Path
from typing import Annotated

import typer

from match_api.v1.service_pb2 import MatchSummary
from match_domain.engine.errors import bad_request
from match_domain.review.standings import BYE, BYE_NAMES, outcome_for
from match_domain.scenes.parts import counted
from matchctl.client.rounds import Round
from matchctl.commands import flags
from matchctl.commands.context import CommandContext
from matchctl.terminal.output import Output
from matchctl.terminal.summaries import print_tickets, summary_record


def command(
    game: flags.GameName,
    players: flags.Players = None,
    seats: flags.Seats = None,
    rules_version: flags.RulesVersion = None,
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
    encoding: flags.Encoding = "",
    as_json: flags.Json = False,
    store: flags.StoreFlag = "",
    server: flags.Server = "",
) -> None:
    """Create a match and print its id and one ticket for each seat, or with --from create a whole round."""
    if (players or seats) if pairings else (tickets or label_columns):
        raise bad_request(
            "--player and --seats are for one match. --tickets and --label-column are for a round made with --from."
        )
    with CommandContext(store, server, as_json, may_create=True) as context:
        version = context.rules_version(game, rules_version)
        plan = flags.match_plan(
            game, version, players, seats, options, labels, board, cards, private, clock, hold, encoding
        )
        if pairings:
            folder = tickets or pairings.with_name(f"{pairings.stem}-tickets")
            new_round = Round(plan, pairings, label_columns or (), encoding)
            if rules_version is None:
                for kept in new_round.keep_versions(context.source):
                    context.out.note(f"This round was begun with rules version {kept}, and keeps it.")
            _create_round(context, new_round, folder, address)
            return
        created = context.source.client.create_match(plan, address=address)
        context.out.record(summary_record(created.match) | {"tickets": list(created.tickets)})
        context.out.say([("Match ", ""), (created.match.id, "bold"), (f" of {created.match.game} is waiting for:", "")])
        print_tickets(context.out, created.match, created.tickets)


def _create_round(context: CommandContext, new_round: Round, folder: Path, address: str) -> None:
    out = context.out
    with out.progress("Creating", len(new_round.sheet.pairings)) as advance:
        new_round.create(context.source, folder, address, advance)
    _print_round(out, new_round, folder)
    if new_round.clashes:
        problem = "These matches already exist in this round with other settings or labels, and were left as they are."
        rows = [f"line {pairing.line}: {' v '.join(pairing.players)}" for pairing in new_round.clashes]
        raise bad_request("\n".join([f"{problem} For a new round, add --label round=N.", *rows]))
    for match in new_round.leftovers(context.source):
        state = "already counts" if match.HasField("result") else "is still open"
        out.note(
            f"{' v '.join(match.players)} {state} under these labels, and is not in the sheet."
            f" To drop it: matchctl rule result {match.id} --void all --reason 'Paired again'"
        )


def _pairing_words(match: MatchSummary) -> str:
    words = " v ".join(match.players)
    if BYE in match.labels and (scored := outcome_for(match.result, 1)) != "win":
        return f"{words}, a {BYE_NAMES[scored]}"
    return words


def _print_round(out: Output, new_round: Round, folder: Path) -> None:
    made = new_round.made
    for created in made:
        out.record(summary_record(created.match) | {"tickets": list(created.tickets), "existed": created.existed})
    out.columns([(one.match.id, _pairing_words(one.match)) for one in made], indent=2)
    before = sum(one.existed for one in made)
    again = f" {before} had been made before; for a new round, add --label round=N." if before else ""
    out.say((f"Made {counted(len(made) - before, 'match', 'matches')}.{again}", "bold"))
    out.say(f"{folder} has a ticket file for each player, and all of them in tickets.csv. Give each their own only.")
    if new_round.sheet.left_out:
        headings = ", ".join(new_round.sheet.left_out)
        out.note(f"Columns left out: {headings}. --label-column HEADING makes one a label, which is public.")
    if new_round.sheet.not_paired:
        out.note(f"Not paired, so given no match and no points: {'; '.join(new_round.sheet.not_paired)}.")
    for match, outcome in new_round.other_byes:
        out.note(
            f"{match.players[0]}'s bye was made before, and scores otherwise than in the sheet. To follow the sheet:"
            f" matchctl rule result {match.id} --{outcome} 1"
            f"{''.join(f' --void {seat}' for seat in range(2, len(match.players) + 1))} --reason 'Bye corrected'"
        )
    for address in new_round.local_addresses():
        out.note(
            f"The tickets name {address or 'no server'}, so they work on this machine only."
            " For players elsewhere, run this again with --address HOST:PORT."
        )
