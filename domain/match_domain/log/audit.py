"""Checks a log against everything that can be recomputed from it."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest

from google.protobuf import text_format
from google.protobuf.message import Message

from match_api.v1.audit_pb2 import AuditReport, CheckStatus, Fault, Verdict
from match_api.v1.log_pb2 import Draw, Entry, Event
from match_domain.log.chain import BrokenChainError, Chain
from match_domain.log.dice import SEED_BYTES, SeededChance, commitment
from match_domain.log.scribe import write_outcome
from match_domain.match.chance import Chance, Drawn, DrawNotRecordedError, RecordedChance
from match_domain.match.envelopes import unwrap
from match_domain.match.errors import MatchError, Reason
from match_domain.match.match import Match
from match_domain.match.procedure import decide

CHECKS = ("chain", "signatures", "times", "dice", "actions", "events", "result")
# The last second that a Timestamp can hold, in the year 9999.
_END_OF_TIME = 253_402_300_799
_MAX_QUOTE = 600


class _FaultError(Exception):
    def __init__(self, check: str, problem: str, expected: str = "", found: str = "") -> None:
        self.fault = Fault(check=check, problem=problem, expected=expected, found=found)


def audit(entries: Sequence[Entry], *, seeds: Iterable[bytes] = (), server_key: bytes = b"") -> AuditReport:
    """Audit a log. `seeds` stand in for a reveal that is yet to come; `server_key` is the key to insist on.

    Raises MatchError if the log needs a newer matchctl, as that is no fault of the log.
    """
    openings = [entry for entry in entries if entry.cause.HasField("opening")]
    own = openings[-1] if openings else Entry()
    report = AuditReport(
        match_id=own.cause.opening.match_id,
        game=openings[0].cause.opening.setup.game if openings else "",
        entries=len(entries),
        server_key=own.cause.opening.server_key,
    )
    auditor = _Auditor([*seeds, *(seed for entry in entries for seed in entry.cause.reveal.seeds)])
    fault = None
    try:
        for entry in entries:
            auditor.examine(entry)
            if entry is own and server_key and server_key != report.server_key:
                problem = "The log is signed by another key than the known one."
                raise _FaultError("signatures", problem, server_key.hex(), report.server_key.hex())
            report.holds_to += 1
    except _FaultError as error:
        fault = error.fault
        fault.entry = report.holds_to + 1
    auditor.conclude(report)
    if fault is not None:
        blame(report, fault)
    return report


def blame(report: AuditReport, fault: Fault) -> None:
    """Make this the report's fault, unless it has an earlier one."""
    if report.HasField("fault") and report.fault.entry <= fault.entry:
        return
    report.fault.CopyFrom(fault)
    report.holds_to = fault.entry - 1
    report.verdict = Verdict.VERDICT_FAULTY
    for check in report.checks:
        failed = check.name == fault.check
        check.status = CheckStatus.CHECK_STATUS_FAILED if failed else CheckStatus.CHECK_STATUS_INCOMPLETE
        check.detail = f"fails at entry {fault.entry}" if failed else f"stopped at entry {fault.entry}"


class _Auditor:
    def __init__(self, seeds: Iterable[bytes]) -> None:
        self._by_commitment = {commitment(seed): seed for seed in seeds if len(seed) == SEED_BYTES}
        self._chain = Chain()
        self._match: Match | None = None
        # One for each opening so far; empty where the seed is not known.
        self._seeds: list[bytes] = []
        self._latest_time = (0, 0)
        self._actions = self._events = self._unproven_draws = 0

    def examine(self, entry: Entry) -> None:
        try:
            self._chain.accept_entry(entry)
        except BrokenChainError as error:
            raise _FaultError(error.check, error.problem, error.expected, error.found) from None
        self._check_time(entry)
        expected = self._run_rules(entry)
        if expected.draws != entry.draws:
            problem = "A draw is not the one that the rules and the committed seed give."
            raise _FaultError("dice", problem, *map(_describe_draw, _first_difference(expected.draws, entry.draws)))
        if expected.events != entry.events:
            raise _event_fault(*_first_difference(expected.events, entry.events))
        if entry.cause.HasField("reveal") and (list(entry.cause.reveal.seeds) != self._seeds or b"" in self._seeds):
            raise _FaultError("dice", "The revealed seeds are not those that the openings committed to.")
        self._actions += entry.cause.HasField("action")
        self._events += len(entry.events)

    def _check_time(self, entry: Entry) -> None:
        time = (entry.time.seconds, entry.time.nanos)
        if not (entry.HasField("time") and 0 <= time[0] <= _END_OF_TIME and 0 <= time[1] < 10**9):
            raise _FaultError("times", "It has no valid time.")
        if time < self._latest_time:
            raise _FaultError("times", "It is dated before the entry that it follows.")
        self._latest_time = time

    def _run_rules(self, entry: Entry) -> Entry:
        """The draws and events that the entry should hold."""
        try:
            match = self._match = self._match or Match(entry.cause.opening)
            chance = self._chance(match, entry)
            events = decide(match, entry.cause, entry.time, chance)
        except DrawNotRecordedError as error:
            raise _FaultError("dice", "A draw that the rules need is missing.", str(error)) from None
        except MatchError as error:
            if error.code == Reason.REASON_NEWER_FORMAT:
                raise
            problem = f"The server accepted what the rules refuse: {error}"
            raise _FaultError("actions", problem, "a refusal", _quote(entry.cause)) from None
        if entry.cause.HasField("opening"):
            self._seeds.append(self._by_commitment.get(entry.cause.opening.seed_commitment, b""))
        expected = Entry()
        write_outcome(expected, chance.draws, events)
        return expected

    def _chance(self, match: Match, entry: Entry) -> Chance:
        if match.eras and self._seeds[match.era.dice_era]:
            return SeededChance(match, self._seeds)
        self._unproven_draws += len(entry.draws)
        return RecordedChance(Drawn(draw.purpose, draw.bound, draw.value) for draw in entry.draws)

    def conclude(self, report: AuditReport) -> None:
        match = self._match
        draws = match.draws if match else 0
        ended = match is not None and match.result is not None
        released = match is not None and match.released
        unproven = f"{self._unproven_draws:,} draws cannot be recomputed, as the log does not reveal their seed"
        details = {
            "chain": (True, f"{report.entries:,} entries, each covering the one before"),
            "signatures": (True, "every entry is signed by the key in its opening"),
            "times": (True, "no entry is dated before the one that it follows"),
            "dice": (False, unproven)
            if self._unproven_draws
            else (True, f"{draws:,} draws recomputed from the committed seed and the seats' entropy"),
            "actions": (True, f"{self._actions:,} actions, each legal when it was made"),
            "events": (True, f"{self._events:,} events and their audiences, as the rules emit them"),
            "result": (released, "follows from the play")
            if released
            else (
                False,
                "the log stops before the reveal" if ended else "the log stops before the match ends",
            ),
        }
        for name in CHECKS:
            passed, detail = details[name]
            status = CheckStatus.CHECK_STATUS_PASSED if passed else CheckStatus.CHECK_STATUS_INCOMPLETE
            report.checks.add(name=name, status=status, detail=detail)
        complete = all(passed for passed, _ in details.values())
        report.verdict = Verdict.VERDICT_CLEAN if complete else Verdict.VERDICT_INCOMPLETE


def _first_difference(expected: Sequence[Message], found: Sequence[Message]) -> tuple[Message | None, Message | None]:
    return next(pair for pair in zip_longest(expected, found) if pair[0] != pair[1])


def _event_fault(expected: Message | None, found: Message | None) -> _FaultError:
    pair = [event for event in (expected, found) if isinstance(event, Event)]
    if any(event.full.HasField("match_ended") for event in pair):
        check, problem = "result", "The result is not the one that the rules give."
    elif len(pair) == 2 and pair[0].full == pair[1].full:
        check, problem = "events", "An event is shown to other viewers than the rules allow."
    else:
        check, problem = "events", "An event is not the one that the rules give."
    return _FaultError(check, problem, _describe_event(expected), _describe_event(found))


def _describe_draw(draw: Message | None) -> str:
    if not isinstance(draw, Draw):
        return "no further draw"
    return f"{draw.purpose[:60]}: value {draw.value if draw.HasField('value') else 'unset'} of {draw.bound}"


def _describe_event(event: Message | None) -> str:
    if not isinstance(event, Event):
        return "no further event"
    seats = " and ".join(f"seat {seat}" for seat in event.audience.seats[:8])
    audience = "everyone" if event.audience.everyone else seats or "nobody"
    others = f"; others get {_quote(unwrap(event.public))}" if event.HasField("public") else ""
    return f"{_quote(unwrap(event.full))}, shown to {audience}{others}"


def _quote(message: Message | None) -> str:
    if message is None:
        return "an empty event"
    text = text_format.MessageToString(message, as_one_line=True)
    text = text if len(text) <= _MAX_QUOTE else text[:_MAX_QUOTE] + "..."
    return f"{message.DESCRIPTOR.name} {{ {text} }}"
