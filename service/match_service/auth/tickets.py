"""A ticket: all that a player needs to take a seat, in one string."""

import re
import secrets
from dataclasses import dataclass, field
from hashlib import sha256
from ipaddress import ip_address
from typing import Self

from match_api.v1.store_pb2 import MatchSecrets, TicketLock
from match_domain.engine.errors import MatchError, Reason, bad_request, quoted
from match_domain.log.keys import SigningKey, fingerprint

TICKET_PREFIX = "seat"
_FOR_TICKETS = b"ticket"
TLS = "tls://"
ADDRESS = rf"(?:{TLS})?(?:[\w.-]{{1,253}}|\[[0-9a-f:.]{{2,45}}\]):\d{{1,5}}"
_TICKET = re.compile(
    rf"{TICKET_PREFIX}(\d)\.([0-9a-f]{{16}})\.([0-9a-f]{{32}})\.([0-9a-f]{{32}})(?:@({ADDRESS}))?", re.ASCII
)


def secret_hash(secret: str) -> bytes:
    """What the store keeps of a credential.

    Tokens and seat secrets are long and random, so a plain hash is enough to keep them by.
    """
    return sha256(b"matchctl/1/credential\0" + secret.encode()).digest()


def check_address(address: str) -> str:
    if not re.fullmatch(ADDRESS, address.lower(), re.ASCII) or int(address.rpartition(":")[2]) > 65535:
        raise bad_request(
            f"{quoted(address)} is not an address. Write HOST:PORT, such as 127.0.0.1:50051, or {TLS}HOST:PORT."
        )
    return address.lower()


def is_loopback(address: str) -> bool:
    host = address.removeprefix(TLS).rpartition(":")[0].strip("[]")
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


@dataclass(frozen=True)
class Ticket:
    seat: int
    match_id: str
    secret: str = field(repr=False)
    fingerprint: str
    # Empty for a match that was made on a local store, with no server in sight.
    address: str = ""

    def __str__(self) -> str:
        text = f"{TICKET_PREFIX}{self.seat}.{self.match_id}.{self.secret}.{self.fingerprint}"
        return f"{text}@{self.address}" if self.address else text

    @classmethod
    def parse(cls, text: str) -> Self:
        found = _TICKET.fullmatch(text.strip().lower())
        if found is None:
            # The text is not repeated: it may be most of a real secret.
            raise MatchError(
                Reason.REASON_BAD_CREDENTIAL,
                "That is not a whole ticket. Copy it again: it starts with seat1. or seat2. and has no spaces.",
            )
        return cls(int(found[1]), found[2], found[3], found[4], found[5] or "")


def new_lock(key: SigningKey, purpose: bytes = _FOR_TICKETS) -> TicketLock:
    nonce = secrets.token_bytes(16)
    return TicketLock(nonce=nonce, secret_hash=secret_hash(derived_secret(key, purpose, nonce)))


def tickets_for(match_id: str, kept: MatchSecrets, key: SigningKey, address: str) -> list[str]:
    return [
        str(Ticket(seat, match_id, derived_secret(key, _FOR_TICKETS, lock.nonce), fingerprint(key.public), address))
        for seat, lock in enumerate(kept.tickets, 1)
    ]


def derived_secret(key: SigningKey, purpose: bytes, nonce: bytes) -> str:
    """The secret of a ticket or a link.

    Derived from the signing key, since the store keeps only hashes, and a retry or an organiser may ask for it again.
    """
    return key.derive(purpose + nonce)[:16].hex()
