"""Checks a log against everything that can be recomputed from it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import starmap, zip_longest
from typing import TypeVar

from google.protobuf.timestamp_pb2 import Timestamp

from match_api.v1.audit_pb2 import AuditReport, CheckStatus, Fault, Verdict
from match_api.v1.log_pb2 import Entry, Event
from match_domain.engine.chance import Chance, Drawn, DrawNotRecordedError, RecordedChance
from match_domain.engine.errors import MatchError, Reason
from match_domain.engine.events import Emitted
from match_domain.log.authorship import check_authorship
from match_domain.log.caveats import UNKNOWN_KEY, add_caveat, add_own_caveats, remove_caveat
from match_domain.log.chain import BrokenChainError, Chain, count_signed, says_just
from match_domain.log.content import Content, decided_content
from match_domain.log.dice import SEED_BYTES, SeededChance, commitment
from match_domain.log.findings import check_named
from match_domain.log.history import rewind_fault
from match_domain.log.holders import Holders
from match_domain.log.quoting import quote, quote_draw, quote_event
from match_domain.log.receipts import Link, Receipts, overtaken_actions, receipts_fault
from match_domain.log.replay import replay
from match_domain.match.match import Match
from match_domain.scenes.parts import counted

T = TypeVar("T")

# The last second that a Timestamp can hold, in the year 9999.
_END_OF_TIME = 253_402_300_799
NO_MOVE = "no move was played"
_INTERVENTIONS = ("ruling", "look", "outage")
# Each kind of work is quicker when it is done for many entries in a row.
_BATCH = 64


class _FaultError(Exception):
    def __init__(self, check: str, problem: str, expected: str = "", found: str = "") -> None:
        self.fault = Fault(check=check, problem=problem, expected=expected, found=found)


def audit(
    entries: Sequence[Entry], *, seeds: Iterable[bytes] = (), server_key: bytes = b"", check_rewinds: bool = True
) -> AuditReport:
    """Audit a log. `seeds` stand in for a reveal that is yet to come; `server_key` is the key to insist on.

    Without `check_rewinds` it passes a rewind that no ruling could have made, which a store may have imported.
    Raises MatchError if the log needs a newer matchctl, as that is no fault of the log.
    """
    # A cause that is held is not unwrapped again each time that it is asked for.
    causes = [entry.cause for entry in entries]
    openings = [entry for entry, cause in zip(entries, causes, strict=True) if cause.HasField("opening")] or [Entry()]
    own = openings[-1]
    report = AuditReport(
        match_id=own.cause.opening.match_id,
        game=openings[0].cause.opening.setup.game,
        players=own.cause.opening.players,
        entries=len(entries),
        server_key=own.cause.opening.server_key,
    )
    revealed = [seed for cause in causes if cause.HasField("reveal") for seed in cause.reveal.seeds]
    auditor = _Auditor(report, [*seeds, *revealed], count_signed(entries))
    fault = None
    try:
        for entry in auditor.sound_entries(entries):
            if entry is own and server_key and server_key != report.server_key:
                problem = "The log is signed by another key than the known one."
                raise _FaultError("signatures", problem, server_key.hex(), report.server_key.hex())
            report.holds_to += 1
    except _FaultError as error:
        fault = error.fault
        fault.entry = report.holds_to + 1
        # The match has run on past the last sound entry.
        auditor.match = replay(entries[: report.holds_to]) if report.holds_to else None
    auditor.conclude()
    if fault is not None:
        blame(report, fault)
    if check_rewinds and len(openings) > 1 and (fault := rewind_fault(entries[: report.holds_to])):
        blame(report, fault)
    add_own_caveats(report)
    if server_key:
        remove_caveat(report, UNKNOWN_KEY)
    return report


def add_receipts(
    report: AuditReport, kept: Sequence[Receipts], links: Sequence[Link], entries: Sequence[Entry], key_is_known: bool
) -> None:
    """Hold receipts against an audited log. `entries` is empty for a log that is not yet released."""
    detail = f"{sum(map(len, kept)):,} kept by others, from {', '.join(one.source for one in kept)}, agree with the log"
    report.checks.add(name="receipts", status=CheckStatus.CHECK_STATUS_PASSED, detail=detail)
    if report.HasField("fault"):
        report.checks[-1].status, report.checks[-1].detail = _stopped_at(report.fault)
    sound = entries[: report.holds_to]
    for receipts in kept:
        if fault := receipts_fault(receipts, links, sound, key_is_known=key_is_known):
            blame(report, fault)
        elif not report.HasField("fault"):
            for words in overtaken_actions(receipts, sound):
                report.checks[-1].detail += f"; {words}"
                add_caveat(report, "action_overtaken", f"By the server's own signature, {words}.")


def blame(report: AuditReport, fault: Fault) -> None:
    """Make this the report's fault, unless it has an earlier one."""
    if report.HasField("fault") and report.fault.entry <= fault.entry:
        return
    report.fault.CopyFrom(fault)
    report.holds_to = fault.entry - 1
    report.verdict = Verdict.VERDICT_FAULTY
    del report.caveats[:]
    check_named(report, fault.check, "")
    for check in report.checks:
        failed = (CheckStatus.CHECK_STATUS_FAILED, f"fails at entry {fault.entry}")
        check.status, check.detail = failed if check.name == fault.check else _stopped_at(fault)


def _stopped_at(fault: Fault) -> tuple[CheckStatus.ValueType, str]:
    return CheckStatus.CHECK_STATUS_INCOMPLETE, f"stopped at entry {fault.entry}"


class _Auditor:
    def __init__(self, report: AuditReport, seeds: Iterable[bytes], signed: int) -> None:
        self.match: Match | None = None
        self._report = report
        self._by_commitment = {commitment(seed): seed for seed in seeds if len(seed) == SEED_BYTES}
        self._chain = Chain()
        # So many entries' signatures are checked already.
        self._signed = signed
        # As the entries claim them. The chain has checked each before the verdict on any later entry counts.
        self._hashes: list[bytes] = []
        # One for each opening that the rules have met; empty where the seed is not known.
        self._seeds: list[bytes] = []
        self._latest_time = (0, 0)
        self._openings = self._actions = self._events = self._timeouts = self._unproven_draws = 0
        self._holders = Holders()

    def sound_entries(self, entries: Sequence[Entry]) -> Iterator[Entry]:
        """Gives each entry once it has passed every check, and raises at the first that does not."""
        for first in range(0, len(entries), _BATCH):
            batch, decided, refusal = entries[first : first + _BATCH], [], None
            # The rules run first, as they give the sights that the chain digests.
            try:
                for entry in batch:
                    decided.append(self._run_rules(entry))
            except Exception as error:
                refusal = error
            contents = [*starmap(decided_content, decided)]
            for entry, expected in zip(batch, contents, strict=False):
                self._examine(entry, expected)
                yield entry
            if refusal is not None:
                # A broken chain is an entry's first fault.
                self._check_chain(batch[len(decided)])
                raise refusal

    def _examine(self, entry: Entry, expected: Content) -> None:
        if says_just(entry, expected):
            self._check_chain(entry, expected)
        else:
            self._check_chain(entry)
            _compare_outcomes(Entry.FromString(expected.body), entry)
        cause = entry.cause
        kind = cause.WhichOneof("kind")
        if kind == "reveal":
            self._check_reveal(cause.reveal.seeds)
        self._events += len(entry.events)
        self._holders.note(entry)
        if kind == "action":
            self._actions += 1
        elif kind == "timeout":
            self._timeouts += 1
        elif kind in _INTERVENTIONS:
            self._report.interventions.add(number=entry.number, time=entry.time, cause=cause)
        elif kind == "opening":
            self._openings += 1
            if cause.opening.HasField("parent"):
                self._report.branches.add(entry=entry.number, parent=cause.opening.parent)

    def _check_reveal(self, revealed: Sequence[bytes]) -> None:
        committed = self._seeds[: self._openings]
        if list(revealed) != committed or b"" in committed:
            raise _FaultError("dice", "The revealed seeds are not those that the openings committed to.")

    def _check_chain(self, entry: Entry, content: Content | None = None) -> None:
        try:
            self._chain.accept_entry(entry, content, check_signature=self._chain.number >= self._signed)
        except BrokenChainError as error:
            raise _FaultError(error.check, error.problem, error.expected, error.found) from None

    def _checked_time(self, entry: Entry) -> Timestamp:
        stamp = entry.time
        time = (stamp.seconds, stamp.nanos)
        if not (entry.HasField("time") and 0 <= time[0] <= _END_OF_TIME and 0 <= time[1] < 10**9):
            raise _FaultError("clocks", "It has no valid time.")
        if time < self._latest_time:
            raise _FaultError("clocks", "It is dated before the entry that it follows.")
        self._latest_time = time
        return stamp

    def _run_rules(self, entry: Entry) -> tuple[Entry, int, list[Drawn], list[Emitted]]:
        """The entry, the number of seats, and the draws and events that it should hold."""
        cause, time = entry.cause, self._checked_time(entry)
        try:
            match = self.match = self.match or Match(cause.opening)
            check_authorship(match, self._hashes, cause)
            chance = self._chance(match, entry)
            events = match.handle(cause, time, chance)
        except DrawNotRecordedError as error:
            raise _FaultError("dice", "A draw that the rules need is missing.", str(error)) from None
        except MatchError as error:
            if error.code == Reason.REASON_NEWER_FORMAT:
                raise
            if error.code == Reason.REASON_BAD_SIGNATURE:
                check = "authorship"
            elif error.code == Reason.REASON_TOO_LATE or cause.WhichOneof("kind") in ("timeout", "outage"):
                check = "clocks"
            else:
                check = "actions"
            problem = f"The server accepted what it should have refused: {error}"
            raise _FaultError(check, problem, "a refusal", quote(cause)) from None
        self._hashes.append(entry.hash)
        if cause.HasField("opening"):
            self._seeds.append(self._by_commitment.get(cause.opening.seed_commitment, b""))
        return entry, match.setup.seats, chance.draws, events

    def _chance(self, match: Match, entry: Entry) -> Chance:
        if match.eras and self._seeds[match.era.dice_era]:
            return SeededChance(match, self._seeds)
        self._unproven_draws += len(entry.draws)
        return RecordedChance(Drawn(draw.purpose, draw.bound, draw.value) for draw in entry.draws)

    def conclude(self) -> None:
        match, report = self.match, self._report
        report.holders.extend(sorted(self._holders.all, key=lambda holder: holder.seat))
        unsigned = {holder.seat for holder in report.holders if not holder.signed}
        report.signed_seats.extend(sorted({holder.seat for holder in report.holders} - unsigned))
        if match is not None:
            report.MergeFrom(AuditReport(result=match.result, overruled_result=match.overruled_result))
        clocked = match is not None and any(era.clocks.limit for era in match.eras)
        in_time = "every action came in time" + ", and each timeout after its deadline" * bool(self._timeouts)
        moves = f"{counted(self._actions, 'action')}, each legal when it was made" if self._actions else NO_MOVE
        checks = {
            "chain": (True, f"{counted(report.entries, 'entry', 'entries')}, each covering the one before"),
            "signatures": (True, "every entry is signed by the key in its opening"),
            "authorship": (True, self._who_signed()),
            "dice": self._dice_check(),
            "actions": (True, moves),
            "events": (True, f"{counted(self._events, 'event')} and their audiences, as the rules emit them"),
            "clocks": (True, in_time if clocked else "the match had no clock, and its times run forward"),
            "result": self._result_check(),
        }
        for name, (passed, detail) in checks.items():
            status = CheckStatus.CHECK_STATUS_PASSED if passed else CheckStatus.CHECK_STATUS_INCOMPLETE
            report.checks.add(name=name, status=status, detail=detail)
        complete = all(passed for passed, _ in checks.values())
        report.verdict = Verdict.VERDICT_CLEAN if complete else Verdict.VERDICT_INCOMPLETE

    def _who_signed(self) -> str:
        signed, holders = self._report.signed_seats, self._report.holders
        if not holders:
            return "no seat joined, so there was nothing to sign"
        if all(holder.signed for holder in holders):
            if any(holder.reseated_at for holder in holders):
                return "every action is signed by the key that then held its seat"
            return "every seat signed all its actions with its own key"
        if not signed:
            return "no seat signed, so the log has only the server's word for who did what"
        return f"seat {' and '.join(map(str, signed))} signed all its actions; for the rest there is the server's word"

    def _dice_check(self) -> tuple[bool, str]:
        if self._unproven_draws:
            return (
                False,
                f"{counted(self._unproven_draws, 'draw')} cannot be recomputed, as the log does not reveal the seed",
            )
        draws = counted(self.match.draws if self.match else 0, "draw")
        return True, f"{draws} recomputed from the seed and the seats' entropy"

    def _result_check(self) -> tuple[bool, str]:
        match = self.match
        if match is None or not match.over:
            return False, "the log stops before the match ends"
        if not match.released:
            return False, "the log is on hold" if match.era.held else "the log stops before the reveal"
        if match.result is None:
            return True, f"the match was rewound, and goes on as {match.era.superseded_by}"
        return True, "is that of the last ruling" if match.result.condition == "ruling" else "follows from the play"


def _compare_outcomes(expected: Entry, found: Entry) -> None:
    if expected.draws != found.draws:
        problem = "A draw is not the one that the rules and the committed seed give."
        raise _FaultError("dice", problem, *map(quote_draw, _first_difference(expected.draws, found.draws)))
    if expected.events != found.events:
        raise _event_fault(*_first_difference(expected.events, found.events))


def _first_difference(expected: Sequence[T], found: Sequence[T]) -> tuple[T | None, T | None]:
    return next(pair for pair in zip_longest(expected, found) if pair[0] != pair[1])


def _event_fault(expected: Event | None, found: Event | None) -> _FaultError:
    pair = [event for event in (expected, found) if event is not None]
    if any(event.full.HasField("match_ended") for event in pair):
        check, problem = "result", "The result is not the one that the rules give."
    elif len(pair) == 2 and pair[0].full == pair[1].full:
        check, problem = "events", "An event is shown to other viewers than the rules allow."
    else:
        check, problem = "events", "An event is not the one that the rules give."
    return _FaultError(check, problem, quote_event(expected), quote_event(found))
