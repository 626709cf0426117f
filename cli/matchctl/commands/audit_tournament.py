"""`matchctl audit` for a tournament: its folder, its log file, or its id or name in a store."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from match_domain.log.findings import CLEAN, FAULTY, Finding, Remark
from match_domain.scenes.parts import listed
from match_domain.tournament.audit import TournamentAudit, TournamentReport
from matchctl.client.auditing import evidence_at
from matchctl.client.tournament_auditing import audit_matches
from matchctl.commands.context import CommandContext
from matchctl.files.html.document import write_document
from matchctl.files.html.tournament_report import tournament_report
from matchctl.files.published_sheets import check_sheet
from matchctl.files.site.check import check_site
from matchctl.files.spool import Spool
from matchctl.files.tournament_folder import GivenTournament, check_header
from matchctl.terminal.output import Output
from matchctl.terminal.tournament_verdicts import MOST_SHOWN, print_tournament, tournament_record
from matchctl.terminal.verdicts import finding_record, print_remark, print_unproved, print_unreadable, print_verdict


def audit_tournament(
    context: CommandContext, given: GivenTournament, keys: Sequence[bytes], html: Path | None
) -> set[str]:
    """Audit and print. Returns the verdicts from which the exit code follows."""
    out, evidence = context.out, replace(evidence_at(context.source), server_keys=keys, receipts=given.receipts)
    with closing(Spool()) as spool, closing(Spool()) as not_clean:
        audit = TournamentAudit(given.entries, evidence, given.kept, spool)
        report = audit.report
        if given.log is not None:
            check_header(given.log, report)
        if report.state is not None:
            audit_matches(context.source, audit, given.match_logs if given.log else None, out.progress)
        for finding in audit.judged():
            if finding.verdict != CLEAN:
                not_clean.append(finding)
        report.remark_on_published([*_published_remarks(given, report), *given.remarks])
        out.record(tournament_record(report))
        print_tournament(out, report)
        # The faulty ones have been told among the tournament's faults.
        others = (not_clean[index] for index in range(len(not_clean)))
        for count, finding in enumerate(one for one in others if out.as_json or one.verdict != FAULTY):
            if not out.as_json and count == MOST_SHOWN:
                out.say("More matches are not clean. --json lists them all.")
                break
            _show_match(out, finding)
    _show_remarks(out, report.remarks)
    if html:
        write_document(html, tournament_report(report))
        out.say(f"Wrote the report to {html}.")
    return {report.verdict, *report.tally, *(remark.verdict for remark in report.remarks)}


def _published_remarks(given: GivenTournament, report: TournamentReport) -> list[Remark]:
    """On the files that are to follow from the log. They cannot be held against a log that is faulty or cut short."""
    state, log = report.state, given.log
    if state is None or log is None or state.number != log.header.entries:
        return []
    remarks = [remark for path in given.sheets for remark in check_sheet(path, state)]
    checked = [path.name for path in given.sheets]
    if given.folder is not None:
        whole, on_pages = check_site(given.folder, given.entries, report)
        checked += [f"{whole:,} of the site's files"] * bool(whole)
        remarks += on_pages
    if checked or remarks:
        report.passed("files", f"the log gives {listed(checked) or 'the marked facts of the pages'}")
    return remarks


def _show_match(out: Output, finding: Finding) -> None:
    if finding.report is None:
        print_unreadable(out, finding.file, finding.error)
        return
    out.record(finding_record(finding))
    print_verdict(out, finding.file or finding.report.match_id, finding.report)
    print_unproved(out, finding.report)


def _show_remarks(out: Output, remarks: Sequence[Remark]) -> None:
    """A player's folder may have receipts of hundreds of other matches, each with its remark."""
    harmless = [remark for remark in remarks if remark.verdict == CLEAN]
    for remark in [*(remark for remark in remarks if remark.verdict != CLEAN), *harmless[-2 * MOST_SHOWN :]]:
        print_remark(out, remark)
    if (more := len(harmless) - 2 * MOST_SHOWN) > 0:
        print_remark(out, Remark("", f"{more:,} more such remarks are left out."))
