"""Dice that the server commits to before any seat has added its entropy."""

import hmac
from collections.abc import Iterable, Sequence
from functools import lru_cache
from hashlib import sha256
from struct import Struct

from match_domain.engine.chance import Chance
from match_domain.match.match import Match

SEED_BYTES = 32
_SPAN = 2**32

u32 = Struct(">I").pack


def mac(key: bytes, message: bytes) -> bytes:
    """HMAC-SHA-256. Setting up a key costs more than the hashing, so that is done once."""
    state = _keyed(key).copy()
    state.update(message)
    return state.digest()


@lru_cache(maxsize=8192)
def _keyed(key: bytes) -> hmac.HMAC:
    return hmac.new(key, digestmod="sha256")


def commitment(seed: bytes) -> bytes:
    return sha256(b"matchctl/1/seed\0" + seed).digest()


def dice_key(seed: bytes, entropies: Iterable[bytes]) -> bytes:
    return _dice_key(seed, *entropies)


@lru_cache(maxsize=8192)
def _dice_key(*sources: bytes) -> bytes:
    parts = (u32(len(part)) + part for part in sources)
    return sha256(b"matchctl/1/dice-key\0" + b"".join(parts)).digest()


def draw(key: bytes, index: int, bound: int) -> int:
    """Draw number `index` of a log, from 0 to bound - 1."""
    # Values past the last whole multiple of the bound would favour the low outcomes.
    limit = _SPAN - _SPAN % bound
    attempt, value = 0, limit
    while value >= limit:
        value = int.from_bytes(mac(key, b"matchctl/1/draw\0" + u32(index) + u32(attempt))[:4], "big")
        attempt += 1
    return value % bound


class SeededChance(Chance):
    """The draws of a match's next entry. `seeds` has one seed for each opening."""

    def __init__(self, match: Match, seeds: Sequence[bytes]) -> None:
        super().__init__()
        self._match = match
        self._seeds = seeds
        self._key = b""

    def _pick(self, purpose: str, outcomes: Sequence[object]) -> int:
        match = self._match
        # Made at the first draw, since this very entry may be the join that completes the key.
        if not self._key:
            entropy = match.eras[match.era.dice_era].entropy
            entropies = [entropy.get(seat, b"") for seat in match.game.seats]
            self._key = dice_key(self._seeds[match.era.dice_era], entropies)
        return draw(self._key, match.draws + len(self.draws), len(outcomes))
