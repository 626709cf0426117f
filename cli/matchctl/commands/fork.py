"""`matchctl fork` starts a match from an entry of another."""

from typing import Annotated

import typer

from match_domain.analysis.bots import BOTS
from match_domain.engine.errors import bad_request
from match_domain.review.outcomes import tell_result
from matchctl.client.forking import fork_at
from matchctl.commands import flags
from matchctl.commands.context import CommandContext
from matchctl.terminal.summaries import print_tickets, summary_record


def command(
    match: flags.MatchName,
    at: Annotated[int, typer.Option(metavar="N", help="The last entry to keep.")],
    same_dice: Annotated[bool, typer.Option("--same-dice", help="Go on with the parent's dice.")] = False,
    playout: Annotated[bool, typer.Option("--playout", help="Have bots finish the fork.")] = False,
    bots: flags.Bots = None,
    as_json: flags.Json = False,
    store: flags.StoreFlag = "",
    server: flags.Server = "",
) -> None:
    """Start a new match from any entry of a finished one. A log file is imported first."""
    if bots and not playout:
        raise bad_request("--bot needs --playout. To play against a bot yourself: matchctl play MATCH --at N")
    with CommandContext(store, server, as_json, may_create=True) as context:
        out = context.out
        forked = fork_at(
            context.source,
            match,
            at,
            same_dice,
            bots=(bots or BOTS[:1]) if playout else (),
            on_import=lambda parent: out.note(f"Imported {parent}, so that the fork's parent is in the store."),
        )
        fork = forked.match
        out.record(summary_record(fork) | {"tickets": list(forked.tickets)})
        dice = "the same dice" if same_dice else "new dice"
        out.say(
            [
                ("Fork ", ""),
                (fork.id, "bold"),
                (f" leaves {fork.parent_id} after entry {at}, with {dice}.", ""),
            ]
        )
        if forked.tickets:
            print_tickets(out, fork, forked.tickets)
        else:
            out.say(f"{tell_result(fork.game, fork.players, fork.result)} See how with: matchctl replay {fork.id}")
