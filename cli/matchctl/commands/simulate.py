"""`matchctl simulate` has bots play matches into the store."""

import secrets
from collections.abc import Sequence
from statistics import median
from typing import Annotated

import typer

from match_api.v1.service_pb2 import MatchSummary
from match_domain.review.summaries import totals
from match_domain.scenes.parts import counted
from match_service.application.organising import MAX_SIMULATIONS
from matchctl.commands import flags
from matchctl.commands.context import CommandContext
from matchctl.terminal.output import Output
from matchctl.terminal.summaries import summary_record


def command(
    game: flags.GameName,
    count: Annotated[int, typer.Option("-n", min=1, max=MAX_SIMULATIONS, help="How many matches.")] = 1,
    seed: Annotated[
        int | None,
        typer.Option(min=-(2**63), max=2**63 - 1, metavar="S", help="The same seed gives the same games."),
    ] = None,
    bots: Annotated[
        list[str] | None,
        typer.Option("--bot", metavar=flags.BOT_NAMES, help="Once for all seats, or once for each. Default: greedy."),
    ] = None,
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
    encoding: flags.Encoding = "",
    as_json: flags.Json = False,
    store: flags.StoreFlag = "",
    server: flags.Server = "",
) -> None:
    """Have bots play matches into the store, and sum up who won and how."""
    seed = secrets.randbelow(10**9) if seed is None else seed
    played = []
    with CommandContext(store, server, as_json, may_create=True) as context:
        version = context.rules_version(game, rules_version)
        plan = flags.match_plan(
            game, version, players, seats, options, labels, board, cards, private, clock, hold, encoding
        )
        with context.out.progress("Playing", count) as advance:
            for match in context.source.client.simulate(plan, count, seed, bots or ()):
                played.append(match)
                context.out.record(summary_record(match) | {"seed": seed})
                advance()
        _sum_up(context.out, played, seed)


def _sum_up(out: Output, played: Sequence[MatchSummary], seed: int) -> None:
    def shares(counts: Sequence[tuple[str, int]]) -> str:
        return ", ".join(f"{name} {count / len(played):.1%}" for name, count in counts)

    last, total = played[-1], totals(played)
    wins = [(name, total.wins_by_seat[seat]) for seat, name in enumerate(last.players, 1)]
    lengths, version = total.lengths, last.rules_version or 1
    out.say(f"{counted(len(played), 'match', 'matches')} of {last.game}, seed {seed}, rules version {version}")
    rows = [
        ("Wins", shares([*wins, ("drawn", total.draws)])),
        ("Entries", f"median {median(lengths):g}, shortest {lengths[0]}, longest {lengths[-1]}"),
        ("Endings", shares(total.endings.most_common())),
    ]
    out.columns([((name, "bold"), text) for name, text in rows], indent=2)
    out.say(f"See the last one with: matchctl replay {last.id}")
