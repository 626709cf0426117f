"""A tournament's hashes, signatures and digests. docs/tournament-format.md is their specification."""

from hashlib import sha256

from match_api.cards.v1.deck_pb2 import Deck
from match_api.v1.receipts_pb2 import Seal
from match_api.v1.tournament_log_pb2 import TournamentEntry, TournamentOpened
from match_domain.log.chain import SALT_BYTES, BrokenChainError, encode
from match_domain.log.dice import mac, u32
from match_domain.log.keys import SigningKey, is_signed


def seed_commitment(seed: bytes) -> bytes:
    return sha256(b"matchctl/1/tournament/seed\0" + seed).digest()


def deck_digest(seed: bytes, entry: int, player: int, deck: Deck) -> bytes:
    """`entry` is the one that registers the deck. The salt follows from the seed, so the close reveals it."""
    salt = mac(seed, b"matchctl/1/tournament/deck-salt\0" + u32(entry) + u32(player))[:SALT_BYTES]
    return sha256(b"matchctl/1/tournament/deck\0" + salt + encode(deck)).digest()


def entry_hash(entry: TournamentEntry) -> bytes:
    body = TournamentEntry()
    body.CopyFrom(entry)
    body.hash = body.signature = b""
    return sha256(b"matchctl/1/tournament/entry\0" + encode(body)).digest()


def signed_bytes(tournament_id: str, number: int, hashed: bytes) -> bytes:
    return b"matchctl/1/tournament/signature\0" + tournament_id.encode() + u32(number) + hashed


def sign(entry: TournamentEntry, tournament_id: str, key: SigningKey) -> None:
    entry.hash = entry_hash(entry)
    entry.signature = key.sign(signed_bytes(tournament_id, entry.number, entry.hash))


def seal_of(entry: TournamentEntry) -> Seal:
    return Seal(entry=entry.number, hash=entry.hash, signature=entry.signature)


def check_follows(entry: TournamentEntry, before: TournamentEntry) -> None:
    """Raise unless an entry is whole, and next after `before`, which for the first is an empty one."""
    number = before.number + 1
    if entry.number != number:
        problem = "An entry is missing, repeated or out of order."
        raise BrokenChainError(number, "chain", problem, f"entry {number}", f"entry {entry.number}")
    _check_hash(entry)
    if entry.previous_hash != before.hash:
        expected, found = f"hash {before.hash.hex()}", f"hash {entry.previous_hash[:64].hex()}"
        raise BrokenChainError(number, "chain", "It does not follow the entry before it.", expected, found)


def check_signature(entry: TournamentEntry, opened: TournamentOpened) -> None:
    """Raise unless the tournament's key signed the hash that an entry claims."""
    if not is_signed(opened.server_key, signed_bytes(opened.tournament_id, entry.number, entry.hash), entry.signature):
        expected, found = f"a signature by the key {opened.server_key[:64].hex()}", entry.signature[:64].hex()
        raise BrokenChainError(entry.number, "signatures", "The server's key did not sign it.", expected, found)


def check_receipt(entry: TournamentEntry, opened: TournamentOpened) -> None:
    """Raise unless one entry, without those before it, is as the tournament's key signed it."""
    _check_hash(entry)
    check_signature(entry, opened)


def _check_hash(entry: TournamentEntry) -> None:
    if entry.hash != (expected := entry_hash(entry)):
        problem = "Its content does not give its hash, so it was changed after it was written."
        raise BrokenChainError(
            entry.number, "chain", problem, f"hash {expected.hex()}", f"hash {entry.hash[:64].hex()}"
        )
