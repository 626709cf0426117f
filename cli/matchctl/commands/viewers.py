"""A match through the eyes that `--as` names."""

import os
from collections.abc import Sequence

from match_api.v1.log_pb2 import Entry, Sight
from match_domain.log.chain import BrokenChainError, Chain
from match_domain.log.replay import check_entry_number, own_entries, sights
from match_domain.match.errors import MatchError, Reason, bad_request, quoted
from match_domain.match.match import SPECTATOR
from match_domain.match.text import tidy
from match_service.tickets import TICKET_PREFIX, Ticket
from matchctl.commands.desk import Desk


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


def read_sights(
    desk: Desk, match: str, eyes: str, at: int | None, *, or_the_actor: bool = False
) -> tuple[list[Sight], int | None]:
    """The log up to `at` as a viewer saw it, and that viewer. A look at a live match is the last resort.

    With no `eyes` the view is the fullest allowed, or with `or_the_actor` that of the seat that caused the last entry.
    """
    if desk.file_named(match):
        entries = desk.entries(match)
    else:
        try:
            entries = desk.client.read_log(match)
        except MatchError as error:
            if error.code not in (Reason.REASON_NOT_RELEASED, Reason.REASON_BAD_CREDENTIAL):
                raise
            seen = [update.sight for update in desk.client.watch(match, follow=False)]
            # Wrong flags are refused before anything is recorded.
            check_entry_number(len(seen) if at is None else at, len(seen))
            viewer, own = find_viewer(seen[0].cause.opening.players, eyes), _own_viewer(desk)
            if own is not None and viewer in (None, own):
                return seen[:at], own
            if viewer == SPECTATOR:
                return seen[:at], own or SPECTATOR
            entries = desk.stored_entries(match)
    check_entry_number(len(entries) if at is None else at, len(entries))
    _warn_if_altered(desk, entries)
    viewer = find_viewer(own_entries(entries)[0].cause.opening.players, eyes)
    if viewer is None and or_the_actor:
        viewer = entries[:at][-1].cause.seat or None
    return sights(entries[:at], viewer), viewer


def _own_viewer(desk: Desk) -> int | None:
    """What the caller is entitled to without a look. None for an organiser."""
    credential = os.environ.get("MATCHCTL_TOKEN", "").strip().lower()
    if not desk.server or (credential and not credential.startswith(TICKET_PREFIX)):
        return None
    return Ticket.parse(credential).seat if credential else SPECTATOR


def _warn_if_altered(desk: Desk, entries: Sequence[Entry]) -> None:
    chain = Chain()
    try:
        for entry in entries:
            chain.accept_entry(entry, check_signature=entry is entries[-1])
    except BrokenChainError as error:
        desk.out.note(
            (
                f"This log was altered at entry {error.entry}, so do not trust it. An audit will say more.",
                "bold red",
            )
        )
