import re
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from match_api.cards.v1.deck_pb2 import Deck
from match_api.v1.service_pb2 import ReadLogRequest
from match_domain.engine.bots import BOTS, check_bot
from match_domain.engine.errors import MatchError, Reason, bad_request
from match_domain.games import GAMES, find_game
from match_domain.log.chain import BrokenChainError
from match_domain.match.match import Match
from match_domain.match.opening import draft_opening
from match_domain.review.outcomes import how_it_stands
from match_service.auth.tickets import TICKET_PREFIX, Ticket
from matchctl.client.seat import Habits, Seat
from matchctl.commands import flags
from matchctl.commands.context import CommandContext
from matchctl.files.decks import read_deck
from matchctl.files.log_file import log_text
from matchctl.files.text import write_text
from matchctl.terminal.screens import require_terminal
from matchctl.terminal.screens.practice import Practice
from matchctl.terminal.screens.sitting import Sitting
from matchctl.terminal.summaries import summary_record

_WHAT = """A ticket, to take its seat. A game, to start a match against bots.
A match with --at, to play on from there against bots. Or the id of a match against bots that you left."""
_NO_SCREEN = "A bot needs none: matchctl play TICKET --bot greedy"


def command(
    what: Annotated[str, typer.Argument(metavar="TICKET|GAME|MATCH", help=_WHAT, autocompletion=lambda: list(GAMES))],
    bot: Annotated[
        str | None,
        typer.Option(
            metavar=flags.BOT_NAMES,
            help="With a ticket, the bot that plays in your place. Otherwise your opponents; default: greedy.",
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
    players: flags.Players = None,
    seats: flags.Seats = None,
    options: flags.Options = None,
    cards: flags.Cards = None,
    board: flags.Board = None,
    as_json: flags.Json = False,
    store: flags.StoreFlag = "",
    server: flags.Server = "",
) -> None:
    """Play in the terminal, or have a bot take a seat. The receipts and the final log are kept in MATCHCTL_HOME."""
    if bot is not None:
        check_bot(bot)
    if at is None:
        _refuse({"--same-dice": same_dice or None}, "anything but --at N")
    for_games = {"--player": players, "--seats": seats, "--option": options, "--cards": cards, "--board": board}
    name, context = what.strip().lower(), CommandContext(store, server, as_json, may_create=True)
    if name.startswith(TICKET_PREFIX) and not Path(what).is_file():
        ticket = Ticket.parse(what)
        _refuse(for_games | {"--seat": seat, "--at": at}, "a ticket, which is for one seat of a match that exists")
        with CommandContext(store, server or ticket.address, as_json) as context:
            _play_ticket(context, ticket, bot, deck)
    elif at is not None:
        _refuse(for_games, "--at, as a fork keeps its parent's terms")
        require_terminal("Playing", "Bots need none: matchctl fork MATCH --at N --playout")
        with context:
            play_practice(context, Practice.of_fork(context, what, at, same_dice, seat, bot or BOTS[0]), deck)
    elif name not in GAMES and (kept := Practice.kept(context, name)):
        _refuse(for_games | {"--seat": seat, "--bot": bot}, "a match that has begun")
        require_terminal("Playing", _NO_SCREEN)
        with CommandContext(kept.store or store, server or kept.server, as_json) as context:
            play_practice(context, kept, deck)
    elif name not in GAMES and (re.fullmatch(r"[0-9a-f]{1,16}", name) or Path(what).is_file()):
        raise bad_request(
            "That is no match against bots that you left unfinished."
            " To play on from one of its entries, add --at N. To take a seat in it, give the seat's ticket."
        )
    else:
        plan = flags.match_plan(find_game(what).id, players, seats, options, None, board, cards, False, None, False)
        # A wrong option or deck is refused before there is a match to leave behind.
        _read_deck(deck, Match(draft_opening(plan)))
        require_terminal("Playing", "Bots need none: matchctl simulate GAME")
        with context:
            play_practice(context, Practice.of_game(context, plan, seat, bot or BOTS[0]), deck)


def play_practice(context: CommandContext, practice: Practice, deck_file: Path | None = None) -> None:
    tickets = [Ticket.parse(ticket) for ticket in practice.tickets]
    own = tickets.pop(practice.seat - 1)
    seat = _play_in_person(context, own, deck_file, tickets, practice.bot)
    _report(context, seat, f"Take it up again with: matchctl play {practice.match_id}")
    if seat.result is not None:
        practice.forget(context)


def _refuse(given: Mapping[str, object], beside: str) -> None:
    for flag, value in given.items():
        if value not in (None, "", []):
            raise bad_request(f"{flag} does not go with {beside}. Leave it out.")


def _play_ticket(context: CommandContext, ticket: Ticket, bot: str | None, deck_file: Path | None) -> None:
    if bot is None:
        require_terminal("Playing in person", "Add --bot greedy to have a bot play the seat.")
        seat = _play_in_person(context, ticket, deck_file)
    else:
        seat = _join(context, ticket, deck_file, Habits(receipts=context.home.receipts))
        context.out.say(f"Seat {seat.number} of match {seat.match_id} is played by the {bot} bot.")
        if not seat._match.era.seated and not seat._match.over:
            context.out.note(how_it_stands(seat._match))
        seat.play(bot)
    _report(context, seat, "Run the same command to take your seat again.")


def _play_in_person(
    context: CommandContext, ticket: Ticket, deck_file: Path | None, bots: Sequence[Ticket] = (), bot: str = ""
) -> Seat:
    # Here, so that a bot does not wait for Textual to load.
    from matchctl.terminal.screens.player import Player

    with Sitting(partial(_join, context, ticket, deck_file), context.home.receipts) as sitting:
        for other in bots:
            sitting.add_bot(partial(_join, context, other, None), bot)
        if failure := Player(sitting, _unused_deck(sitting.seat, deck_file)).run_to_the_end():
            raise failure
    return sitting.seat


def _report(context: CommandContext, seat: Seat, way_back: str) -> None:
    out = context.out
    if not seat.updates:
        # The person left between a rewind and the first news of its fork.
        out.say(way_back)
        return
    match = seat._match
    out.record(summary_record(seat.summary) | {"seat": seat.number})
    if match.result is None:
        clock = " Your clock runs while you are away." * bool(match.clocks.limit and seat.number not in match.resigned)
        state = "You are out of it" if seat.number in match.resigned else "You have not resigned"
        out.say(f"Match {seat.match_id} is not over. {state}.{clock}")
        out.say((way_back, "bold"))
        return
    out.say((how_it_stands(match), "bold"))
    if match.released:
        _keep_log(context, seat)
        out.say(f"See it again with: matchctl replay {seat.match_id}")
    else:
        out.say("The log is on hold. Once the organiser releases it, this same command fetches it.")


def _read_deck(deck_file: Path | None, match: Match) -> Deck | None:
    return read_deck(deck_file, match.spec, match.setup.materials) if deck_file else None


def _join(context: CommandContext, ticket: Ticket, deck_file: Path | None, habits: Habits) -> Seat:
    try:
        seat = context.client._join(ticket, partial(_read_deck, deck_file), habits)
    except MatchError as error:
        if error.code == Reason.REASON_NOT_FOUND and not context.server:
            raise bad_request(
                "The ticket names no server, and its match is not in the store here. Add --server."
            ) from None
        raise
    if remark := _unused_deck(seat, deck_file):
        context.out.note(remark)
    return seat


def _unused_deck(seat: Seat, deck_file: Path | None) -> str:
    if deck_file is None or seat._brought_deck:
        return ""
    why = "the match is over" if seat._match.over else "this seat has already joined, and keeps the deck that it has"
    return f"The deck is not used: {why}."


def _keep_log(context: CommandContext, seat: Seat) -> None:
    responses = context.client._service.stream("ReadLog", ReadLogRequest(), str(seat._ticket))
    entries = [entry for response in responses for entry in response.entries]
    write_text(context.home.log(seat.match_id), log_text(entries))
    for number, update in enumerate(seat.updates, 1):
        if number > len(entries) or entries[number - 1].hash != update.hash:
            raise BrokenChainError(number, "receipts", "The final log is not the one that this seat was shown in play.")
