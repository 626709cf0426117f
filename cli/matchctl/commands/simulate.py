"""`matchctl simulate` has bots play matches into the store."""

import secrets
from collections.abc import Sequence
from statistics import median
from typing import Annotated

import typer

from match_api.v1.service_pb2 import SimulateMatchesResponse
from match_domain.analysis.bots import BOTS
from match_domain.analysis.simulation import MAX_SIMULATIONS
from match_domain.review.summaries import Share, Totals, totals
from match_domain.scenes.parts import counted
from matchctl.client.simulating import simulate
from matchctl.commands import flags
from matchctl.commands.context import CommandContext
from matchctl.terminal.output import Output
from matchctl.terminal.summaries import summary_record


def command(
    game: flags.GameName,
    count: Annotated[int, typer.Option("-n", min=1, max=MAX_SIMULATIONS, metavar="N", help="How many matches.")] = 1,
    seed: Annotated[
        int | None,
        typer.Option(min=-(2**63), max=2**63 - 1, metavar="S", help="The same seed gives the same games."),
    ] = None,
    bots: flags.Bots = None,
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
            for one in simulate(context.source, plan, count, seed, bots or BOTS[:1]):
                played.append(one)
                record = summary_record(one.match)
                record |= {"seed": seed, "first_mover": one.first_mover or None, "turns": one.turns or None}
                # On the last match's line, since programs count on a line for each match.
                context.out.record(
                    record | {"totals": _totals_record(totals(played))} if len(played) == count else record
                )
                advance()
        _sum_up(context.out, played, seed)


def _totals_record(total: Totals) -> dict[str, object]:
    return {
        "matches": len(total.entries),
        "wins_by_seat": [_share_record(share) for share in total.wins_by_seat],
        "first_mover_wins": total.first_mover_wins and _share_record(total.first_mover_wins),
        "drawn": _share_record(total.drawn),
        "won_by_the_book": _share_record(total.won_by_the_book),
        "endings": [
            {"ending": ending, "condition": condition} | _share_record(share)
            for (condition, ending), share in total.endings.items()
        ],
        "median_turns": median(total.turns) if total.turns else None,
        "median_entries": median(total.entries),
    }


def _share_record(share: Share) -> dict[str, object]:
    low, high = share.interval
    return {"count": share.count, "share": round(share.fraction, 4), "low": round(low, 4), "high": round(high, 4)}


def _sum_up(out: Output, played: Sequence[SimulateMatchesResponse], seed: int) -> None:
    last, total = played[-1].match, totals(played)
    version = last.rules_version or 1
    out.say(f"{counted(len(played), 'match', 'matches')} of {last.game}, seed {seed}, rules version {version}")
    shares = [
        *((f"{name} wins", share) for name, share in zip(last.players, total.wins_by_seat, strict=True)),
        ("First mover wins", total.first_mover_wins),
        ("Drawn", total.drawn),
        ("Won by the book", total.won_by_the_book),
        *((f"Ended: {how.replace('_', ' ')} ({ending})", share) for (how, ending), share in total.endings.items()),
    ]
    rows = [(name, *_share_words(share)) for name, share in shares if share]
    out.columns(rows, heads=("", "matches", " share", "95% interval"), indent=2)
    lengths = [
        (name, f"median {median(counts):g}, shortest {counts[0]}, longest {counts[-1]}")
        for name, counts in (("Turns", total.turns), ("Entries", total.entries))
        if counts
    ]
    out.columns(lengths, indent=2)
    out.say(f"See the last one with: matchctl replay {last.id}")


def _share_words(share: Share) -> tuple[str, str, str]:
    low, high = share.interval
    return f"{share.count:>7,}", f"{share.fraction:>6.1%}", f"{low:.1%} to {high:.1%}"
