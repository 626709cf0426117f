"""The ids of matches: making one, and finding which a caller means."""

import asyncio
import re
import secrets

from match_domain.engine.errors import MatchError, Reason
from match_domain.log.cells import reads_as_number
from match_domain.match.opening import MATCH_ID
from match_service.auth.caller import Caller
from match_service.store import Store, no_such_match

_CANDIDATES_SHOWN = 5


def new_match_id() -> str:
    """A random id. One that followed from the request would name a second match once a restore had lost the first."""
    match_id = secrets.token_hex(8)
    # The results' column of ids has no guard against a spreadsheet.
    return new_match_id() if reads_as_number(match_id) else match_id


async def whole_id(store: Store, caller: Caller, name: str) -> str:
    """The whole id. Only organisers may give a prefix, or anyone could find every match by trying."""
    name = name.strip().lower()
    if caller.ticket is not None:
        if not caller.ticket.match_id.startswith(name):
            raise MatchError(Reason.REASON_NOT_ALLOWED, "This ticket is for another match.")
        return caller.ticket.match_id
    if MATCH_ID.fullmatch(name):
        return name
    if not caller.organiser:
        raise MatchError(Reason.REASON_NOT_FOUND, "Without a token, give all 16 digits of the match's id.")
    if not re.fullmatch(r"[0-9a-f]{1,16}", name):
        raise no_such_match(name)
    found = await asyncio.to_thread(store.matches.ids_starting, name, _CANDIDATES_SHOWN + 1)
    if not found:
        raise no_such_match(name)
    if len(found) > 1:
        shown = ", ".join(found[:_CANDIDATES_SHOWN]) + ", ..." * (len(found) > _CANDIDATES_SHOWN)
        raise MatchError(Reason.REASON_BAD_REQUEST, f"Several ids start with {name}: {shown}. Give more digits.")
    return found[0]
