"""Signed actions: a seat with a key is the only one who can speak for it."""

from collections.abc import Sequence
from hashlib import sha256

from match_api.v1.games_pb2 import Choice
from match_api.v1.log_pb2 import Cause
from match_domain.engine.errors import MatchError, Reason
from match_domain.log.chain import encode
from match_domain.log.dice import u32
from match_domain.log.keys import is_signed
from match_domain.match.match import Match


def choice_to_sign(match_id: str, seat: int, decision_hash: bytes, choice: Choice) -> bytes:
    return b"matchctl/1/action\0" + match_id.encode() + u32(seat) + decision_hash + sha256(encode(choice)).digest()


def cause_to_sign(match: Match, hashes: Sequence[bytes], cause: Cause) -> bytes | None:
    """The bytes that a seat signs.

    None if the cause is not a seat's own, or hangs on an entry that this match does not have.
    """
    kind, first = cause.WhichOneof("kind"), match.era.first_entry
    anchors = {"action": cause.action.decision, "resignation": cause.resignation.after, "join": first}
    if not first <= anchors.get(kind or "", 0) <= len(hashes):
        return None
    anchor = hashes[anchors[kind or ""] - 1]
    if kind == "action":
        return choice_to_sign(match.id, cause.seat, anchor, cause.action.choice) + cause.action.text.encode()
    content = sha256(encode(cause.join)).digest() if kind == "join" else b""
    return f"matchctl/1/{kind}\0{match.id}".encode() + u32(cause.seat) + anchor + content


def check_authorship(match: Match, hashes: Sequence[bytes], cause: Cause) -> None:
    """Refuse a cause that its seat's key did not sign. `hashes` are those of the entries so far."""
    kind, seat = cause.WhichOneof("kind"), cause.seat
    if seat in match.removed and seat in match.resigned:
        # Its cause is refused whoever signed it, and the match says so more helpfully.
        return
    if kind == "join":
        key = cause.join.public_key
    else:
        key = match.era.keys.get(seat, b"") if kind in ("action", "resignation") and match.eras else b""
    if not key:
        if cause.signature:
            raise MatchError(Reason.REASON_BAD_SIGNATURE, f"This {kind} is signed, and no key is registered for it.")
        return
    message = cause_to_sign(match, hashes, cause) if match.eras else None
    if message is None and kind == "action":
        # It names no decision that was ever open, and the match says so more helpfully.
        return
    if message is None or not is_signed(key, message, cause.signature):
        raise MatchError(Reason.REASON_BAD_SIGNATURE, f"This {kind} is not signed with the key of seat {seat}.")
