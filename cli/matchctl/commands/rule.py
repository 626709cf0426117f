from collections.abc import Callable, Sequence
from typing import Annotated

import typer

from match_api.v1.log_pb2 import AddTime, Note, Pause, Release, Reseat, Result, Resume, Rewind, Ruling
from match_api.v1.service_pb2 import MatchSummary
from match_domain.match.errors import MatchError, Reason, bad_request
from match_domain.match.rulings import MAX_ADDED_SECONDS
from matchctl.commands import flags
from matchctl.commands.desk import Desk
from matchctl.commands.viewers import find_seat
from matchctl.render.summaries import summary_record
from matchctl.scenes.outcomes import tell_result, tell_ruling

command = typer.Typer(help="Record an organiser's ruling. Each has an author and a reason, and erases nothing.")

Match = Annotated[str, typer.Argument(metavar="MATCH", help="An id, or a unique prefix of one.")]
Why = Annotated[str, typer.Option("--reason", metavar="TEXT", help="Why. The players can read it.")]
MatchOrRound = Annotated[str, typer.Argument(metavar="[MATCH]", help="An id, or a unique prefix of one.")]
Round = Annotated[list[str] | None, typer.Option("--label", metavar="K=V", help="Every match with this label.")]
Seats = list[str] | None
# Makes a ruling from the players' names.
Draft = Callable[[Sequence[str]], Ruling]


def _plain(name: str, summary: str, ruling: Ruling) -> None:
    @command.command(name, help=summary)
    def rule(
        reason: Why,
        match: MatchOrRound = "",
        labels: Round = None,
        as_json: flags.Json = False,
        store: flags.StoreFlag = "",
        server: flags.Server = "",
    ) -> None:
        _rule(Desk(store, server, as_json), match, reason, lambda _: ruling, labels)


_plain("pause", "Stop the clocks, and refuse actions until a resume.", Ruling(pause=Pause()))
_plain("resume", "End a pause.", Ruling(resume=Resume()))
_plain("note", "Put the reason on record, and change nothing.", Ruling(note=Note()))
_plain("release", "Lift the hold that `new --hold` put on the log.", Ruling(release=Release()))


@command.command("add-time")
def add_time(
    reason: Why,
    seconds: Annotated[int, typer.Option(min=1, max=MAX_ADDED_SECONDS, help="How much.")],
    match: MatchOrRound = "",
    labels: Round = None,
    seat: Annotated[str, typer.Option(metavar="SEAT", help="A number or a name. Default: every seat.")] = "",
    as_json: flags.Json = False,
    store: flags.StoreFlag = "",
    server: flags.Server = "",
) -> None:
    """Extend a seat's open decision, or else its next one."""

    def ruling(players: Sequence[str]) -> Ruling:
        return Ruling(add_time=AddTime(seat=find_seat(players, seat) if seat else 0, seconds=seconds))

    if seat and labels:
        raise bad_request("--seat names a seat of one match, so it does not go with --label.")
    _rule(Desk(store, server, as_json), match, reason, ruling, labels)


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


def _rule(desk: Desk, name: str, reason: str, draft: Draft, labels: list[str] | None = None) -> None:
    if bool(name) == bool(labels):
        raise bad_request("Name one match, or choose several with --label.")
    with desk:
        if name:
            _rule_on(desk, desk.client.view(name).match, reason, draft)
            return
        matches = [match for match in desk.client.matches(labels=flags.label_filter(labels)) if not match.what_if]
        ruled = 0
        for match in reversed(matches):
            try:
                _rule_on(desk, match, reason, draft)
                ruled += 1
            except MatchError as error:
                if error.code != Reason.REASON_RULING_IMPOSSIBLE:
                    raise
                desk.out.note(f"Left out {match.id}: {error}")
        if not ruled:
            raise bad_request("There is no match with those labels that this ruling fits.")


def _rule_on(desk: Desk, before: MatchSummary, reason: str, draft: Draft) -> None:
    ruling = Ruling(reason=reason)
    ruling.MergeFrom(draft(before.players))
    ruled = desk.client.rule(before.id, ruling)
    out, match = desk.out, ruled.match
    record = summary_record(match) | {"entry": ruled.entry, "tickets": list(ruled.tickets)}
    if ruled.HasField("fork"):
        ruling.rewind.fork_id, record["fork"] = ruled.fork.id, summary_record(ruled.fork)
    out.record(record)
    out.say(f"Entry {ruled.entry} of {match.id} {tell_ruling(match.players, ruling)}")
    if ruling.HasField("result"):
        out.say((tell_result(match.game, match.players, match.result), "bold"))
    elif ruling.HasField("reseat"):
        out.columns([(match.players[ruling.reseat.seat - 1], ruled.tickets[0])], indent=2)
    elif ruled.tickets:
        out.say("`matchctl play` follows by itself, with the ticket that it has. Other clients need these:")
        out.columns(zip(match.players, ruled.tickets, strict=True), indent=2)
