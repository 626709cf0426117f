"""Prints the standings, what one rank rests on, and lists of acts."""

from collections.abc import Sequence

from match_api.v1 import tournament_pb2 as api
from match_domain.scenes.parts import counted, listed
from matchctl.terminal.output import Output
from matchctl.terminal.tournament.summaries import progress_words

_PERCENTAGES = ("omw", "gw", "ogw")


def print_standings(out: Output, view: api.GetStandingsResponse, best: int | None = None) -> None:
    """With `best`, only so many lines."""
    summary, names = view.tournament, view.tournament.plan.tie_breaks
    out.say((f"{summary.plan.name}: {_when(summary)}", "bold"), hang=2)
    lines = view.standings[:best]
    rows = [
        (
            str(line.rank),
            line.player.name,
            f"{line.points:g}",
            f"{line.wins}-{line.draws}-{line.losses}" + "*" * bool(line.reported),
            *map(_tie_break, names, line.tie_breaks),
            _remark(line),
        )
        for line in lines
    ]
    out.columns(rows, heads=("rank", "player", "points", "W-D-L", *names, ""))
    if len(lines) < len(view.standings):
        out.say(f"All {len(view.standings):,} players: matchctl tournament standings {summary.id[:8]}")
    if any(line.reported for line in lines):
        out.say("* Includes a result that was reported on a slip. No log of the play backs it.")


def rank_words(summary: api.TournamentSummary, line: api.Standing) -> str:
    final = summary.status >= api.TournamentStatus.TOURNAMENT_STATUS_FINISHED
    rank = f"rank {line.rank} of {summary.players:,}" + " so far" * (not final)
    points = f"{line.points:g} point{'s' * (line.points != 1)}"
    record = [counted(line.wins, "win"), counted(line.draws, "draw"), counted(line.losses, "loss", "losses")]
    remark = f" ({_remark(line)})" * bool(_remark(line))
    return f"{line.player.name}: {rank}{remark}, with {points} from {listed(record)}."


def print_rank(out: Output, summary: api.TournamentSummary, rank: api.ExplainRankResponse) -> None:
    out.say((rank_words(summary, rank.standing), "bold"), hang=2)
    for comparison in rank.comparisons:
        out.say(comparison, hang=2)
    if rank.rounds:
        out.say()
        rows = [row for played in rank.rounds for row in _round_rows(played, rank.standing.player.number)]
        out.columns(rows, heads=("round", "table", "points", "result"))
    for one in rank.tie_breaks if rank.rounds else ():
        out.say()
        out.say([(f"{one.title} ({one.name}): {_tie_break(one.name, one.value)}", "bold")])
        out.say(f"  {one.meaning}", hang=2)
        out.columns((_term_row(term) for term in one.terms), indent=2)
        out.say(f"  {one.formula}", hang=2)
    if rank.penalties:
        out.say()
        out.say(("Penalties", "bold"))
        out.columns(((f"entry {act.entry}", act.text) for act in rank.penalties), indent=2)


def print_acts(out: Output, acts: Sequence[api.Act]) -> None:
    rows = [(f"{act.time.ToDatetime():%m-%d %H:%M}", act.match_id[:8] or "-", str(act.entry), act.text) for act in acts]
    out.columns(rows, heads=("time (UTC)", "match", "entry", "act"))


def _when(summary: api.TournamentSummary) -> str:
    if summary.status >= api.TournamentStatus.TOURNAMENT_STATUS_FINISHED:
        return "final standings"
    if summary.tables_out:
        return f"in {progress_words(summary)}, with {counted(summary.tables_out, 'table')} out"
    return f"after {progress_words(summary)}" if summary.round else "before round 1"


def _tie_break(name: str, value: float) -> str:
    return f"{value:.2%}" if name in _PERCENTAGES else f"{value:g}"


def _remark(line: api.Standing) -> str:
    left = "disqualified" if line.player.disqualified else "dropped" * line.player.dropped
    return ", ".join(filter(None, [line.placing, left]))


def _round_rows(played: api.PlayerRound, player: int) -> list[tuple[str, str, str, str]]:
    table = played.table
    others = [one.name for one in table.players if one.number != player]
    text = played.text + f" against {listed(others)}" if others else played.text
    if played.title != f"Round {played.round}":
        text = f"{played.title}: {text}"
    more = [f"Before: {one.text}" for one in reversed(table.earlier_results)]
    for game in table.games:
        if len(table.games) > 1 or game.earlier_results:
            more.append(f"Game {game.number} ({game.match_id[:8]}): {game.result or 'No result yet.'}")
        more += [f"  Before: {earlier}" for earlier in reversed(game.earlier_results)]
    first = (str(played.round), str(table.number or "-"), f"{played.points:g}", text)
    return [first, *(("", "", "", f"  {line}") for line in more)]


def _term_row(term: api.TieBreakTerm) -> tuple[str, str, str, str]:
    note = term.note or "left out" * (not term.counted)
    return f"round {term.round}" * bool(term.round), term.opponent.name, f"{round(term.value, 4):g}", note
