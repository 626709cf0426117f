"""A match through the eyes that `--as` names."""

import os
from collections.abc import Sequence
from dataclasses import dataclass

from match_api.v1.log_pb2 import Entry, Sight
from match_domain.engine.errors import MatchError, Reason, bad_request, quoted
from match_domain.engine.text import tidy
from match_domain.log.chain import BrokenChainError, Chain
from match_domain.log.replay import check_entry_number, own_entries, sights
from match_domain.match.state import SPECTATOR
from match_service.auth.tickets import TICKET_PREFIX, Ticket
from matchctl.commands.context import CommandContext


def find_seat(players: Sequence[str], name: str) -> int:
    """A seat by its number, or else by its player's name."""
    wanted = tidy(name).casefold()
    for names in (
        [str(seat) for seat in range(1, len(players) + 1)],
        [player.casefold() for player in players],
    ):
        if wanted in names:
            return names.index(wanted) + 1
    seats = ", ".join(f"{seat} ({player})" for seat, player in enumerate(players, 1))
    raise bad_request(f"This match has no seat {quoted(name)}. Its seats are {seats}.")


def find_viewer(players: Sequence[str], name: str) -> int | None:
    """None for the full view."""
    if not name:
        return None
    return SPECTATOR if name.strip().lower() == "spectator" else find_seat(players, name)


@dataclass(frozen=True)
class Reading:
    """As much of a match as the caller may know, and the viewer to show it to. None is the full view."""

    viewer: int | None
    # The whole log or, where that is still secret, what the viewer was sent of it.
    entries: Sequence[Entry] = ()
    sent: Sequence[Sight] = ()

    @property
    def viewpoints(self) -> list[int | None]:
        if not self.entries:
            return [self.viewer]
        return [None, *range(1, len(self.entries[0].cause.opening.players) + 1), SPECTATOR]

    def seen_by(self, viewer: int | None, at: int | None = None) -> list[Sight]:
        return sights(self.entries[:at], viewer) if self.entries else list(self.sent[:at])

    def alteration(self) -> str:
        """A warning if the chain is broken."""
        chain = Chain()
        try:
            for entry in self.entries:
                chain.accept_entry(entry, check_signature=entry is self.entries[-1])
        except BrokenChainError as error:
            return f"This log was altered at entry {error.entry}, so do not trust it."
        return ""


def read_match(context: CommandContext, match: str, eyes: str, at: int | None) -> Reading:
    """With no `eyes` the view is the fullest allowed. A look at a live match is the last resort."""
    try:
        entries = context.entries(match) if context.file_named(match) else context.client.read_log(match)
    except MatchError as error:
        if error.code not in (Reason.REASON_NOT_RELEASED, Reason.REASON_BAD_CREDENTIAL):
            raise
        sent = [update.sight for update in context.client.watch(match, follow=False)]
        # Wrong flags are refused before anything is recorded.
        check_entry_number(len(sent) if at is None else at, len(sent))
        viewer, own = find_viewer(sent[0].cause.opening.players, eyes), _own_viewer(context)
        if viewer == SPECTATOR or (own is not None and viewer in (None, own)):
            return Reading(own or SPECTATOR, sent=sent)
        entries = context.stored_entries(match)
    check_entry_number(len(entries) if at is None else at, len(entries))
    return Reading(find_viewer(own_entries(entries)[0].cause.opening.players, eyes), entries)


def read_sights(
    context: CommandContext, match: str, eyes: str, at: int | None, *, or_the_actor: bool = False
) -> tuple[list[Sight], int | None]:
    """The log up to `at` as a viewer saw it, and that viewer.

    With `or_the_actor`, the full view gives way to that of the seat that caused the last entry.
    """
    reading = read_match(context, match, eyes, at)
    warn_if_altered(context, reading)
    viewer = reading.viewer
    if viewer is None and or_the_actor:
        viewer = reading.entries[:at][-1].cause.seat or None
    return reading.seen_by(viewer, at), viewer


def warn_if_altered(context: CommandContext, reading: Reading) -> None:
    if warning := reading.alteration():
        context.out.note((f"{warning} An audit will say more.", "bold red"))


def _own_viewer(context: CommandContext) -> int | None:
    """What the caller is entitled to without a look. None for an organiser."""
    credential = os.environ.get("MATCHCTL_TOKEN", "").strip().lower()
    if not context.server or (credential and not credential.startswith(TICKET_PREFIX)):
        return None
    return Ticket.parse(credential).seat if credential else SPECTATOR
