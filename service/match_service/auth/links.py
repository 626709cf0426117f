"""A link: one player's credential for a whole tournament, in one string."""

import hmac
import re
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import unquote

from match_api.v1.store_pb2 import TicketLock
from match_domain.engine.errors import MatchError, Reason
from match_domain.log.keys import SigningKey
from match_service.auth.tickets import ADDRESS, derived_secret, new_lock, secret_hash

LINK_PREFIX = "player"
_FOR_LINKS = b"link"
_LINK = re.compile(
    rf"{LINK_PREFIX}([1-9]\d{{0,3}})\.([0-9a-f]{{16}})\.([0-9a-f]{{32}})\.([0-9a-f]{{32}})(?:@({ADDRESS}))?", re.ASCII
)


def bare(text: str) -> str:
    """A credential without the URL of the page that it opens."""
    return unquote(text.strip().rpartition("#")[2]).lower()


def is_link(text: str) -> bool:
    """Whether a text is meant as a link, whole or not."""
    return re.match(rf"{LINK_PREFIX}\d+\.", bare(text)) is not None


@dataclass(frozen=True)
class Link:
    player: int
    tournament_id: str
    secret: str = field(repr=False)
    fingerprint: str
    # Empty for a link that was made on a local store, with no server in sight.
    address: str = ""

    def __str__(self) -> str:
        text = f"{LINK_PREFIX}{self.player}.{self.tournament_id}.{self.secret}.{self.fingerprint}"
        return f"{text}@{self.address}" if self.address else text

    def check(self, lock: TicketLock | None) -> None:
        if lock is None or not hmac.compare_digest(lock.secret_hash, secret_hash(self.secret)):
            raise MatchError(
                Reason.REASON_BAD_CREDENTIAL,
                "This link is not valid, or was replaced, or is newer than a backup that the store was restored from."
                " Ask the organiser for yours.",
            )

    @classmethod
    def parse(cls, text: str) -> Self:
        """From the link itself, or from the URL that has it as its fragment."""
        found = _LINK.fullmatch(bare(text))
        if found is None:
            # The text is not repeated: it may be most of a real secret.
            raise MatchError(
                Reason.REASON_BAD_CREDENTIAL,
                "That is not a whole link. Copy it again: it has player and a number in it, and no spaces.",
            )
        return cls(int(found[1]), found[2], found[3], found[4], found[5] or "")


def new_link_lock(key: SigningKey) -> TicketLock:
    return new_lock(key, _FOR_LINKS)


def link_secret(key: SigningKey, nonce: bytes) -> str:
    return derived_secret(key, _FOR_LINKS, nonce)


def sign_up_code(key: SigningKey, entry_hash: bytes) -> str:
    """The code that lets players add themselves, from the hash of the entry that opened sign-up."""
    return key.derive(b"sign-up" + entry_hash)[:8].hex()
