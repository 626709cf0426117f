"""Reads as much of a match as the caller may know, for the viewpoint that `--as` names."""

import os

from match_domain.engine.errors import MatchError, Reason
from match_domain.log.replay import check_entry_number, own_entries
from match_domain.match.state import SPECTATOR
from match_domain.review.viewers import VisibleLog, find_viewer
from match_service.auth.tickets import TICKET_PREFIX, Ticket
from matchctl.client.source import MatchSource


def read_match(source: MatchSource, match: str, viewpoint: str, at: int | None) -> VisibleLog:
    """Read a match for showing.

    With no `viewpoint` the view is the fullest allowed. A look at a live match is the last resort.
    """
    try:
        entries = source.entries_without_look(match)
    except MatchError as error:
        if error.code not in (Reason.REASON_NOT_RELEASED, Reason.REASON_BAD_CREDENTIAL):
            raise
        sent = [update.sight for update in source.client.watch(match, follow=False)]
        # Wrong flags are refused before anything is recorded.
        check_entry_number(len(sent) if at is None else at, len(sent))
        viewer, own = find_viewer(sent[0].cause.opening.players, viewpoint), _own_viewer(source)
        if viewer == SPECTATOR or (own is not None and viewer in (None, own)):
            return VisibleLog(own or SPECTATOR, sent=sent)
        entries = source.stored_entries(match)
    check_entry_number(len(entries) if at is None else at, len(entries))
    return VisibleLog(find_viewer(own_entries(entries)[0].cause.opening.players, viewpoint), entries)


def _own_viewer(source: MatchSource) -> int | None:
    """What the caller is entitled to without a look. None for an organiser."""
    credential = os.environ.get("MATCHCTL_TOKEN", "").strip().lower()
    if not source.server or (credential and not credential.startswith(TICKET_PREFIX)):
        return None
    return Ticket.parse(credential).seat if credential else SPECTATOR
