from pathlib import Path
from typing import Annotated

import typer

from match_api.cards.v1.deck_pb2 import Deck
from match_api.v1.service_pb2 import ReadLogRequest
from match_domain.log.chain import BrokenChainError
from match_domain.match.bots import check_bot
from match_domain.match.errors import MatchError, Reason, bad_request
from match_domain.match.match import Match
from match_service.tickets import Ticket
from matchctl.client.seat import Habits, Seat
from matchctl.commands import flags
from matchctl.commands.desk import Desk
from matchctl.files.decks import read_deck
from matchctl.files.log_file import log_text
from matchctl.files.text import write_text
from matchctl.render.summaries import summary_record
from matchctl.scenes.outcomes import how_it_stands


def command(
    ticket: Annotated[str, typer.Argument(metavar="TICKET", help="The ticket that `new` or `fork` printed.")],
    bot: Annotated[str, typer.Option(metavar=flags.BOT_NAMES, help="The bot that plays the seat.")],
    deck: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your deck list. Default: one of the set's ready decks.")
    ] = None,
    as_json: flags.Json = False,
    store: flags.StoreFlag = "",
    server: flags.Server = "",
) -> None:
    """Take a seat and play it to the end. The receipts and the final log are kept in MATCHCTL_HOME."""
    check_bot(bot)
    held = Ticket.parse(ticket)
    with Desk(store, server or held.address, as_json) as desk:
        out, seat = desk.out, _join(desk, held, deck)
        out.say(f"Seat {seat.number} of match {seat.match_id} is played by the {bot} bot.")
        if not seat._match.era.seated and not seat._match.over:
            out.note(how_it_stands(seat._match))
        seat.play(bot)
        out.record(summary_record(seat.summary) | {"seat": seat.number})
        out.say((how_it_stands(seat._match), "bold"))
        if seat.summary.released:
            _keep_log(desk, seat)
            out.say(f"See it again with: matchctl replay {seat.match_id}")
        else:
            out.say("The log is on hold. Once the organiser releases it, this same command fetches it.")


def _join(desk: Desk, ticket: Ticket, deck_file: Path | None) -> Seat:
    def deck(match: Match) -> Deck | None:
        return read_deck(deck_file, match.spec, match.terms.materials) if deck_file else None

    try:
        return desk.client._join(ticket, deck, Habits(receipts=desk.home.receipts))
    except MatchError as error:
        if error.code == Reason.REASON_NOT_FOUND and not desk.server:
            raise bad_request(
                "The ticket names no server, and its match is not in the store here. Add --server."
            ) from None
        raise


def _keep_log(desk: Desk, seat: Seat) -> None:
    responses = desk.client._service.stream("ReadLog", ReadLogRequest(), str(seat._ticket))
    entries = [entry for response in responses for entry in response.entries]
    write_text(desk.home.log(seat.match_id), log_text(entries))
    for number, update in enumerate(seat.updates, 1):
        if number > len(entries) or entries[number - 1].hash != update.hash:
            raise BrokenChainError(number, "receipts", "The final log is not the one that this seat was shown in play.")
