"""The new ticket that is saved with a reseat."""

from match_api.v1.store_pb2 import MatchSecrets
from match_service.auth.tickets import new_lock
from match_service.runtime.live_match import LiveMatch


def reseated(live: LiveMatch, seat: int) -> MatchSecrets:
    """A match's secrets with a new lock for one seat."""
    signed_match, kept = live.signed_match, MatchSecrets()
    key = live.signer(signed_match.chain.server_key)
    kept.CopyFrom(live.secrets)
    kept.seeds[:] = signed_match.seeds
    if not kept.tickets:
        kept.tickets.extend(new_lock(key) for _ in signed_match.match.game.seats)
    kept.tickets[seat - 1].CopyFrom(new_lock(key))
    kept.reseats += 1
    return kept
