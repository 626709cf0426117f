"""A round's key, and the lots that are drawn from it."""

from collections.abc import Iterable
from hashlib import sha256

from match_domain.log.dice import u32


def round_key(seed: bytes, round: int) -> bytes:
    """Publishing it tells nothing of the seed, and so nothing of a later round."""
    return sha256(b"matchctl/1/tournament/round-key\0" + seed + u32(round)).digest()


def player_lot(key: bytes, number: int, draw: int = 0) -> bytes:
    """Only the search for pods draws more than once in a round."""
    return sha256(b"matchctl/1/tournament/player-lot\0" + key + u32(draw) + u32(number)).digest()


def pair_lot(key: bytes, a: int, b: int) -> int:
    low, high = (a, b) if a < b else (b, a)
    return int.from_bytes(sha256(b"matchctl/1/tournament/pair-lot\0" + key + u32(low) + u32(high)).digest()[:4], "big")


def by_lot(numbers: Iterable[int], key: bytes) -> list[int]:
    return sorted(numbers, key=lambda number: player_lot(key, number))
