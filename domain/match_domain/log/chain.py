"""Digests, hashes and signatures. docs/log-format.md is their specification."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from hashlib import sha256

from google.protobuf.message import Message

from match_api.v1.log_pb2 import Cause, Entry, Opening, Sight, Update
from match_domain.log.content import Content, read_content
from match_domain.log.dice import u32
from match_domain.log.keys import SigningKey, is_signed
from match_domain.log.wire import field_start
from match_domain.match.envelopes import has_unknown_fields
from match_domain.match.opening import MAX_SEATS, newer

SALT_BYTES = 16
_SIGHT = Update.SIGHT_FIELD_NUMBER
_SALT_START = field_start(Update.SALT_FIELD_NUMBER, SALT_BYTES)
_DIGEST_START = field_start(Update.DIGESTS_FIELD_NUMBER, sha256().digest_size)
_ENTRY_SALT_START = field_start(Entry.SALT_FIELD_NUMBER, SALT_BYTES)
_HASH_START = field_start(Entry.HASH_FIELD_NUMBER, sha256().digest_size)
_SIGNATURE_START = field_start(Entry.SIGNATURE_FIELD_NUMBER, 64)


class BrokenChainError(Exception):
    """An entry or update is not what its hash and signature say."""

    def __init__(self, entry: int, check: str, problem: str, expected: str = "", found: str = "") -> None:
        super().__init__(f"Entry {entry}: {problem}")
        self.entry = entry
        self.check = check
        self.problem = problem
        self.expected = expected
        self.found = found


def encode(message: Message) -> bytes:
    return message.SerializeToString(deterministic=True)


def viewer_salt(salt: bytes, viewer: int) -> bytes:
    return sha256(b"matchctl/1/viewer-salt\0" + salt + u32(viewer)).digest()[:SALT_BYTES]


def sight_digest(salt: bytes, encoded_sight: bytes) -> bytes:
    return sha256(b"matchctl/1/sight\0" + salt + encoded_sight).digest()


def signed_bytes(match_id: str, number: int, entry_hash: bytes) -> bytes:
    return b"matchctl/1/signature\0" + match_id.encode() + u32(number) + entry_hash


def says_just(entry: Entry, content: Content) -> bool:
    """Whether an entry is this content and a seal, with each part of the seal in its right size."""
    parts = (content.body, _ENTRY_SALT_START, entry.salt, _HASH_START, entry.hash, _SIGNATURE_START, entry.signature)
    return entry.SerializeToString() == b"".join(parts)


class Sights:
    """Each viewer's sight of an entry. They are kept as bytes, which is how they are digested and sent."""

    __slots__ = ("encoded",)

    def __init__(self, encoded: list[bytes]) -> None:
        self.encoded = encoded

    def __getitem__(self, viewer: int) -> Sight:
        return Sight.FromString(self.encoded[viewer])


@dataclass(slots=True)
class Sealed:
    """An entry with what each viewer is sent of it. Viewer 0 is the public."""

    entry: Entry
    sights: Sights
    salts: list[bytes]
    digests: list[bytes]
    # The end of every viewer's update, once one was asked for.
    _proof: bytes = b""

    @classmethod
    def of(cls, entry: Entry, seats: int, content: Content | None = None) -> "Sealed":
        """`content` is the entry's, if that is at hand."""
        salt, salts, content = entry.salt, [], content or read_content(entry, seats)
        digests = [sha256(b"matchctl/1/entry\0" + salt + content.body).digest()]
        for viewer, sight in enumerate(content.sights):
            salts.append(own_salt := viewer_salt(salt, viewer))
            digests.append(sight_digest(own_salt, sight))
        return cls(entry, Sights(content.sights), salts, digests)

    def update(self, viewer: int, into: Update | None = None) -> Update:
        """What one viewer is sent. `into` saves copying it into a larger message."""
        update = Update() if into is None else into
        update.MergeFromString(self.encoded_update(viewer))
        return update

    def encoded_update(self, viewer: int) -> bytes:
        if not self._proof:
            seal = Update(hash=self.entry.hash, signature=self.entry.signature).SerializeToString()
            self._proof = _DIGEST_START + _DIGEST_START.join(self.digests) + seal
        sight = self.sights.encoded[viewer]
        return b"".join((field_start(_SIGHT, len(sight)), sight, _SALT_START, self.salts[viewer], self._proof))


def count_signed(entries: Iterable[Entry]) -> int:
    """How many entries of a log, from the first, have a sound signature of the hash that they claim.

    Signatures are checked more quickly in one go than between other work.
    """
    match_id, key, count = "", b"", 0
    for entry in entries:
        if entry.cause.HasField("opening"):
            match_id, key = entry.cause.opening.match_id, entry.cause.opening.server_key
        if not is_signed(key, signed_bytes(match_id, count + 1, entry.hash), entry.signature):
            break
        count += 1
    return count


class Chain:
    """The end of a log, which the next entry or update must fit."""

    def __init__(self) -> None:
        self.number = 0
        self.hashes: list[bytes] = []
        self.signature = bytes(64)
        self.match_id = ""
        self.server_key = b""
        self.seats = 0

    def seal(self, entry: Entry, key: SigningKey, content: Content | None = None) -> Sealed:
        """Give the next entry its hash and signature."""
        if entry.cause.HasField("opening"):
            self._note_opening(entry.cause.opening)
        sealed = Sealed.of(entry, self.seats, content)
        entry.hash = entry_hash = self._next_hash(sealed.digests)
        entry.signature = signature = key.sign(signed_bytes(self.match_id, entry.number, entry_hash))
        self._advance(entry_hash, signature)
        return sealed

    def accept_entry(self, entry: Entry, content: Content | None = None, *, check_signature: bool = True) -> Sealed:
        self._check_place(entry.number, entry.cause)
        self._check_salt(entry.salt)
        sealed = Sealed.of(entry, self.seats, content)
        entry_hash, signature = entry.hash, entry.signature
        self._check_hash(sealed.digests, entry_hash)
        if check_signature:
            self._check_signature(entry_hash, signature)
        self._advance(entry_hash, signature)
        return sealed

    def accept_update(self, update: Update, viewer: int) -> None:
        """Check that what a viewer is shown is what the server logged and signed."""
        self._check_place(update.sight.number, update.sight.cause)
        self._check_salt(update.salt)
        digests = list(update.digests)
        if len(digests) != self.seats + 2 or viewer > self.seats or any(len(one) != 32 for one in digests):
            raise self._broken("chain", "It does not carry one digest for itself and for each viewer.")
        if digests[viewer + 1] != sight_digest(update.salt, encode(update.sight)):
            if has_unknown_fields(update.sight):
                raise newer(f"Entry {update.sight.number} has a field")
            raise self._broken("chain", "What was shown is not what was logged.")
        self._check_hash(digests, update.hash)
        self._check_signature(update.hash, update.signature)
        self._advance(update.hash, update.signature)

    def _note_opening(self, opening: Opening) -> None:
        self.match_id, self.server_key = opening.match_id, opening.server_key
        self.seats = self.seats or min(len(opening.players), MAX_SEATS)

    def _check_place(self, number: int, cause: Cause) -> None:
        if number != self.number + 1:
            problem = "An entry is missing, repeated or out of order."
            raise self._broken("chain", problem, f"entry {self.number + 1}", f"entry {number}")
        kind = cause.WhichOneof("kind")
        if kind is None:
            raise self._broken("chain", "It has no cause, or cannot be read.")
        if kind == "opening":
            self._note_opening(cause.opening)
        elif number == 1:
            raise self._broken("chain", "A log must begin with an opening.")

    def _check_salt(self, salt: bytes) -> None:
        # A fixed length, or bytes could move between salt and content under the same digest.
        if len(salt) != SALT_BYTES:
            raise self._broken("chain", "Its salt has the wrong length.", f"{SALT_BYTES} bytes", f"{len(salt)}")

    def _check_hash(self, digests: Sequence[bytes], claimed: bytes) -> None:
        expected = self._next_hash(digests)
        if claimed != expected:
            problem = "Its content does not give its hash, so it was changed after it was written."
            raise self._broken("chain", problem, f"hash {expected.hex()}", f"hash {claimed[:64].hex()}")

    def _check_signature(self, entry_hash: bytes, signature: bytes) -> None:
        if not is_signed(self.server_key, signed_bytes(self.match_id, self.number + 1, entry_hash), signature):
            expected = f"a signature by the key {self.server_key[:64].hex()}"
            raise self._broken("signatures", "The server's key did not sign it.", expected, signature[:64].hex())

    def _next_hash(self, digests: Sequence[bytes]) -> bytes:
        previous = self.hashes[-1] if self.hashes else bytes(32)
        return sha256(b"matchctl/1/chain\0" + previous + self.signature + b"".join(digests)).digest()

    def _advance(self, entry_hash: bytes, signature: bytes) -> None:
        self.number += 1
        self.hashes.append(entry_hash)
        self.signature = signature

    def _broken(self, check: str, problem: str, expected: str = "", found: str = "") -> BrokenChainError:
        return BrokenChainError(self.number + 1, check, problem, expected, found)
