"""The commands for a round's time, calls for a judge, and penalties."""

import re
from typing import Annotated

from typer import Argument, Option

from match_api.v1 import tournament_log_pb2 as log
from match_domain.engine.errors import bad_request, quoted
from match_domain.engine.text import either
from match_domain.tournament.story import PENALTIES
from matchctl.commands import flags
from matchctl.commands.tournament import context as shared
from matchctl.commands.tournament.context import TournamentContext
from matchctl.terminal.tournament.records import table_record
from matchctl.terminal.tournament.rounds import print_time

_KINDS = {words.replace(" ", "-"): kind for kind, words in PENALTIES.items()}
_LOSSES = (_KINDS["game-loss"], _KINDS["match-loss"])
_ALSO = {"dq": "disqualification", "disqualify": "disqualification", "warn": "warning"}


def time(
    name: shared.Name,
    call: Annotated[bool, Option("--call", help="Call time now. Five minutes remain.")] = False,
    minutes: Annotated[
        int | None, Option("--extend", min=1, max=24 * 60, metavar="MINUTES", help="For --table, or else for all.")
    ] = None,
    table: shared.TableNumber = None,
    reason: shared.Reason = "",
    as_json: flags.Json = False,
    store: flags.StoreFlag = "",
    server: flags.Server = "",
) -> None:
    """Show the time left and what each seat has used, call time, or extend it."""
    if call and (minutes or table):
        raise bad_request("--call is for the whole round. Leave out --extend and --table.")
    with TournamentContext(name, store, server, as_json) as context:
        if call:
            context.record(log.TournamentEvent(time_called=log.TimeCalled()), reason)
        elif minutes:
            extended = log.TimeExtended(table=table or 0, seconds=60 * minutes)
            context.record(log.TournamentEvent(time_extended=extended), reason)
        else:
            paired = context.overview.round
            if not paired.number or (table or 0) > len(paired.tables):
                raise bad_request(
                    f"Round {paired.number} has no table {table}." if paired.number else "No round is paired."
                )
            tables = (
                [paired.tables[table - 1]] if table else [one for one in paired.tables if not one.HasField("result")]
            )
            for one in tables:
                context.out.record(table_record(one) | {"seconds_used": [seat.seconds_used for seat in one.players]})
            print_time(context.out, paired, tables)


def call(
    link: Annotated[str, Argument(metavar="LINK", help="Your link.")],
    as_json: flags.Json = False,
    store: flags.StoreFlag = "",
    server: flags.Server = "",
) -> None:
    """Call a judge to your table."""
    with TournamentContext(link, store, server, as_json) as context:
        if context.link is None:
            raise bad_request(
                "A player calls a judge, with their link. To call time: matchctl tournament time T --call"
            )
        context.record(log.TournamentEvent(judge_called=log.JudgeCalled()))


def answer(
    name: shared.Name,
    player: Annotated[str, Argument(metavar="PLAYER", help="Who called. Default: the only one who has.")] = "",
    reason: shared.Reason = "",
    as_json: flags.Json = False,
    store: flags.StoreFlag = "",
    server: flags.Server = "",
) -> None:
    """Record that a judge has seen to a call. `show` lists the calls."""
    with TournamentContext(name, store, server, as_json) as context:
        number = context.player(player) if player else 0
        calls = [one for one in context.overview.calls if number in (0, one.player.number)]
        if not calls:
            raise bad_request(f"{context.names[number]} has no call waiting." if number else "No call is waiting.")
        if len(calls) > 1:
            raise bad_request(f"Say whose call it is: {either(quoted(one.player.name) for one in calls)}.")
        context.record(log.TournamentEvent(call_answered=log.CallAnswered(entry=calls[0].entry)), reason)


def penalty(
    name: shared.Name,
    player: shared.PlayerName,
    kind: Annotated[str, Argument(metavar="KIND", help=f"{either(_KINDS)}.", autocompletion=lambda: list(_KINDS))],
    reason: Annotated[str, Option("--reason", metavar="TEXT", help="Why. Everyone can read it.")],
    round: Annotated[
        int | None,
        Option("--round", min=1, max=shared.LARGEST, metavar="R", help="For a match loss at a table that has ended."),
    ] = None,
    as_json: flags.Json = False,
    store: flags.StoreFlag = "",
    server: flags.Server = "",
) -> None:
    """Give a warning, a game loss, a match loss or a disqualification."""
    word = re.sub(r"[ _]", "-", kind.strip().lower())
    if (found := _KINDS.get(_ALSO.get(word, word))) is None:
        raise bad_request(f"A penalty is {either(_KINDS)}, not {quoted(kind)}.")
    with TournamentContext(name, store, server, as_json) as context:
        given = log.PenaltyGiven(player=context.player(player), kind=found, round=round or 0)
        out = (table for table in context.overview.round.tables if not table.HasField("result"))
        playing = any(one.number == given.player for table in out for one in table.players)
        context.record(log.TournamentEvent(penalty_given=given), reason)
        if found in _LOSSES and not (playing or round):
            context.out.note("It falls on the player's next table. For one that has ended, give match-loss --round R.")


def lift(
    name: shared.Name,
    entry: Annotated[int, Argument(metavar="ENTRY", help="The entry that gave it. `show --player` lists them.")],
    reason: Annotated[str, Option("--reason", metavar="TEXT", help="Why. Everyone can read it.")],
    as_json: flags.Json = False,
    store: flags.StoreFlag = "",
    server: flags.Server = "",
) -> None:
    """Take a penalty back."""
    if not 0 < entry <= shared.LARGEST:
        raise bad_request(f"Entry {entry} is not a penalty.")
    with TournamentContext(name, store, server, as_json) as context:
        done = context.record(log.TournamentEvent(penalty_lifted=log.PenaltyLifted(entry=entry)), reason)
        given = next(context.tournament.entries(after=entry - 1)).event.penalty_given
        if given.kind != _KINDS["warning"] and not done.tournament.plan.paper:
            context.out.note("If it decided an online game, that result stands. To change it: matchctl rule result")
