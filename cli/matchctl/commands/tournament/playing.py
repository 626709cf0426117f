"""`matchctl play LINK` follows a player through a tournament."""

from pathlib import Path

from match_domain.engine.errors import MatchError, Reason, bad_request
from matchctl.commands.tournament.context import TournamentContext
from matchctl.commands.tournament.players import read_own_deck
from matchctl.terminal.tournament.following import LinkPlayer


def play_link(
    context: TournamentContext, bot: str | None, deck_file: Path | None, encoding: str, auto_decline: bool
) -> None:
    assert context.link is not None
    try:
        place = context.tournament.place()
    except MatchError as error:
        if error.code in (Reason.REASON_NOT_FOUND, Reason.REASON_BAD_CREDENTIAL) and not context.source.server:
            raise bad_request(
                f"{error}\nThe link names no server. If the tournament is on one, add --server."
            ) from None
        raise
    deck = read_own_deck(context, deck_file, encoding) if deck_file else None
    if deck is not None and deck != place.deck and not place.done:
        context.tournament.register_deck(deck)
        context.out.say("Your deck is legal, and registered.")
    LinkPlayer(context.out, context.source, context.link, bot, deck, auto_decline).play()
