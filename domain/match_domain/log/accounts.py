"""Holds the accounts that logs and receipts give of one match against each other."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from match_domain.log.history import Fate, History


class Source(NamedTuple):
    name: str
    is_log: bool = True


class Objection(NamedTuple):
    entry: int
    problem: str
    against: Source
    # Otherwise it shows only that something is wrong here or there.
    proven: bool


class _Split(NamedTuple):
    """The first entry that the key signed in two versions."""

    entry: int
    hash: bytes
    has_it: Source
    has_another: Source


class _Signed:
    """What one key has signed of the match."""

    def __init__(self, source: Source) -> None:
        self.source = self.longest = source
        self.hashes: list[bytes] = []
        self.length = 0
        self.split: _Split | None = None
        self.fates: dict[Fate, Source] = {}

    def add_entries(self, source: Source, hashes: list[bytes]) -> None:
        pairs = enumerate(zip(self.hashes, hashes, strict=False), 1)
        if entry := next((number for number, (ours, theirs) in pairs if ours != theirs), 0):
            self.split = _Split(entry, self.hashes[entry - 1], self.longest, source)
            self.hashes = self.hashes[: entry - 1]
        elif self.split is None and len(hashes) > self.length:
            self.hashes, self.length, self.longest = hashes, len(hashes), source


class Accounts:
    """Every account of one match id. It keeps little of each, and after `close` nothing that grows with a log."""

    def __init__(self, match_id: str) -> None:
        self._id = match_id
        self._by_key: dict[bytes, _Signed] = {}
        # The successors that the match's own entries name, in a log.
        self.logged_successors: set[str] = set()

    def add(self, source: Source, history: History) -> None:
        """Take in an account. Logs come before receipts."""
        signed = self._by_key.setdefault(history.keys[self._id], _Signed(source))
        signed.add_entries(source, self._hashes_in(history))
        for fate in self._fates_in(history):
            signed.fates.setdefault(fate._replace(entry=0), source)
            if source.is_log and not fate.quoted:
                self.logged_successors.add(fate.successor)

    def close(self) -> None:
        for signed in self._by_key.values():
            signed.hashes = []

    def longest(self, key: bytes) -> tuple[Source, int]:
        signed = self._by_key[key]
        return signed.longest, signed.length

    def objections(self, history: History, known_keys: Collection[bytes]) -> Iterator[Objection]:
        """What the others hold against an account that was added. An unknown key proves nothing against a known one."""
        key, hashes = history.keys[self._id], self._hashes_in(history)
        signed = self._by_key[key]
        if (split := signed.split) and len(hashes) >= split.entry:
            other = split.has_another if hashes[split.entry - 1] == split.hash else split.has_it
            problem = f"The server signed two logs of match {self._id}: {other.name} has another entry {split.entry}."
            yield Objection(split.entry, problem, other, proven=True)
        for fate in self._fates_in(history):
            yield from _against_fate(fate, signed.fates)
        entry = next((part.first for part in history.parts if part.match_id == self._id), history.own.first)
        for other_key, other_signed in self._by_key.items():
            if other_key != key and (other_key in known_keys or key not in known_keys):
                problem = f"Match {self._id} is signed by another key in {other_signed.source.name}."
                advice = "" if other_key in known_keys else " Only the real server's key can tell which is true."
                yield Objection(entry, problem + advice, other_signed.source, proven=other_key in known_keys)

    def _hashes_in(self, history: History) -> list[bytes]:
        return history.hashes[: max((part.last for part in history.parts if part.match_id == self._id), default=0)]

    def _fates_in(self, history: History) -> list[Fate]:
        return [fate for fate in history.fates if fate.match_id == self._id]


def _against_fate(fate: Fate, all_fates: dict[Fate, Source]) -> Iterator[Objection]:
    """A rewind must agree with the match's own entries, and they are in doubt beside one that does not."""
    others = [other for other in all_fates if not other.agrees_with(fate)]
    if not others:
        return
    other = min(others, key=lambda one: one.quoted)
    confirmed = any(one.agrees_with(fate) and not one.quoted for one in all_fates)
    theirs = "rewound by another ruling, or with other acts set aside" if other.successor == fate.successor else ""
    source = all_fates[other]
    problem = f"This log has match {fate.match_id} {_told(fate)}, but {source.name} has it {theirs or _told(other)}."
    yield Objection(fate.entry, problem, source, proven=fate.quoted and not (other.quoted and confirmed))


def _told(fate: Fate) -> str:
    return f"rewound, to go on as {fate.successor}" if fate.successor else "ending in a result"
