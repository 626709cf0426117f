"""What players kept of a match, held against its log."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from typing import NamedTuple

from google.protobuf.timestamp_pb2 import Timestamp

from match_api.v1.audit_pb2 import Fault
from match_api.v1.log_pb2 import Cause, Entry, Sight, Update
from match_api.v1.receipts_pb2 import RefusedCause, Seal, SignedRefusal
from match_domain.engine.errors import MatchError, Reason, bad_request
from match_domain.log.authorship import check_authorship
from match_domain.log.chain import BrokenChainError, Chain, encode, signed_bytes
from match_domain.log.keys import is_signed
from match_domain.log.quoting import quote
from match_domain.log.replay import replay
from match_domain.log.sight import sight_of
from match_domain.match.checks import check_cause
from match_domain.match.clocks import milliseconds
from match_domain.match.envelopes import unwrap

# The refusals that are a verdict on the action itself, and so are signed.
SIGNED_REASONS = (
    Reason.REASON_MALFORMED_ACTION,
    Reason.REASON_ILLEGAL_ACTION,
    Reason.REASON_STALE_DECISION,
    Reason.REASON_OUT_OF_TURN,
    Reason.REASON_TOO_LATE,
    Reason.REASON_MATCH_WAITING,
    Reason.REASON_MATCH_PAUSED,
    Reason.REASON_MATCH_OVER,
    Reason.REASON_BAD_SIGNATURE,
)


def cause_digest(cause: Cause) -> bytes:
    return sha256(b"matchctl/1/cause\0" + encode(cause)).digest()


def refusal_to_sign(refusal: SignedRefusal) -> bytes:
    unsigned = SignedRefusal()
    unsigned.CopyFrom(refusal)
    unsigned.signature = b""
    return b"matchctl/1/refusal\0" + encode(unsigned)


@dataclass
class Receipts:
    """From one file, for one match: a seat's updates and refusals, or the seals of published results."""

    source: str
    match_id: str
    seat: int = 0
    updates: list[Update] = field(default_factory=list)
    refusals: list[RefusedCause] = field(default_factory=list)
    seals: list[Seal] = field(default_factory=list)
    # Found beside the logs, and so from whoever published them. They vouch for no key, and speak for no player.
    published: bool = False

    def __len__(self) -> int:
        return len(self.updates) + len(self.refusals) + len(self.seals)


class Link(NamedTuple):
    """An entry's hash, and the match id and key that it is signed under."""

    match_id: str
    key: bytes
    hash: bytes


def links_of(items: Iterable[Entry | Update]) -> list[Link]:
    links, match_id, key = [], "", b""
    for item in items:
        cause = item.cause if isinstance(item, Entry) else item.sight.cause
        if cause.HasField("opening"):
            match_id, key = cause.opening.match_id, cause.opening.server_key
        links.append(Link(match_id, key, item.hash))
    return links


def receipts_fault(
    receipts: Receipts, links: Sequence[Link], entries: Sequence[Entry] = (), *, key_is_known: bool
) -> Fault | None:
    """The first place where the server signed something else than the log has.

    `entries` are those that have passed their audit, and may be fewer than `links`. Receipts that the server
    did not sign prove nothing against it, and raise MatchError.
    """
    faults = [_updates_fault(receipts, links, entries, key_is_known)]
    last = links[-1]
    for seal in receipts.seals:
        if not is_signed(last.key, signed_bytes(last.match_id, seal.entry, seal.hash), seal.signature):
            raise _worthless(receipts, f"its receipt for entry {seal.entry} is not signed by this log's key")
        faults.append(_hash_fault(receipts, links, seal.entry, seal.hash))
    for refused in receipts.refusals if faults[0] is None else ():
        refusal = refused.refusal
        genuine = is_signed(last.key, refusal_to_sign(refusal), refusal.signature) and refusal.match_id == last.match_id
        if not genuine or refusal.cause_digest != cause_digest(refused.sent):
            raise _worthless(receipts, "one of its refusals is not as the server signed it")
        faults.append(
            _hash_fault(receipts, links, refusal.entry, refusal.entry_hash) or _refusal_fault(refused, entries)
        )
    return min((fault for fault in faults if fault is not None), key=lambda fault: fault.entry, default=None)


def _updates_fault(
    receipts: Receipts, links: Sequence[Link], entries: Sequence[Entry], key_is_known: bool
) -> Fault | None:
    chain = Chain()
    try:
        for update in receipts.updates:
            chain.accept_update(update, receipts.seat)
    except BrokenChainError as error:
        raise _worthless(receipts, f"its update for entry {error.entry} is not as the server signed it") from None
    for number, kept in enumerate(links_of(receipts.updates), 1):
        logged = links[min(number, len(links)) - 1]
        if kept == logged and number <= len(links):
            continue
        if (kept.match_id, kept.key) != (logged.match_id, logged.key):
            opens_the_match = number <= len(links) and (number == 1 or links[number - 2].match_id != logged.match_id)
            if key_is_known or kept.match_id != logged.match_id or not opens_the_match:
                raise _worthless(receipts, f"from entry {number} on it is of another match, or signed by another key")
            problem = f"The log and {receipts.source} have different keys, so one of them is not from the real server."
            return Fault(
                entry=number, check="receipts", problem=problem, expected=kept.key.hex(), found=logged.key.hex()
            )
        fault = _hash_fault(receipts, links, number, kept.hash)
        if fault is not None and number <= len(entries):
            _describe_difference(
                fault, receipts.updates[number - 1].sight, sight_of(entries[number - 1], receipts.seat)
            )
        return fault
    return None


def _hash_fault(receipts: Receipts, links: Sequence[Link], number: int, signed_hash: bytes) -> Fault | None:
    if number > len(links):
        problem = f"The log is cut short: {receipts.source} has the server's signature of entry {number}."
        return Fault(entry=len(links) + 1, check="receipts", problem=problem)
    if links[number - 1].hash == signed_hash:
        return None
    return Fault(
        entry=number,
        check="receipts",
        problem=f"The server signed two logs: {receipts.source} has another version of this entry or one before it.",
        expected=f"hash {signed_hash.hex()}",
        found=f"hash {links[number - 1].hash[:64].hex()}",
    )


def _describe_difference(fault: Fault, shown: Sight, logged: Sight) -> None:
    pairs = [(shown.cause, logged.cause), *zip(map(unwrap, shown.events), map(unwrap, logged.events), strict=False)]
    for was_shown, is_logged in pairs:
        if was_shown != is_logged:
            fault.expected, fault.found = f"what the seat was shown: {quote(was_shown)}", quote(is_logged)
            return


def overtaken_actions(receipts: Receipts, entries: Sequence[Entry]) -> Iterator[str]:
    """Words for each legal action that arrived in time, and lost to an entry that was committed while it waited.

    That is no fault: a replica that stalls cannot help it, and a server that cheats could sign a later arrival.
    """
    for refused in receipts.refusals:
        sent, refusal = refused.sent, refused.refusal
        if refusal.entry > len(entries):
            continue
        # Each entry that may have overtaken it, with the entry after which the action would then have stood.
        places = [
            (entry.number, entry.number - 1)
            for entry in entries[: refusal.entry]
            if entry.cause.seat == sent.seat and 0 < entry.cause.timeout.decision == sent.action.decision
        ]
        if _time_of(refusal, entries) != refusal.arrived:
            places.append((refusal.entry, refusal.entry))
        first = next((number for number, after in places if _is_accepted(sent, refusal.arrived, entries[:after])), 0)
        if first:
            yield f"an action of seat {sent.seat} arrived in time, but entry {first} was committed first"


def _refusal_fault(refused: RefusedCause, entries: Sequence[Entry]) -> Fault | None:
    """Could the action have been the next entry of the log as it stood at the refusal?"""
    sent, refusal = refused.sent, refused.refusal
    if refusal.entry > len(entries) or not _is_accepted(sent, _time_of(refusal, entries), entries[: refusal.entry]):
        return None
    return Fault(
        entry=min(refusal.entry + 1, len(entries)),
        check="receipts",
        problem=f"The server refused an action of seat {sent.seat} that was legal, and arrived in time.",
        expected=f"{quote(unwrap(sent.action.choice))}, which arrived at {refusal.arrived.ToJsonString()}",
        found=f"a signed refusal: {refusal.reason}",
    )


def _time_of(refusal: SignedRefusal, entries: Sequence[Entry]) -> Timestamp:
    """The time that the action's entry would have had, since none is dated before the one that it follows."""
    return max(refusal.arrived, entries[refusal.entry - 1].time, key=milliseconds)


def _is_accepted(sent: Cause, time: Timestamp, before: Sequence[Entry]) -> bool:
    match = replay(before)
    try:
        check_authorship(match, [entry.hash for entry in before], sent)
        check_cause(match, sent, time)
    except MatchError:
        return False
    return True


def _worthless(receipts: Receipts, why: str) -> MatchError:
    return bad_request(f"{receipts.source} proves nothing about match {receipts.match_id}: {why}.")
