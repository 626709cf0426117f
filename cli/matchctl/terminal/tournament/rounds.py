"""Prints a round: its tables, its time, and the calls for a judge."""

from collections.abc import Sequence

from google.protobuf.timestamp_pb2 import Timestamp

from match_api.v1 import tournament_pb2 as api
from match_domain.match.clocks import milliseconds
from match_domain.scenes.parts import counted, listed
from match_domain.tournament.story import PENALTIES
from match_service.runtime.heartbeat import now
from matchctl.terminal.output import Output, width_of
from matchctl.terminal.text import clock_text

_WIDTH = 80
# What the table's number and the match's id take of it, with the gaps.
_FIXED = 19


def print_round(out: Output, summary: api.TournamentSummary, paired: api.Round) -> None:
    title = f"{paired.title} (round {paired.number}" if paired.knockout else f"{paired.title}"
    title += f" of {summary.rounds}" + ")" * paired.knockout + ", paired by hand" * paired.by_hand
    timed = paired.HasField("deadline") and any(not table.HasField("result") for table in paired.tables)
    out.say([(f"{title}.", "bold"), (f" {_round_time(paired)}" if timed else "", "")])
    print_tables(out, paired.tables)
    for bye in paired.byes:
        worth = "" if paired.knockout else f", for {bye.points:g} point{'s' * (bye.points != 1)}"
        out.say(f"{bye.name} has a {'requested ' * bye.requested}bye{worth}.", hang=2)


def print_tables(out: Output, tables: Sequence[api.RoundTable]) -> None:
    """How a table stands goes beside its players, or below them if the lines would be too long."""
    rows = [(str(one.number), _match(one), _players(one), _standing(one)) for one in tables]
    if not rows:
        return
    fits = _FIXED + sum(max(width_of(row[column]) for row in rows) for column in (2, 3)) <= _WIDTH
    lines: list[tuple[str, ...]] = []
    for table, (number, match, players, stands) in zip(tables, rows, strict=True):
        earlier = [f"Before: {one.text}" for one in reversed(table.earlier_results)]
        if fits:
            lines += [(number, match, players, stands), *(("", "", "", text) for text in earlier)]
        else:
            lines += [(number, match, players), *(("", "", f"  {text}") for text in (stands, *earlier) if text)]
    out.columns(lines, heads=("table", "match", "players", "")[: 3 + fits])


def print_roster(out: Output, players: Sequence[api.Player]) -> None:
    out.say((f"{counted(len(players), 'player')}.", "bold"))
    out.columns(
        (f"{one.number:>3}", one.name, "dropped" if one.dropped else "deck registered" * one.has_deck)
        for one in players
    )


def print_calls(out: Output, calls: Sequence[api.JudgeCall]) -> None:
    for call in calls:
        where = f" to table {call.table}" * bool(call.table)
        waited = clock_text(max(0, now() - milliseconds(call.time)) // 1000)
        out.say((f"{call.player.name} has called a judge{where}, and has waited {waited}.", "bold yellow"), hang=2)


def print_time(out: Output, paired: api.Round, tables: Sequence[api.RoundTable]) -> None:
    if not tables:
        out.say(f"{paired.title} is over.")
        return
    out.say([(f"{paired.title}. ", "bold"), (_round_time(paired), "")])
    rows = []
    for table in tables:
        left = _left(table.deadline) if table.HasField("deadline") and not table.HasField("result") else ""
        used = ", ".join(f"{one.name} {clock_text(one.seconds_used)}" for one in table.players)
        rows.append(
            (str(table.number), left or "-", _standing(table) if table.paper or table.HasField("result") else used)
        )
    out.columns(rows, heads=("table", "left", "time used"))


def _match(table: api.RoundTable) -> str:
    return "paper" if table.paper else table.games[-1].match_id[:8] if table.games else "-"


def _players(table: api.RoundTable) -> str:
    return (" v " if len(table.players) == 2 else ", ").join(one.name for one in table.players)


def _standing(table: api.RoundTable) -> str:
    if table.HasField("result"):
        return table.result.text
    told = ["Needs a judge."] * table.needs_judge
    if table.paper:
        names = {one.number: one.name for one in table.players}
        for one in table.players:
            if one.HasField("slip"):
                score = f" {one.slip.score.won}-{one.slip.score.lost}" * (one.slip.score.won > 1)
                result = (
                    f"{names[one.slip.winner]} won" if one.slip.winner else "a draw" if one.slip.drawn else "no winner"
                )
                told.append(f"{one.name} says {result}{score}.")
    elif table.games and not table.needs_judge:
        if len(table.games) > 1:
            told.append(f"Game {len(table.games)}, at {'-'.join(str(one.games_won) for one in table.players)}.")
        absent = [one.name for one in table.players if not one.joined]
        everyone = len(absent) == len(table.players)
        told.append("Not begun." if everyone else f"Waiting for {listed(absent)}." if absent else "In play.")
    told += [f"{one.name} has a {PENALTIES[kind]}." for one in table.players for kind in one.penalties]
    return " ".join(told)


def _round_time(paired: api.Round) -> str:
    if not paired.HasField("deadline"):
        return "It has no time limit."
    left = _left(paired.deadline)
    return "Time has been called." if paired.time_called or not left else f"{left} left."


def _left(deadline: Timestamp) -> str:
    seconds = round((milliseconds(deadline) - now()) / 1000)
    return clock_text(seconds) if seconds > 0 else ""
