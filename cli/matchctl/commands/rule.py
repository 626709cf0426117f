from collections.abc import Callable, Sequence
from typing import Annotated

import typer

from match_api.v1.log_pb2 import AddTime, Cause, Note, Pause, Release, Reseat, Result, Resume, Rewind, Ruling
from match_domain.match.errors import bad_request
from match_domain.match.rulings import MAX_ADDED_SECONDS
from matchctl.commands import flags
from matchctl.commands.desk import Desk
from matchctl.commands.viewers import find_seat
from matchctl.render.summaries import summary_record
from matchctl.scenes.outcomes import tell_intervention, tell_result

command = typer.Typer(help="Record an organiser's ruling. Each has an author and a reason, and erases nothing.")

Match = Annotated[str, typer.Argument(metavar="MATCH", help="An id, or a unique prefix of one.")]
Why = Annotated[str, typer.Option("--reason", metavar="TEXT", help="Why. The players can read it.")]
Seats = list[str] | None


def _plain(name: str, summary: str, ruling: Ruling) -> None:
    @command.command(name, help=summary)
    def rule(
        match: Match, reason: Why, as_json: flags.Json = False, store: flags.StoreFlag = "", server: flags.Server = ""
    ) -> None:
        _rule(Desk(store, server, as_json), match, reason, lambda _: ruling)


_plain("pause", "Stop the clocks, and refuse actions until a resume.", Ruling(pause=Pause()))
_plain("resume", "End a pause.", Ruling(resume=Resume()))
_plain("note", "Put the reason on record, and change nothing.", Ruling(note=Note()))
_plain("release", "Lift the hold that `new --hold` put on the log.", Ruling(release=Release()))


@command.command("add-time")
def add_time(
    match: Match,
    reason: Why,
    seconds: Annotated[int, typer.Option(min=1, max=MAX_ADDED_SECONDS, help="How much.")],
    seat: Annotated[str, typer.Option(metavar="SEAT", help="A number or a name. Default: every seat.")] = "",
    as_json: flags.Json = False,
    store: flags.StoreFlag = "",
    server: flags.Server = "",
) -> None:
    """Extend a seat's open decision, or else its next one."""

    def ruling(players: Sequence[str]) -> Ruling:
        return Ruling(add_time=AddTime(seat=find_seat(players, seat) if seat else 0, seconds=seconds))

    _rule(Desk(store, server, as_json), match, reason, ruling)


@command.command()
def result(
    match: Match,
    reason: Why,
    wins: Annotated[Seats, typer.Option("--win", "--winner", metavar="SEAT", help="A seat that wins.")] = None,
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

    Seats that are not named lose. If only losers are named and one seat is left, it wins.
    """
    if not (wins or losses or draws or voids):
        raise bad_request("Say how it ends, as in --win SEAT, --draw all or --void all.")

    def ruling(players: Sequence[str]) -> Ruling:
        winners, losers, drawn, voided = (_seats(players, names) for names in (wins, losses, draws, voids))
        if losers & (winners | drawn | voided):
            raise bad_request("A seat is given a loss and another result as well.")
        unnamed = set(range(1, len(players) + 1)) - losers
        if not (winners or drawn or voided) and len(unnamed) > 1:
            raise bad_request("Say how it ends for the other seats too, with --win, --draw or --void.")
        winners = winners if winners or drawn or voided else unnamed
        return Ruling(result=Result(winners=sorted(winners), drawn=sorted(drawn), voided=sorted(voided)))

    _rule(Desk(store, server, as_json), match, reason, ruling)


@command.command()
def rewind(
    match: Match,
    reason: Why,
    at: Annotated[int, typer.Option(min=0, max=2**31, metavar="N", help="The last entry that stands.")],
    as_json: flags.Json = False,
    store: flags.StoreFlag = "",
    server: flags.Server = "",
) -> None:
    """End an unfinished match as superseded, and continue it after entry N with new dice."""
    _rule(Desk(store, server, as_json), match, reason, lambda _: Ruling(rewind=Rewind(at=at)))


@command.command()
def reseat(
    match: Match,
    reason: Why,
    seat: Annotated[str, typer.Option(metavar="SEAT", help="A number or a name.")],
    as_json: flags.Json = False,
    store: flags.StoreFlag = "",
    server: flags.Server = "",
) -> None:
    """Revoke a seat's ticket and key, and issue a new ticket."""
    _rule(Desk(store, server, as_json), match, reason, lambda names: Ruling(reseat=Reseat(seat=find_seat(names, seat))))


def _seats(players: Sequence[str], names: Seats) -> set[int]:
    if "all" in [name.lower() for name in names or ()] and "all" not in [player.lower() for player in players]:
        return set(range(1, len(players) + 1))
    return {find_seat(players, name) for name in names or ()}


def _rule(desk: Desk, name: str, reason: str, draft: Callable[[Sequence[str]], Ruling]) -> None:
    with desk:
        before = desk.client.view(name).match
        cause = Cause(ruling=draft(before.players))
        cause.ruling.reason = reason
        ruled = desk.client.rule(before.id, cause.ruling)
    out, match = desk.out, ruled.match
    record = summary_record(match) | {"entry": ruled.entry, "tickets": list(ruled.tickets)}
    out.record(record | ({"fork": summary_record(ruled.fork)} if ruled.HasField("fork") else {}))
    cause.ruling.organiser = "you"
    if ruled.HasField("fork"):
        cause.ruling.rewind.fork_id = ruled.fork.id
    out.say(f"Entry {ruled.entry} of {match.id}: {tell_intervention(match.players, cause)}")
    if cause.ruling.HasField("result"):
        out.say((tell_result(match.game, match.players, match.result), "bold"))
    elif cause.ruling.HasField("reseat"):
        out.columns([(match.players[cause.ruling.reseat.seat - 1], ruled.tickets[0])], indent=2)
    elif ruled.tickets:
        out.say("`matchctl play` follows by itself, with the ticket that it has. Other clients need these:")
        out.columns(zip(match.players, ruled.tickets, strict=True), indent=2)
