"""`matchctl rule` records an organiser's ruling."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated

import typer

from match_api.v1.log_pb2 import AddTime, Note, Pause, Release, Remove, Reseat, Resume, Rewind, Ruling
from match_api.v1.service_pb2 import RuleResponse
from match_domain.engine.errors import bad_request
from match_domain.match.rulings import MAX_ADDED_SECONDS
from match_domain.review.outcomes import tell_result, tell_ruling
from match_domain.review.viewers import find_seat
from match_domain.scenes.parts import counted
from match_service.auth.tickets import check_address
from matchctl.client.rulings import Draft, matches_to_rule_on, result_ruling, rule_on, rule_on_each
from matchctl.commands import flags
from matchctl.commands.context import CommandContext
from matchctl.terminal.output import Output
from matchctl.terminal.summaries import summary_record

command = typer.Typer(help="Record an organiser's ruling. Each has an author and a reason, and erases nothing.")

Why = Annotated[str, typer.Option("--reason", metavar="TEXT", help="Why. The players can read it.")]
Match = Annotated[str, typer.Argument(metavar="[MATCH]", help="An id, or a unique prefix of one.")]
Round = Annotated[list[str] | None, typer.Option("--label", metavar="K=V", help="Every match with this label.")]
Table = Annotated[
    list[str] | None, typer.Option("--label", metavar="K=V", help="The one match with these labels, such as table=3.")
]
Address = Annotated[str, typer.Option(metavar="HOST:PORT", help="Where players reach the server, for new tickets.")]
Seats = list[str] | None


def _plain(name: str, summary: str, ruling: Ruling) -> None:
    @command.command(name, help=summary)
    def rule(
        reason: Why,
        match: Match = "",
        labels: Round = None,
        as_json: flags.Json = False,
        store: flags.StoreFlag = "",
        server: flags.Server = "",
    ) -> None:
        _rule(CommandContext(store, server, as_json), match, labels, reason, lambda _: ruling, several=True)


_plain("pause", "Stop the clocks, and refuse actions until a resume.", Ruling(pause=Pause()))
_plain("resume", "End a pause.", Ruling(resume=Resume()))
_plain("note", "Put the reason on record, and change nothing.", Ruling(note=Note()))
_plain("release", "Lift the hold that `new --hold` put on the log.", Ruling(release=Release()))


@command.command("add-time")
def add_time(
    reason: Why,
    seconds: Annotated[int, typer.Option(min=1, max=MAX_ADDED_SECONDS, metavar="N", help="How much.")],
    match: Match = "",
    labels: Round = None,
    seat: Annotated[str, typer.Option(metavar="SEAT", help="A number or a name. Default: every seat.")] = "",
    as_json: flags.Json = False,
    store: flags.StoreFlag = "",
    server: flags.Server = "",
) -> None:
    """Extend a seat's open decision, or else its next one."""

    def ruling(players: Sequence[str]) -> Ruling:
        return Ruling(add_time=AddTime(seat=find_seat(players, seat) if seat else 0, seconds=seconds))

    _rule(CommandContext(store, server, as_json), match, labels, reason, ruling, several=not seat)


@command.command()
def result(
    reason: Why,
    match: Match = "",
    labels: Table = None,
    wins: Annotated[Seats, typer.Option("--win", metavar="SEAT", help="A seat that wins.")] = None,
    losses: Annotated[Seats, typer.Option("--loss", metavar="SEAT|all", help="A seat that loses.")] = None,
    draws: Annotated[Seats, typer.Option("--draw", metavar="SEAT|all", help="A seat that draws.")] = None,
    voids: Annotated[
        Seats, typer.Option("--void", metavar="SEAT|all", help="A seat for which it does not count.")
    ] = None,
    as_json: flags.Json = False,
    store: flags.StoreFlag = "",
    server: flags.Server = "",
) -> None:
    """Give the result, before, during or after play.

    Seats that are not named lose, to a winner or to seats that draw. One that is left alone beside losers wins.
    """
    if not (wins or losses or draws or voids):
        raise bad_request("Say how it ends, as in --win SEAT, --draw all or --void all.")
    ruling = partial(result_ruling, wins=wins or (), losses=losses or (), draws=draws or (), voids=voids or ())
    _rule(CommandContext(store, server, as_json), match, labels, reason, ruling)


@command.command()
def rewind(
    reason: Why,
    at: Annotated[int, typer.Option(min=0, max=2**31, metavar="N", help="The last entry that stands.")],
    match: Match = "",
    labels: Table = None,
    address: Address = "",
    as_json: flags.Json = False,
    store: flags.StoreFlag = "",
    server: flags.Server = "",
) -> None:
    """End an unfinished match as superseded, and continue it after entry N with new dice."""
    _rule(
        CommandContext(store, server, as_json),
        match,
        labels,
        reason,
        lambda _: Ruling(rewind=Rewind(at=at)),
        address=address,
    )


@command.command()
def reseat(
    reason: Why,
    seat: Annotated[str, typer.Option(metavar="SEAT", help="A number or a name.")],
    match: Match = "",
    labels: Table = None,
    address: Address = "",
    as_json: flags.Json = False,
    store: flags.StoreFlag = "",
    server: flags.Server = "",
) -> None:
    """Revoke a seat's ticket and key, and issue a new ticket."""

    def ruling(players: Sequence[str]) -> Ruling:
        return Ruling(reseat=Reseat(seat=find_seat(players, seat)))

    _rule(CommandContext(store, server, as_json), match, labels, reason, ruling, address=address)


@command.command()
def remove(
    reason: Why,
    seat: Annotated[str, typer.Option(metavar="SEAT", help="A number or a name.")],
    match: Match = "",
    labels: Table = None,
    as_json: flags.Json = False,
    store: flags.StoreFlag = "",
    server: flags.Server = "",
) -> None:
    """Take one seat out of a match of three or four. It loses, and the rest play on."""

    def ruling(players: Sequence[str]) -> Ruling:
        return Ruling(remove=Remove(seat=find_seat(players, seat)))

    _rule(CommandContext(store, server, as_json), match, labels, reason, ruling)


def _rule(
    context: CommandContext,
    name: str,
    labels: list[str] | None,
    reason: str,
    draft: Draft,
    *,
    several: bool = False,
    address: str = "",
) -> None:
    if bool(name) == bool(labels):
        raise bad_request("Name one match, or choose with --label.")
    address = address and check_address(address)
    with context:
        out, client = context.out, context.source.client
        matches = matches_to_rule_on(client, name, flags.label_filter(labels), several=several)
        if len(matches) == 1:
            _print_ruling(out, *rule_on(client, matches[0], reason, draft, address))
            return
        left_out = rule_on_each(client, matches, reason, draft, partial(_print_ruling, out))
    for why, ids in left_out.items():
        some = ", ".join(match_id[:8] for match_id in ids[:5]) + ", ..." * (len(ids) > 5)
        out.note(f"Left out {counted(len(ids), 'match', 'matches')} ({some}): {why}")
    if sum(map(len, left_out.values())) == len(matches):
        raise bad_request("There is no match with those labels that this ruling fits.")


def _print_ruling(out: Output, ruling: Ruling, ruled: RuleResponse) -> None:
    match = ruled.match
    record = summary_record(match) | {"entry": ruled.entry, "tickets": list(ruled.tickets)}
    if ruled.HasField("fork"):
        record["fork"] = summary_record(ruled.fork)
    out.record(record)
    out.say(f"Entry {ruled.entry} of {match.id} {tell_ruling(match.players, ruling)}")
    if ruling.HasField("result") or (ruling.HasField("remove") and match.HasField("result")):
        out.say((tell_result(match.game, match.players, match.result), "bold"))
    elif ruling.HasField("reseat"):
        out.columns([(match.players[ruling.reseat.seat - 1], ruled.tickets[0])], indent=2)
    elif ruled.tickets:
        out.say("`matchctl play` follows by itself, with the ticket that it has. Other clients need these:")
        out.columns(zip(match.players, ruled.tickets, strict=True), indent=2)
