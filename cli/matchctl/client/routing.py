"""The header by which a proxy keeps the calls of one match, or one tournament, on one replica."""

import re

from match_domain.match.opening import MATCH_ID

ROUTE_HEADER = "matchctl-route"

# A ticket or a link, as far as its id. The secret comes after that.
_ID_IN_CREDENTIAL = re.compile(rf"(?:seat|player)\d+\.({MATCH_ID.pattern})\.", re.ASCII)


def route_of(request: object, credential: str) -> str:
    """The whole id that a call is about, or nothing. A prefix would lead to another replica than its match's."""
    for field in ("match_id", "tournament"):
        if MATCH_ID.fullmatch(named := getattr(request, field, "").strip().lower()):
            return named
    found = _ID_IN_CREDENTIAL.match(credential.strip().lower())
    return found[1] if found else ""
