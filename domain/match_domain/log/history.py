"""What a log or a seat's receipts say of which match was which, and of how each one came to its end."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from typing import NamedTuple

from match_api.v1.audit_pb2 import Fault
from match_api.v1.log_pb2 import Cause, Entry, Opening, Parent, SetAside, Update
from match_domain.engine.text import folded
from match_domain.log.chain import encode
from match_domain.log.signed_match import set_aside

# Who met, and under which labels.
Pairing = tuple[frozenset[str], frozenset[tuple[str, str]]]


class Part(NamedTuple):
    """The entries under one opening."""

    match_id: str
    key: bytes
    first: int
    last: int


class Fate(NamedTuple):
    """A match was rewound into a `successor`, or with none it ended in a result."""

    match_id: str
    key: bytes
    entry: int
    successor: str = ""
    # Covers where the rewind went back to, and all that it set aside. Empty where that is not known.
    terms: bytes = b""
    # By a later opening, and not in the match's own entries.
    quoted: bool = False

    def agrees_with(self, other: "Fate") -> bool:
        return self.successor == other.successor and (self.terms == other.terms or not (self.terms and other.terms))


@dataclass
class History:
    hashes: list[bytes] = field(default_factory=list)
    parts: list[Part] = field(default_factory=list)
    fates: list[Fate] = field(default_factory=list)
    players: Sequence[str] = ()
    pairing: Pairing | None = None
    what_if: bool = False
    # The matches that rewinds have put the last one in the place of.
    replaces: list[str] = field(default_factory=list)
    superseded_by: str = ""

    @property
    def own(self) -> Part:
        return self.parts[-1]

    @property
    def keys(self) -> dict[str, bytes]:
        """The key of each match that this speaks of."""
        named = {match_id: fate.key for fate in self.fates for match_id in (fate.match_id, fate.successor) if match_id}
        return named | {part.match_id: part.key for part in self.parts}

    @property
    def counts(self) -> bool:
        return not self.what_if and not self.superseded_by


def pairing_of(players: Iterable[str], labels: Iterable[tuple[str, str]]) -> Pairing | None:
    """What tells a pairing from any other.

    None without labels, as the same players may then meet any number of times.
    """
    place = frozenset((folded(name), folded(value)) for name, value in labels)
    return (frozenset(map(folded, players)), place) if place else None


def history_of(items: Sequence[Entry] | Sequence[Update]) -> History | None:
    """What some entries say of their matches. None unless they begin with an opening. Nothing is verified here."""
    causes = [item.cause if isinstance(item, Entry) else item.sight.cause for item in items]
    firsts = [number for number, cause in enumerate(causes, 1) if cause.HasField("opening")]
    if firsts[:1] != [1]:
        return None
    history = History([item.hash for item in items])
    for first, after in zip(firsts, [*firsts[1:], len(items) + 1], strict=True):
        _open(history, causes[first - 1].opening, first, after - 1)
        ends = (number for number in range(first, after) if _ends_match(items[number - 1], causes[number - 1]))
        if end := next(ends, 0):
            _end(history, causes[:end])
    return history


def _open(history: History, opening: Opening, first: int, last: int) -> None:
    history.parts.append(Part(opening.match_id, opening.server_key, first, last))
    history.players, history.superseded_by = list(opening.players), ""
    history.pairing = pairing_of(opening.players, ((label.name, label.value) for label in opening.labels))
    if opening.parent.rewind_of:
        line = _line(opening.parent)
        history.replaces += line[:-1]
        whole = _terms(history.hashes[: first - 1], opening.parent.set_aside)
        for index, successor in enumerate(line[1:]):
            terms = whole if successor == opening.match_id else b""
            history.fates.append(Fate(line[index], opening.server_key, first, successor, terms, quoted=True))
    elif first > 1:
        history.what_if, history.replaces = True, []


def _end(history: History, causes: Sequence[Cause]) -> None:
    rewind, own = causes[-1].ruling.rewind, history.own
    terms = _terms(history.hashes[: rewind.at], set_aside(causes[rewind.at :])) if rewind.fork_id else b""
    history.superseded_by = rewind.fork_id
    history.fates.append(Fate(own.match_id, own.key, len(causes), rewind.fork_id, terms))


def _ends_match(item: Entry | Update, cause: Cause) -> bool:
    facts = (event.full for event in item.events) if isinstance(item, Entry) else item.sight.events
    return cause.ruling.HasField("rewind") or any(fact.HasField("match_ended") for fact in facts)


def _terms(kept: Sequence[bytes], acts: Iterable[SetAside]) -> bytes:
    return sha256(b"".join(kept[-1:]) + encode(Parent(set_aside=acts))).digest()


def _line(parent: Parent) -> list[str]:
    """The match whose entries a rewind keeps, and each that has continued it since. The rewind itself is the last."""
    return [parent.match_id, *(act.ruling.rewind.fork_id for act in parent.set_aside if act.ruling.HasField("rewind"))]


def rewind_fault(entries: Sequence[Entry]) -> Fault | None:
    """The first rewind that no ruling could have made, in entries that are otherwise sound."""
    before, ended, rewound = Opening(), False, False
    for entry in entries:
        if entry.cause.HasField("opening"):
            opening = entry.cause.opening
            if opening.parent.rewind_of and (problem := _rewind_problem(opening, before, ended or rewound)):
                return Fault(entry=entry.number, check="history", problem=problem)
            # A what-if keeps a result that it is forked after, but plays on past a rewind.
            before, rewound = opening, False
        elif entry.cause.ruling.HasField("rewind"):
            rewound = True
        else:
            ended = ended or _ends_match(entry, entry.cause)
    return None


def _rewind_problem(opening: Opening, before: Opening, over: bool) -> str:
    line, acts = _line(opening.parent), opening.parent.set_aside
    if over or any(act.ruling.HasField("result") for act in acts):
        return "It rewinds a match that had ended."
    if line[-2] != opening.parent.rewind_of or len(set(line)) < len(line):
        return f"It claims to replace match {opening.parent.rewind_of[:64]}, and the rulings that it quotes do not."
    if opening.server_key != before.server_key or opening.labels != before.labels:
        return "A rewind keeps the key and the labels of the match that it replaces, and this one does not."
    return ""
