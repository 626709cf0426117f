"""Who is calling."""

import hmac
from dataclasses import dataclass, field
from functools import cached_property

from match_api.v1.store_pb2 import MatchSecrets
from match_domain.engine.errors import MatchError, Reason
from match_domain.match.state import SPECTATOR
from match_service.auth.links import Link, bare
from match_service.auth.tickets import Ticket, secret_hash


@dataclass(frozen=True)
class Caller:
    """An organiser, the bearer of a ticket or a link that is yet to be checked, or none of these."""

    organiser: str = ""
    ticket: Ticket | None = None
    # What the limits are counted against. Empty for the operator of a local store, who has none.
    account: str = ""
    # The hash of the organiser's token, if one was shown.
    token_hash: bytes = field(default=b"", repr=False)
    link: Link | None = None

    def seat_in(self, match_secrets: MatchSecrets) -> int:
        if self.ticket is None:
            return SPECTATOR
        seat, locks = self.ticket.seat, match_secrets.tickets
        expected = locks[seat - 1].secret_hash if 1 <= seat <= len(locks) else b""
        if not hmac.compare_digest(expected, self._secret_hash):
            raise MatchError(
                Reason.REASON_BAD_CREDENTIAL,
                "This ticket is not valid, or was replaced, or is newer than a backup that the store was restored from."
                " Ask the organiser for yours.",
            )
        return seat

    @cached_property
    def _secret_hash(self) -> bytes:
        return secret_hash(self.ticket.secret if self.ticket else "")


NOBODY = Caller()


def account_of(credential: str) -> str:
    """What a credential's limits are counted against.

    A ticket or link works with any fingerprint and address, and a link in any URL, so those do not make another caller.
    """
    return secret_hash(".".join(bare(credential).split(".")[:3])).hex()
