"""What may go into a tournament's log, beyond its rules. An audit does not apply these, as they may change."""

import re
from collections.abc import Iterator

from match_api.v1.tournament_log_pb2 import TournamentEntry
from match_domain.engine.errors import MatchError, Reason, bad_request
from match_domain.match.envelopes import has_unknown_fields
from match_domain.tournament.state import TournamentState

# Beyond it, only what ends the tournament is written. At about 600 bytes each, the log then still fits a file.
MAX_ENTRIES = 130_000
MAX_PAIRINGS = 200
# Between two pairings, for each link.
MAX_OWN_ENTRIES = 30

EMAIL = re.compile(r"[\w.+'-]{1,64}@[\w-]{1,63}(\.[\w-]{1,63})*\.[^\W\d_]{2,}")
CREDENTIAL = re.compile(r"token\.[0-9a-f]{32}|\.[0-9a-f]{16}\.[0-9a-f]{32}", re.IGNORECASE)
_ENDING_IT = ("game_ended", "time_called", "time_ran_out", "round_unpaired", "closed")


def admit(state: TournamentState, entry: TournamentEntry) -> None:
    kind = entry.event.WhichOneof("kind")
    if has_unknown_fields(entry):
        raise bad_request("The request has fields that this server does not know.")
    for what, text in _public_texts(entry):
        # The text is not repeated, since errors get pasted and logged too.
        if EMAIL.search(text) or CREDENTIAL.search(text):
            held = "an email address" if EMAIL.search(text) else "a link, ticket or token"
            raise bad_request(f"{what} holds {held}, and a tournament's log is public. Leave that out.")
    if entry.player and state.own_entries[entry.player] >= MAX_OWN_ENTRIES:
        raise _over_limit(f"A link makes at most {MAX_OWN_ENTRIES} entries in a round. Go to a judge.")
    if kind == "round_paired" and len(state.pairings) >= MAX_PAIRINGS:
        raise _over_limit(f"A tournament is paired at most {MAX_PAIRINGS} times, counting rounds that were unpaired.")
    if state.number >= MAX_ENTRIES and kind not in _ENDING_IT:
        raise _over_limit(f"A tournament's log holds {MAX_ENTRIES:,} entries. Finish or unpair the round, and close.")


def _public_texts(entry: TournamentEntry) -> Iterator[tuple[str, str]]:
    event = entry.event
    yield "The organiser's name", entry.organiser
    yield "The reason", entry.reason
    yield "The tournament's name", event.opened.name
    yield "The name", event.player_renamed.name
    for label in event.opened.labels:
        yield "A label", f"{label.name} {label.value}"
    for place, player in enumerate(event.players_added.players, 1):
        yield "The name" if len(event.players_added.players) == 1 else f"Name {place} in the list", player.name


def _over_limit(message: str) -> MatchError:
    return MatchError(Reason.REASON_OVER_LIMIT, message)
