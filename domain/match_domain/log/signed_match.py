"""A match with its chain and seeds, which seals each cause and all that follows into a signed entry."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from copy import deepcopy

from google.protobuf.message import Message

from match_api.v1.log_pb2 import Cause, Entry, Opening, Parent, Reveal, Ruling, SetAside, Setting
from match_domain.engine.errors import MatchError, Reason, bad_request
from match_domain.log.authorship import check_authorship
from match_domain.log.chain import SALT_BYTES, Chain, Sealed
from match_domain.log.content import decided_content
from match_domain.log.dice import SeededChance, commitment, mac, u32
from match_domain.log.keys import SigningKey
from match_domain.log.replay import applying, check_entry_number, reveal_of
from match_domain.match.match import Match
from match_domain.match.removal import MARK, as_logged, causes_to_remove, removed_by
from match_domain.match.rulings import check_ruling


def too_early_to_fork() -> MatchError:
    return MatchError(
        Reason.REASON_NOT_RELEASED,
        "A fork would open the secrets of a log that is not released."
        " Fork it once the match has ended and any hold is lifted.",
    )


def set_aside(causes: Iterable[Cause]) -> Iterator[SetAside]:
    """The rulings and looks that a rewind quotes, or it would wipe them from the log that counts."""
    for cause in causes:
        yield from cause.opening.parent.set_aside
        if cause.HasField("ruling"):
            yield SetAside(ruling=cause.ruling)
        elif cause.HasField("look"):
            yield SetAside(look=cause.look)


class SignedMatch:
    """The full state of a match, with the secrets that its next entry needs. Times are in milliseconds."""

    def __init__(self, first_opening: Opening, seeds: Sequence[bytes], signer: Callable[[bytes], SigningKey]) -> None:
        """`signer` finds the secret key for a public one. It is not called until something is written."""
        self.match = Match(first_opening)
        self.chain = Chain()
        self.seeds = list(seeds)
        self._signer = signer

    @classmethod
    def open(
        cls, draft: Opening, match_id: str, seed: bytes, key: SigningKey, now: int
    ) -> tuple["SignedMatch", list[Sealed]]:
        signed_match = cls(draft, [], lambda _: key)
        return signed_match, signed_match._open(draft, match_id, seed, key.public, now)

    @classmethod
    def fork(
        cls,
        parent: Sequence[Entry],
        at: int,
        same_dice: bool,
        match_id: str,
        seed: bytes,
        key: SigningKey,
        now: int,
        labels: Sequence[Setting] = (),
    ) -> tuple["SignedMatch", list[Sealed]]:
        """A new match: a released parent's entries up to `at`, unchanged, then an opening of its own.

        It has its parent's labels, unless it is given others.
        """
        check_entry_number(at, len(parent))
        reveal = reveal_of(parent)
        if reveal is None:
            raise too_early_to_fork()
        signed_match, kept, draft = cls._branch(parent[:at], reveal.seeds, key)
        draft.parent.same_dice = same_dice
        if labels:
            del draft.labels[:]
            draft.labels.extend(labels)
        return signed_match, kept + signed_match._open(draft, match_id, seed, key.public, now)

    def rewound(
        self, entries: Sequence[Entry], ruling: Ruling, seed: bytes, now: int
    ) -> tuple["SignedMatch", list[Sealed]]:
        """The match that a rewind continues this one in: same players, clock, hold and key."""
        key, era, at = self._signer(self.chain.server_key), self.match.era, ruling.rewind.at
        signed_match, log, draft = self._branch(entries[:at], self.seeds, key)
        draft.parent.set_aside.extend([*set_aside(entry.cause for entry in entries[at:]), SetAside(ruling=ruling)])
        draft.parent.rewind_of, draft.clock_seconds, draft.hold = self.match.id, era.opening.clock_seconds, era.held
        return signed_match, log + signed_match._open(draft, ruling.rewind.fork_id, seed, key.public, now)

    def copy(self) -> "SignedMatch":
        """A copy that can go on by itself. It costs far less than following the log again."""
        return deepcopy(self, {id(self._signer): self._signer, id(self.match): self.match.copy()})

    def follow(self, entry: Entry) -> Sealed:
        """Take in an entry that is already in the log."""
        sealed = self.chain.accept_entry(entry, check_signature=False)
        with applying(entry.number):
            self.match.apply(entry)
        if entry.cause.HasField("reveal") and len(self.seeds) < len(entry.cause.reveal.seeds):
            # A match that was simulated or imported has no secrets of its own, and can still be ruled on.
            self.seeds = list(entry.cause.reveal.seeds)
        return sealed

    def record(self, cause: Cause, now: int, legal: Container[Message] | None = None) -> list[Sealed]:
        """The entries for a cause, and the reveal if that is now due. A refusal changes nothing."""
        check_authorship(self.match, self.chain.hashes, cause)
        match, causes = self.match, self._causes_for(cause) if cause.HasField("ruling") else [cause]
        written = [self._write(one, now, legal) for one in causes]
        if match.result is not None and not match.era.held and not match.released:
            written.append(self._write(self.reveal(), now))
        return written

    def reveal(self) -> Cause:
        return Cause(reveal=Reveal(seeds=self.seeds[: len(self.match.eras)]))

    def _causes_for(self, cause: Cause) -> list[Cause]:
        """Of all rulings, only a removal takes more than one entry."""
        match, ruling = self.match, cause.ruling
        if removed_by(ruling):
            raise bad_request(f'The words "{MARK}" start the reason of a removal only. Remove the seat, or reword it.')
        if not ruling.HasField("remove"):
            return [cause]
        check_ruling(match, ruling)
        others = match.game.contenders() - match.resigned - {ruling.remove.seat}
        return [as_logged(cause), *causes_to_remove(ruling, others, has_joined=ruling.remove.seat in match.era.entropy)]

    @classmethod
    def _branch(
        cls, kept: Sequence[Entry], seeds: Sequence[bytes], key: SigningKey
    ) -> tuple["SignedMatch", list[Sealed], Opening]:
        signed_match = cls(kept[0].cause.opening, [], lambda _: key)
        log, match = [signed_match.follow(entry) for entry in kept], signed_match.match
        signed_match.seeds = list(seeds[: len(match.eras)])
        before = match.era.opening
        draft = Opening(
            rules_version=match.spec.rules_version,
            players=before.players,
            labels=before.labels,
            private=before.private,
            parent=Parent(match_id=match.id),
        )
        return signed_match, log, draft

    def _open(self, draft: Opening, match_id: str, seed: bytes, server_key: bytes, now: int) -> list[Sealed]:
        cause = Cause(opening=draft)
        cause.opening.match_id = match_id
        cause.opening.seed_commitment = commitment(seed)
        cause.opening.server_key = server_key
        self.seeds.append(seed)
        return self.record(cause, now)

    def _write(self, cause: Cause, now: int, legal: Container[Message] | None = None) -> Sealed:
        server_key = cause.opening.server_key if cause.HasField("opening") else b""
        key, match = self._signer(server_key or self.chain.server_key), self.match
        entry = Entry(number=match.number + 1, cause=cause)
        time, latest = entry.time, match.time
        time.seconds, time.nanos = max((now // 1000, now % 1000 * 1_000_000), (latest.seconds, latest.nanos))
        chance = SeededChance(match, self.seeds)
        events = match.handle(entry.cause, time, chance, legal)
        content = decided_content(entry, match.setup.seats, chance.draws, events)
        entry = Entry.FromString(content.body)
        entry.salt = mac(self.seeds[-1], b"matchctl/1/salt\0" + u32(match.number))[:SALT_BYTES]
        return self.chain.seal(entry, key, content)
