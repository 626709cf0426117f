"""The arguments and flags that several commands share."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from match_api.v1.log_pb2 import Setting
from match_api.v1.service_pb2 import MatchPlan
from match_domain.analysis.bots import BOTS
from match_domain.engine.errors import bad_request, quoted
from match_domain.engine.spec import GameSpec
from match_domain.games import GAMES, find_game, newest_game
from matchctl.files.materials_file import read_materials

_WHERE, _MATCH = "Where the matches are", "The match"
_LARGEST = 2**31 - 1

Json = Annotated[bool, Option("--json", help="Print JSON Lines, and nothing else, on standard output.")]
StoreFlag = Annotated[
    str,
    Option(
        "--store",
        envvar="MATCHCTL_STORE",
        metavar="PATH|URL",
        help="A SQLite file, or a postgresql:// URL.",
        rich_help_panel=_WHERE,
    ),
]
Server = Annotated[
    str,
    Option(
        "--server",
        envvar="MATCHCTL_SERVER",
        metavar="HOST:PORT",
        help="Use this server, with the token or ticket in MATCHCTL_TOKEN.",
        rich_help_panel=_WHERE,
    ),
]
MatchName = Annotated[str, Argument(metavar="MATCH", help="An id, a unique prefix of one, or a log file.")]
GameName = Annotated[str, Argument(metavar="GAME", help=", ".join(GAMES), autocompletion=lambda: list(GAMES))]
LabelFilter = Annotated[list[str] | None, Option("--label", metavar="K=V", help="Only matches with this label.")]
BOT_NAMES = f"{', '.join(BOTS)}, or your own as package.module:function"
Bots = Annotated[
    list[str] | None,
    Option("--bot", metavar="BOT", help=f"{BOT_NAMES}. Once for all seats, or once for each. Default: greedy."),
]

Players = Annotated[
    list[str] | None,
    Option("--player", metavar="NAME", help="A player, once for each seat.", rich_help_panel=_MATCH),
]
Seats = Annotated[
    int | None,
    Option("--seats", min=1, max=_LARGEST, metavar="N", help="The number of seats.", rich_help_panel=_MATCH),
]
RulesVersion = Annotated[
    int | None,
    Option("--rules-version", min=1, max=_LARGEST, metavar="N", help="The version of the rules. Default: the newest."),
]
Options = Annotated[
    list[str] | None,
    Option("--option", metavar="K=V", help="A game option; see `matchctl games`.", rich_help_panel=_MATCH),
]
Labels = Annotated[
    list[str] | None,
    Option("--label", metavar="K=V", help="A label, such as round=1.", rich_help_panel=_MATCH),
]
Board = Annotated[
    Path | None,
    Option("--board", metavar="FILE", help="A board in place of the house one.", rich_help_panel=_MATCH),
]
Cards = Annotated[
    Path | None,
    Option("--cards", metavar="FILE", help="A card set in place of the house one.", rich_help_panel=_MATCH),
]
Encoding = Annotated[
    str,
    Option(
        "--encoding",
        metavar="NAME",
        help="The encoding of your files that are not Unicode, such as cp1250 or mac_roman.",
    ),
]
Clock = Annotated[
    int | None,
    Option("--clock", min=1, max=_LARGEST, metavar="SECONDS", help="Time for each decision.", rich_help_panel=_MATCH),
]
Hold = Annotated[bool, Option("--hold", help="Keep the log closed until `rule release`.", rich_help_panel=_MATCH)]
Private = Annotated[bool, Option("--private", help="Keep spectators out.", rich_help_panel=_MATCH)]


def settings(flag: str, pairs: Iterable[str] | None) -> list[Setting]:
    parsed = []
    for pair in pairs or ():
        name, equals, value = pair.partition("=")
        if not equals or not name.strip():
            raise bad_request(f"{flag} takes NAME=VALUE, not {quoted(pair)}.")
        parsed.append(Setting(name=name, value=value))
    return parsed


def label_filter(pairs: Iterable[str] | None) -> dict[str, str]:
    wanted: dict[str, str] = {}
    for label in settings("--label", pairs):
        if wanted.setdefault(label.name.strip().lower(), label.value) != label.value:
            raise bad_request(f"No match has two values for the label {quoted(label.name)}. Give it once.")
    return wanted


def game_spec(game: str, rules_version: int | None) -> GameSpec:
    return find_game(game, rules_version) if rules_version else newest_game(game)


def match_plan(
    game: str,
    rules_version: int,
    players: list[str] | None,
    seats: int | None,
    options: list[str] | None,
    labels: list[str] | None,
    board: Path | None,
    cards: Path | None,
    private: bool,
    clock: int | None,
    hold: bool,
    encoding: str = "",
) -> MatchPlan:
    return MatchPlan(
        game=game,
        rules_version=rules_version,
        players=players,
        seats=seats or 0,
        options=settings("--option", options),
        labels=settings("--label", labels),
        materials=read_materials(find_game(game, rules_version), board, cards, encoding) if board or cards else None,
        private=private,
        clock_seconds=clock or 0,
        hold=hold,
    )
