"""What the audit of a tournament has found."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from match_api.v1.receipts_pb2 import Seal
from match_domain.log.findings import CLEAN, FAULTY, INCOMPLETE, Remark
from match_domain.scenes.parts import counted
from match_domain.tournament.audit.caveats import CAVEATS
from match_domain.tournament.tournament import Tournament

_CHECKS = ("chain", "signatures", "rules", "pairings", "seed", "matches", "results", "decks", "receipts", "files")
_MOST_NAMED = 8


class Fault(NamedTuple):
    # The tournament's entry. It is 0 for a faulty match that the tournament does not call for.
    entry: int
    check: str
    problem: str
    expected: str = ""
    found: str = ""
    # The match that it concerns, if any, and the entry of that match's log, if one is to blame.
    match_id: str = ""
    match_entry: int = 0


class Check(NamedTuple):
    name: str
    # "passed", "failed" or "incomplete".
    status: str
    detail: str


@dataclass
class Caveat:
    kind: str
    text: str
    entries: list[int] = field(default_factory=list)
    # Each match that it concerns, with an entry of that match or 0.
    matches: list[tuple[str, int]] = field(default_factory=list)

    def places(self, most: int = _MOST_NAMED) -> str:
        """The first few entries and matches, in words."""
        entries = [str(entry) for entry in self.entries[:most]]
        matches = [match_id + f" at entry {entry}" * bool(entry) for match_id, entry in self.matches[: most // 2]]
        groups = (("Entry", "Entries", entries, len(self.entries)), ("Match", "Matches", matches, len(self.matches)))
        return " ".join(
            f"{one if count == 1 else several} {', '.join(named)}"
            + f" and {count - len(named):,} more" * (count > len(named))
            + "."
            for one, several, named, count in groups
            if count
        )


@dataclass
class TournamentReport:
    id: str
    name: str
    game: str
    server_key: bytes
    entries: int
    # "flag", "own" or "receipts".
    key_known_from: str = ""
    # The tournament as far as its own log holds, and the seal of that entry. None if the opening does not hold.
    state: Tournament | None = None
    seal: Seal | None = None
    # The verdicts on the matches' logs.
    tally: Counter[str] = field(default_factory=Counter)
    # The tables whose results rest on a slip. Nothing checks those.
    reported: int = 0
    # On the files beside the logs. The verdict is no better than a remark's.
    remarks: list[Remark] = field(default_factory=list)
    # The verdicts of those that are on the published sheets and pages.
    _on_published: set[str] = field(default_factory=set)
    _faults: list[Fault] = field(default_factory=list)
    _caveats: dict[str, Caveat] = field(default_factory=dict)
    # By check: what passed, and why it could not be finished.
    _passed: dict[str, str] = field(default_factory=dict)
    _open: dict[str, list[str]] = field(default_factory=dict)

    @property
    def verdict(self) -> str:
        """Clean, faulty or incomplete."""
        beside = {remark.verdict for remark in self.remarks}
        if self._faults or FAULTY in beside:
            return FAULTY
        return INCOMPLETE if self._open or beside - {CLEAN} else CLEAN

    @property
    def faults(self) -> list[Fault]:
        """The earliest first."""
        return sorted(self._faults, key=lambda fault: (not fault.entry, fault.entry))

    @property
    def first_bad_entry(self) -> int:
        return min((fault.entry for fault in self._faults if fault.entry), default=0)

    @property
    def holds_to(self) -> int:
        return self.first_bad_entry - 1 if self.first_bad_entry else self.entries

    @property
    def caveats(self) -> list[Caveat]:
        """A faulty tournament has none, as its verdict vouches for nothing."""
        order = {kind: place for place, kind in enumerate(CAVEATS)}
        return [] if self._faults else sorted(self._caveats.values(), key=lambda one: order.get(one.kind, len(order)))

    @property
    def checks(self) -> list[Check]:
        named = {*self._passed, *self._open, *(fault.check for fault in self._faults)}
        return [self._check(name) for name in _CHECKS if name in named]

    @property
    def extent(self) -> str:
        """What follows the verdict's word."""
        if (entry := self.first_bad_entry) > self.entries:
            return f"entry {entry} is missing"
        if entry:
            return f"the first bad entry is {entry} of {self.entries}"
        if self.verdict == FAULTY:
            return "its own log holds, but not all that was given with it"
        if self.verdict == INCOMPLETE:
            return f"no fault in its {counted(self.entries, 'entry', 'entries')}, but not every check could be finished"
        told = f"all {self.entries:,} entries and {counted(self.tally[CLEAN], 'match log')} hold"
        return told + f", with {counted(self.reported, 'table')} only reported" * bool(self.reported)

    def blame(self, fault: Fault) -> None:
        self._faults.append(fault)

    def passed(self, check: str, detail: str) -> None:
        """What a check comes to, unless it has a fault or is left open."""
        self._passed[check] = detail

    def remark_on_published(self, remarks: Sequence[Remark]) -> None:
        self.remarks += remarks
        self._on_published |= {remark.verdict for remark in remarks}

    def leave_open(self, check: str, why: str) -> None:
        self._open.setdefault(check, []).append(why)

    def note(self, kind: str, entry: int = 0, match: tuple[str, int] | None = None, text: str = "") -> None:
        """Add a caveat, or another place to one. `text` is for a kind that only a match knows."""
        caveat = self._caveats.setdefault(kind, Caveat(kind, CAVEATS.get(kind, text)))
        caveat.entries += [entry] * bool(entry)
        caveat.matches += [match] if match else []

    def _check(self, name: str) -> Check:
        if failed := [fault.entry for fault in self.faults if fault.check == name]:
            return Check(name, "failed", f"fails at entry {failed[0]}" if failed[0] else "fails")
        if self._faults:
            return Check(name, "incomplete", "not settled, as there is a fault")
        if reasons := self._open.get(name):
            more = f" And {len(reasons) - 3:,} more." * (len(reasons) > 3)
            return Check(name, "incomplete", " ".join(reasons[:3]) + more)
        if name == "files" and (beside := self._on_published - {CLEAN}):
            return Check(name, "failed" if FAULTY in beside else "incomplete", "not all agree with the log")
        return Check(name, "passed", self._passed[name])
