"""`matchctl play` takes a seat, follows a link through a tournament, or starts a match against bots."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

import typer

from match_domain.analysis.bots import BOTS
from match_domain.engine.errors import bad_request
from match_domain.games import GAMES, find_game
from match_service.auth.links import is_link
from match_service.auth.tickets import TICKET_PREFIX, Ticket
from matchctl.client.own_bots import load_bot
from matchctl.client.playing import DeckFile, check_plan
from matchctl.client.practice import Practice
from matchctl.commands import flags
from matchctl.commands.context import CommandContext
from matchctl.terminal.playing import play_practice, play_practice_in_browser, play_ticket
from matchctl.terminal.screens import require_terminal

_WHAT = """A ticket, to take its seat. A link, to play a whole tournament. A game, to start a match against bots.
A match with --at, to play on from there against bots. Or the id of a match against bots that you left."""
_NO_SCREEN = "A bot needs none: matchctl play TICKET --bot greedy"


def command(
    what: Annotated[
        str, typer.Argument(metavar="TICKET|LINK|GAME|MATCH", help=_WHAT, autocompletion=lambda: list(GAMES))
    ],
    bot: Annotated[
        str | None,
        typer.Option(
            "--bot",
            metavar="BOT",
            help=f"{flags.BOT_NAMES}. With a ticket or link, it plays in your place. Otherwise it is your opponent;"
            " default: greedy.",
        ),
    ] = None,
    deck: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your deck list. Default: one of the set's ready decks.")
    ] = None,
    seat: Annotated[
        str,
        typer.Option("--seat", "--as", metavar="SEAT", help="Your seat. Default: 1, or in a fork the next to decide."),
    ] = "",
    at: Annotated[int | None, typer.Option(metavar="N", help="Fork MATCH after entry N, and play on.")] = None,
    same_dice: Annotated[bool, typer.Option("--same-dice", help="With --at, keep the match's own dice.")] = False,
    auto_decline: Annotated[
        bool, typer.Option("--auto-decline", help="When you can only decline, do so for you after a short random wait.")
    ] = False,
    web: Annotated[bool, typer.Option("--web", help="Play against the bots in a browser on this machine.")] = False,
    players: flags.Players = None,
    seats: flags.Seats = None,
    rules_version: flags.RulesVersion = None,
    options: flags.Options = None,
    cards: flags.Cards = None,
    board: flags.Board = None,
    encoding: flags.Encoding = "",
    as_json: flags.Json = False,
    store: flags.StoreFlag = "",
    server: flags.Server = "",
) -> None:
    """Play in the terminal, or have a bot take a seat. The receipts and the final log are kept in MATCHCTL_HOME."""
    if bot is not None:
        load_bot(bot)
    if at is None:
        _refuse({"--same-dice": same_dice or None}, "anything but --at N")
    for_games = {"--player": players, "--seats": seats, "--option": options, "--cards": cards, "--board": board}
    for_games["--rules-version"] = rules_version
    name, context = what.strip().lower(), CommandContext(store, server, as_json, may_create=True)
    deck_file = DeckFile(deck, encoding) if deck else None
    if web:
        _refuse({"--auto-decline": auto_decline or None}, "--web")
        _refuse({"--server or MATCHCTL_SERVER": server}, "--web, which plays on the local store")

    def require_screen(way_out: str) -> None:
        if not web:
            require_terminal("Playing", way_out)

    def play(context: CommandContext, practice: Practice) -> None:
        if web:
            play_practice_in_browser(context.out, context.source, practice, deck_file)
        else:
            play_practice(context.out, context.source, practice, deck_file, auto_decline)

    if is_link(what) and not Path(what).is_file():
        # Here, so that a single match does not wait for the rules of tournaments to load.
        from matchctl.commands.tournament.context import TournamentContext
        from matchctl.commands.tournament.playing import play_link

        _refuse(for_games | {"--seat": seat, "--at": at, "--web": web or None}, "a link, which is for a tournament")
        with TournamentContext(what, store, server, as_json) as following:
            _check_player(bot, auto_decline)
            play_link(following, bot, deck, encoding, auto_decline)
    elif name.startswith(TICKET_PREFIX) and not Path(what).is_file():
        _refuse({"--web": web or None}, "a ticket, whose page is on its own server, at /play#TICKET")
        ticket = Ticket.parse(what)
        _refuse(for_games | {"--seat": seat, "--at": at}, "a ticket, which is for one seat of a match that exists")
        _check_player(bot, auto_decline)
        with CommandContext(store, server or ticket.address, as_json) as context:
            play_ticket(context.out, context.source, ticket, bot, deck_file, auto_decline)
    elif at is not None:
        _refuse(for_games, "--at, as a fork keeps its parent's terms")
        require_screen("Bots need none: matchctl fork MATCH --at N --playout")
        with context:
            practice = Practice.of_fork(context.source, what, at, same_dice, seat, bot or BOTS[0])
            play(context, practice)
    elif name not in GAMES and (kept := Practice.kept(context.source, name)):
        _refuse(for_games | {"--seat": seat, "--bot": bot}, "a match that has begun")
        if kept.server:
            _refuse({"--web": web or None}, "a match that is on a server")
        require_screen(_NO_SCREEN)
        with CommandContext(kept.store or store, server or kept.server, as_json) as context:
            play(context, kept)
    elif name not in GAMES and (re.fullmatch(r"[0-9a-f]{1,16}", name) or Path(what).is_file()):
        raise bad_request(
            "That is no match against bots that you left unfinished."
            " To play on from one of its entries, add --at N. To take a seat in it, give the seat's ticket."
        )
    else:
        with context:
            game, version = find_game(what).id, context.rules_version(what, rules_version)
            plan = flags.match_plan(
                game, version, players, seats, options, None, board, cards, False, None, False, encoding
            )
            check_plan(plan, deck_file)
            require_screen("Bots need none: matchctl simulate GAME")
            practice = Practice.of_game(context.source, plan, seat, bot or BOTS[0])
            play(context, practice)


def _check_player(bot: str | None, auto_decline: bool) -> None:
    if bot is None:
        require_terminal("Playing in person", "Add --bot greedy to have a bot play the seat.")
    else:
        _refuse({"--auto-decline": auto_decline or None}, "a bot in your place, which answers every decision")


def _refuse(given: Mapping[str, object], beside: str) -> None:
    for flag, value in given.items():
        if value not in (None, "", []):
            raise bad_request(f"{flag} does not go with {beside}. Leave it out.")
