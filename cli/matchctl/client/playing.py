"""Takes a seat with a deck from a file, and keeps the match's final log."""

from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from match_api.cards.v1.deck_pb2 import Deck
from match_api.v1.service_pb2 import MatchPlan
from match_domain.engine.errors import MatchError, Reason, bad_request
from match_domain.log.chain import BrokenChainError
from match_domain.match.match import Match
from match_domain.match.opening import draft_opening
from match_service.auth.tickets import Ticket
from matchctl.client.seat_client import SeatClient, SeatOptions
from matchctl.client.source import MatchSource
from matchctl.files.decks import read_deck
from matchctl.files.log_file import log_text
from matchctl.files.text import write_text
from matchctl.home import Home


@dataclass
class DeckFile:
    path: Path
    encoding: str = ""
    # What the player should know of how it was last read.
    remarks: list[str] = field(default_factory=list)


def check_plan(plan: MatchPlan, deck_file: DeckFile | None) -> None:
    """Refuse a wrong option or deck before there is a match to leave behind."""
    _read_deck(deck_file, Match(draft_opening(plan)))


def join(source: MatchSource, ticket: Ticket, deck_file: DeckFile | None, options: SeatOptions) -> SeatClient:
    try:
        return source.client.join(ticket, partial(_read_deck, deck_file), options)
    except MatchError as error:
        if error.code == Reason.REASON_NOT_FOUND and not source.server:
            raise bad_request(
                "The ticket names no server, and its match is not in the store here. Add --server."
            ) from None
        raise


def keep_final_log(home: Home, seat: SeatClient) -> None:
    """Save the released log in the player's home.

    It is kept even if it is not what the seat was shown, since it is then evidence.
    """
    entries = seat.read_log()
    write_text(home.log(seat.match_id), log_text(entries))
    for number, update in enumerate(seat.updates, 1):
        if number > len(entries) or entries[number - 1].hash != update.hash:
            raise BrokenChainError(number, "receipts", "The final log is not the one that this seat was shown in play.")


def _read_deck(deck_file: DeckFile | None, match: Match) -> Deck | None:
    if deck_file is None:
        return None
    deck_file.remarks.clear()
    setup, note = match.setup, deck_file.remarks.append
    return read_deck(deck_file.path, match.spec, setup.materials, deck_file.encoding, note, setup.options)
