"""Prints audit reports, for people and as JSON."""

from match_api.v1.audit_pb2 import AuditReport, CheckStatus
from match_api.v1.log_pb2 import Cause
from match_domain.log.caveats import UNKNOWN_KEY, has_caveat
from match_domain.log.findings import CLEAN, UNREADABLE, Finding, Remark, verdict_word
from match_domain.match.removal import as_made
from match_domain.review.outcomes import cause_of, remarks, tell_in_full, tell_outcome
from matchctl.terminal.output import Output, Span

VERDICT_STYLES = {"clean": "bold green", "faulty": "bold red", "incomplete": "bold yellow"}
_KEY_SOURCES = {"flag": "--server-key", "own": "this machine's own", "receipts": "the receipts"}
_MARKS: dict[int, Span] = {
    CheckStatus.CHECK_STATUS_PASSED: ("ok", "green"),
    CheckStatus.CHECK_STATUS_FAILED: ("FAIL", "bold red"),
    CheckStatus.CHECK_STATUS_INCOMPLETE: ("open", "yellow"),
}


def finding_record(finding: Finding) -> dict[str, object]:
    assert finding.report is not None
    return report_record(finding.report, finding.key_known_from) | ({"file": finding.file} if finding.file else {})


def report_record(report: AuditReport, key_known_from: str) -> dict[str, object]:
    fault = report.fault
    details = {
        "check": fault.check,
        "problem": fault.problem,
        "expected": fault.expected,
        "found": fault.found,
    }
    return {
        "id": report.match_id,
        "game": report.game,
        "verdict": verdict_word(report),
        "entries": report.entries,
        "holds_to": report.holds_to,
        "first_bad_entry": fault.entry or None,
        "fault": details if fault.entry else None,
        "checks": [
            {
                "name": check.name,
                "status": CheckStatus.Name(check.status).removeprefix("CHECK_STATUS_").lower(),
                "detail": check.detail,
            }
            for check in report.checks
        ],
        "signed_seats": list(report.signed_seats),
        "interventions": [
            {"entry": sight.number} | _intervention(report, sight.cause) for sight in report.interventions
        ],
        "branches": [
            {
                "entry": branch.entry,
                "parent": branch.parent.match_id,
                "rewind_of": branch.parent.rewind_of or None,
                "same_dice": branch.parent.same_dice,
                "set_aside": [_intervention(report, cause_of(act)) for act in branch.parent.set_aside],
            }
            for branch in report.branches
        ],
        "caveats": [{"kind": caveat.kind, "text": caveat.text} for caveat in report.caveats],
        "server_key": report.server_key.hex(),
        "key_known_from": key_known_from or None,
    }


def _intervention(report: AuditReport, cause: Cause) -> dict[str, object]:
    ruling = as_made(cause.ruling)
    return {
        "kind": ruling.WhichOneof("kind") or cause.WhichOneof("kind"),
        "organiser": ruling.organiser or cause.look.organiser or None,
        "reason": ruling.reason or None,
        "text": tell_in_full(report, cause),
    }


def print_verdict(out: Output, name: str, report: AuditReport) -> None:
    word = verdict_word(report)
    if report.fault.entry > report.entries:
        extent = f"entry {report.fault.entry} is missing"
    elif report.HasField("fault"):
        extent = f"the first bad entry is {report.fault.entry} of {report.entries}"
    elif word == "clean":
        extent = f"all {report.entries:,} entries hold"
    else:
        extent = f"no fault up to entry {report.holds_to}, but not every check could be finished"
    outcome = "" if report.HasField("fault") else tell_outcome(report)
    out.say([(f"{name}: ", ""), (word, VERDICT_STYLES[word]), (f", {extent}. {outcome}".rstrip(), "")])
    if report.HasField("fault"):
        fault = report.fault
        print_fault(out, fault.check, fault.problem, fault.expected, fault.found)


def print_checks(out: Output, report: AuditReport, key_known_from: str) -> None:
    if report.HasField("fault"):
        if report.holds_to:
            out.say(f"  The entries up to {report.holds_to} hold. Those after the bad one were not checked.")
    else:
        out.columns([(_MARKS[check.status], check.name, check.detail) for check in report.checks], indent=2)
    for entry, remark in remarks(report):
        out.say(f"  Entry {entry}: {remark}", hang=2)
    print_key_check(out, report.server_key, "" if has_caveat(report, UNKNOWN_KEY) else key_known_from)
    _print_caveats(out, report)


def print_fault(out: Output, check: str, problem: str, expected: str, found: str) -> None:
    rows = [(check, problem), ("expected", expected), ("found", found)]
    out.columns([((label, "bold"), text) for label, text in rows if text], indent=2)


def print_key_check(out: Output, key: bytes, known_from: str) -> None:
    if known_from:
        out.say(f"  The server's key was compared with {_KEY_SOURCES.get(known_from, known_from)}.")
    else:
        out.say(f"  The server's key, {key.hex()},")
        out.say("  was not compared with a known one. Pass --server-key, or a player's --receipts.", hang=2)


def print_unreadable(out: Output, name: str, error: str) -> None:
    out.error(error)
    out.record({"name": name, "verdict": None, "first_bad_entry": None, "error": error})


def print_unproved(out: Output, report: AuditReport) -> None:
    """For one log among many: the checks that were not finished, and the caveats."""
    if not report.HasField("fault"):
        unsettled = (check for check in report.checks if check.status != CheckStatus.CHECK_STATUS_PASSED)
        out.columns([(_MARKS[check.status], check.name, check.detail) for check in unsettled], indent=2)
        _print_caveats(out, report)


def _print_caveats(out: Output, report: AuditReport) -> None:
    for caveat in report.caveats:
        out.say([("  Caveat: ", "yellow"), (caveat.text, "")], hang=2)


def print_remark(out: Output, remark: Remark) -> None:
    """Print what was found of a file that is no log.

    In JSON, a file that makes the whole faulty or incomplete gets a line, as a log would.
    """
    if remark.verdict == CLEAN:
        (out.note if out.as_json else out.say)(remark.text)
        return
    out.error(remark.text)
    if remark.verdict != UNREADABLE:
        out.record({"name": remark.source, "verdict": remark.verdict, "first_bad_entry": None, "error": remark.text})
