"""Prints the audit of a tournament, for people and as JSON. For people it is short, however many matches there are."""

from match_domain.log.findings import CLEAN, FAULTY, INCOMPLETE, UNREADABLE
from match_domain.tournament.audit import Fault, TournamentReport
from matchctl.files.receipts import seal_text
from matchctl.terminal.output import Output, Span
from matchctl.terminal.verdicts import VERDICT_STYLES, print_fault, print_key_check

MOST_SHOWN = 5
_MARKS: dict[str, Span] = {"passed": ("ok", "green"), "failed": ("FAIL", "bold red"), "incomplete": ("open", "yellow")}


def tournament_record(report: TournamentReport) -> dict[str, object]:
    faults = list(map(_fault_record, report.faults))
    return {
        "type": "tournament",
        "id": report.id,
        "name": report.name,
        "game": report.game,
        "verdict": report.verdict,
        "entries": report.entries,
        "holds_to": report.holds_to,
        "first_bad_entry": report.first_bad_entry or None,
        "fault": faults[0] if faults else None,
        "faults": faults,
        "checks": [check._asdict() for check in report.checks],
        "matches": {word: report.tally[word] for word in (CLEAN, FAULTY, INCOMPLETE, UNREADABLE)},
        "reported": report.reported,
        "caveats": [
            {
                "kind": caveat.kind,
                "text": caveat.text,
                "entries": caveat.entries,
                "matches": [{"id": match_id, "entry": entry or None} for match_id, entry in caveat.matches],
            }
            for caveat in report.caveats
        ],
        "seal": _seal(report) or None,
        "server_key": report.server_key.hex(),
        "key_known_from": report.key_known_from or None,
    }


def _fault_record(fault: Fault) -> dict[str, object]:
    return {
        "entry": fault.entry or None,
        "check": fault.check,
        "problem": fault.problem,
        "expected": fault.expected,
        "found": fault.found,
        "match": fault.match_id or None,
        "match_entry": fault.match_entry or None,
    }


def _seal(report: TournamentReport) -> str:
    return seal_text(report.id, report.seal) if report.seal and not report.faults else ""


def print_tournament(out: Output, report: TournamentReport) -> None:
    word, faults = report.verdict, report.faults
    title = f"{report.name} ({report.id})" if report.id else "The tournament"
    out.say([(f"{title}: ", ""), (word, VERDICT_STYLES[word]), (f", {report.extent}.", "")])
    for fault in faults[:MOST_SHOWN]:
        where = f"Entry {fault.entry}: " * bool(fault.entry)
        print_fault(out, fault.check, where + fault.problem, fault.expected, fault.found)
    if len(faults) > MOST_SHOWN:
        out.say(f"  And {len(faults) - MOST_SHOWN:,} more faults. --json lists them all.")
    if faults:
        return
    out.columns([(_MARKS[check.status], check.name, check.detail) for check in report.checks], indent=2)
    print_key_check(out, report.server_key, report.key_known_from)
    for caveat in report.caveats:
        out.say([("  Caveat: ", "yellow"), (f"{caveat.text} {caveat.places()}".rstrip(), "")], hang=2)
    out.say("  Keep this seal. Given to --receipts in a file, it exposes any later rewriting:")
    out.say(f"  {_seal(report)}")
