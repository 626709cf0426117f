"""`matchctl tournament new`, `simulate` and `list`."""

import re
import secrets
from typing import Annotated

from typer import Argument, Option

from match_api.v1.tournament_pb2 import TournamentPlan
from match_domain.games import GAMES
from match_domain.tournament.plan import MAX_PLAYERS
from matchctl.client.tournament import Tournament
from matchctl.client.tournaments import FORMATS, create_tournament, format_named, list_tournaments, simulate_tournament
from matchctl.commands import flags
from matchctl.commands.context import CommandContext
from matchctl.commands.tournament.context import LARGEST
from matchctl.terminal.tournament.records import status_word, tournament_record
from matchctl.terminal.tournament.standings import print_standings
from matchctl.terminal.tournament.summaries import print_next_step, print_plan, progress_words

_PANEL = "The tournament"
_BEST_SHOWN = 8


def _number(flag: str, metavar: str, words: str) -> object:
    return Option(flag, min=1, max=LARGEST, metavar=metavar, help=words, rich_help_panel=_PANEL)


def _text(flag: str, metavar: str, words: str) -> object:
    return Option(flag, metavar=metavar, help=words, rich_help_panel=_PANEL, show_default=False)


Game = Annotated[str, Option("--game", metavar="GAME", help=", ".join(GAMES), autocompletion=lambda: list(GAMES))]
Format = Annotated[str, _text("--format", "FORMAT", f"{', '.join(FORMATS)}. Default: swiss.")]
Rounds = Annotated[int | None, _number("--rounds", "N", "Swiss rounds. Default: the usual number for the players.")]
Cut = Annotated[int | None, _number("--cut", "N", "After the Swiss rounds, the best N play a knockout.")]
BestOf = Annotated[int | None, _number("--best-of", "N", "A table of two plays a series of up to N games.")]
Points = Annotated[str, _text("--points", "W,D,L", "For a win, a draw and a loss. Default: 3,1,0.")]
TieBreaks = Annotated[
    str,
    _text(
        "--tie-breaks",
        "LIST",
        "Of omw, gw, ogw, buchholz, buchholz-cut1, sonneborn-berger and head-to-head; or none. Default: omw,gw,ogw.",
    ),
]
RoundMinutes = Annotated[int | None, _number("--round-minutes", "M", "The time for a round. Default: no limit.")]
Paper = Annotated[bool, Option("--paper", help="Every table is played with real cards.", rich_help_panel=_PANEL)]
Hold = Annotated[bool, Option("--hold", help="Keep the logs closed until the close.", rich_help_panel="The match")]


def new(
    name: Annotated[str, Argument(metavar="NAME", help="What it is called. It is public.")],
    game: Game,
    format: Format = "swiss",
    rounds: Rounds = None,
    cut: Cut = None,
    best_of: BestOf = None,
    points: Points = "",
    tie_breaks: TieBreaks = "",
    round_minutes: RoundMinutes = None,
    paper: Paper = False,
    seats: flags.Seats = None,
    rules_version: flags.RulesVersion = None,
    options: flags.Options = None,
    labels: flags.Labels = None,
    board: flags.Board = None,
    cards: flags.Cards = None,
    clock: flags.Clock = None,
    hold: Hold = False,
    private: flags.Private = False,
    encoding: flags.Encoding = "",
    as_json: flags.Json = False,
    store: flags.StoreFlag = "",
    server: flags.Server = "",
) -> None:
    """Open a tournament."""
    plan = _plan(name, format, rounds, cut, best_of, points, tie_breaks, round_minutes, paper)
    with CommandContext(store, server, as_json, may_create=True) as context:
        version = context.rules_version(game, rules_version)
        plan.match.CopyFrom(
            flags.match_plan(game, version, None, seats, options, labels, board, cards, private, clock, hold, encoding)
        )
        created = create_tournament(context.source.client, plan)
        context.out.record(tournament_record(created))
        print_plan(context.out, created)
        print_next_step(context.out, created)


def simulate(
    game: Game,
    players: Annotated[int, Option("--players", min=2, max=MAX_PLAYERS, metavar="N", help="How many bots.")],
    name: Annotated[str, Argument(metavar="NAME", help="Default: Simulation, and the seed.")] = "",
    seed: Annotated[
        int | None, Option(min=-(2**63), max=2**63 - 1, metavar="S", help="The same seed gives the same games.")
    ] = None,
    format: Format = "swiss",
    rounds: Rounds = None,
    cut: Cut = None,
    best_of: BestOf = None,
    points: Points = "",
    tie_breaks: TieBreaks = "",
    round_minutes: RoundMinutes = None,
    paper: Paper = False,
    seats: flags.Seats = None,
    rules_version: flags.RulesVersion = None,
    options: flags.Options = None,
    labels: flags.Labels = None,
    board: flags.Board = None,
    cards: flags.Cards = None,
    clock: flags.Clock = None,
    hold: Hold = False,
    private: flags.Private = False,
    encoding: flags.Encoding = "",
    as_json: flags.Json = False,
    store: flags.StoreFlag = "",
    server: flags.Server = "",
) -> None:
    """Have bots play a whole tournament into the store."""
    seed = secrets.randbelow(10**9) if seed is None else seed
    plan = _plan(name or f"Simulation {seed}", format, rounds, cut, best_of, points, tie_breaks, round_minutes, paper)
    with CommandContext(store, server, as_json, may_create=True) as context:
        out, version = context.out, context.rules_version(game, rules_version)
        plan.match.CopyFrom(
            flags.match_plan(game, version, None, seats, options, labels, board, cards, private, clock, hold, encoding)
        )
        told = 0
        for summary in simulate_tournament(context.source.client, plan, players, seed):
            if summary.round > told:
                told = summary.round
                out.say(f"Round {told} of {summary.rounds} is played.")
        out.record(tournament_record(summary) | {"seed": seed})
        if not as_json:
            print_standings(out, Tournament(context.source.client, summary.id).standings(), _BEST_SHOWN)
            print_next_step(out, summary)


def list_all(as_json: flags.Json = False, store: flags.StoreFlag = "", server: flags.Server = "") -> None:
    """List the tournaments, newest first."""
    with CommandContext(store, server, as_json) as context:
        rows = []
        for one in list_tournaments(context.source.client):
            context.out.record(tournament_record(one))
            stands = progress_words(one) if status_word(one) == "running" else status_word(one)
            rows.append((one.id[:8], one.plan.match.game, str(one.players), stands, one.plan.name))
        if rows:
            context.out.columns(rows, heads=("id", "game", "players", "status", "name"))
        else:
            context.out.say("There is no tournament yet. Open one: matchctl tournament new NAME --game GAME")


def _plan(
    name: str,
    format: str,
    rounds: int | None,
    cut: int | None,
    best_of: int | None,
    points: str,
    tie_breaks: str,
    round_minutes: int | None,
    paper: bool,
) -> TournamentPlan:
    return TournamentPlan(
        name=name,
        format=format_named(format),
        rounds=rounds or 0,
        cut=cut or 0,
        best_of=best_of or 0,
        points=points,
        tie_breaks=[one.strip() for one in re.split("[,;]", tie_breaks) if one.strip()],
        round_minutes=round_minutes or 0,
        paper=paper,
    )
