"""`matchctl audit` checks logs, and exits with the worst verdict."""

import re
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from match_domain.engine.errors import bad_request, quoted
from match_domain.log.findings import UNREADABLE, Finding
from match_domain.log.verdicts import SetVerdict
from match_domain.scenes.parts import counted
from matchctl.client.auditing import audit_each, evidence_at, for_report
from matchctl.client.source import MatchSource
from matchctl.client.tournament_auditing import stored_tournament
from matchctl.commands import flags
from matchctl.commands.audit_tournament import audit_tournament
from matchctl.commands.context import CommandContext
from matchctl.commands.errors import FAULT, INCOMPLETE, WRONG_CALL, worst
from matchctl.files.html.document import check_target, write_document
from matchctl.files.html.report import audit_report
from matchctl.files.published import gather
from matchctl.files.spool import Spool
from matchctl.files.tournament_folder import GivenTournament, gather_tournament
from matchctl.terminal.output import Output
from matchctl.terminal.verdicts import (
    finding_record,
    print_checks,
    print_remark,
    print_unproved,
    print_unreadable,
    print_verdict,
)

_EXIT_CODES = {"clean": 0, "faulty": FAULT, "incomplete": INCOMPLETE, UNREADABLE: WRONG_CALL}


def command(
    matches: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[MATCH]...", help="Ids, unique prefixes of ids, log files, published folders, or one tournament."
        ),
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Every match in the store.")] = False,
    labels: flags.LabelFilter = None,
    server_keys: Annotated[
        list[str] | None,
        typer.Option(
            "--server-key",
            metavar="KEY",
            help="The key that must have signed, from `matchctl key`. Repeat it to allow several.",
        ),
    ] = None,
    receipts: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="A player's receipts, what was published earlier, or a folder of receipts."),
    ] = None,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write a report in plain words, to read or print.")
    ] = None,
    as_json: flags.Json = False,
    store: flags.StoreFlag = "",
    server: flags.Server = "",
) -> None:
    """Check logs against their chain, signatures, dice and rules, and against each other.

    For a tournament, also check its pairings, results and standings.

    Exits with 0 if all are clean, 1 for a fault, 2 for a log that cannot be read,
    and 3 if no fault was found but a check could not be finished.
    """
    if bool(matches) == bool(everything or labels):
        raise bad_request("Name the matches to audit, or choose them with --all or --label.")
    keys = [_read_key(text) for text in server_keys or ()]
    if html:
        check_target(html)
    with CommandContext(store, server, as_json) as context, closing(Spool()) as spool:
        if tournament := _tournament(context.source, matches or ()):
            tournament.add_receipts(receipts or ())
            raise _exit(audit_tournament(context, tournament, keys, html))
        given = gather(matches or (), receipts or ())
        out, source, names = context.out, context.source, given.logs
        if not matches:
            names = [summary.id for summary in source.client.matches(labels=flags.label_filter(labels))]
            if not names:
                raise bad_request("There is no match to audit. `matchctl list` shows the matches and their labels.")
        with_results = bool(given.results or given.standings)
        evidence = replace(evidence_at(source), server_keys=keys, receipts=given.receipts, with_results=with_results)
        whole, reported = SetVerdict(evidence, given.published, spool), []
        with out.progress("Auditing", len(names)) as advance:
            for finding in audit_each(source, names, evidence):
                whole.add(finding)
                advance()
        for name, finding in zip(names, whole.judged(), strict=True):
            _show(out, name, finding, alone=len(names) == 1, named=bool(matches))
            if html:
                reported.append((name, for_report(source, name, finding)))
        if len(names) > 1:
            counts = ", ".join(f"{whole.tally[word]:,} {word}" for word in _EXIT_CODES if whole.tally[word])
            out.say((f"{counted(len(names), 'log')}: {counts}.", "bold"))
        remarks = [*whole.remarks, *given.remarks]
        for remark in remarks:
            print_remark(out, remark)
        if html:
            write_document(html, audit_report(reported, remarks))
            out.say(f"Wrote the report to {html}.")
    raise _exit({*whole.tally, *(remark.verdict for remark in remarks)})


def _tournament(source: MatchSource, names: Sequence[str]) -> GivenTournament | None:
    if given := gather_tournament(names):
        return given
    entries = stored_tournament(source, names[0]) if len(names) == 1 and not Path(names[0]).is_dir() else []
    return GivenTournament(entries) if entries else None


def _exit(verdicts: set[str]) -> typer.Exit:
    return typer.Exit(worst({_EXIT_CODES[word] for word in verdicts}))


def _read_key(text: str) -> bytes:
    if not re.fullmatch(r"[0-9a-fA-F]{64}", text.strip()):
        raise bad_request(f"--server-key takes the 64 digits that `matchctl key` prints, not {quoted(text)}.")
    return bytes.fromhex(text.strip())


def _show(out: Output, name: str, finding: Finding, *, alone: bool, named: bool) -> None:
    report = finding.report
    if report is None:
        print_unreadable(out, name, finding.error)
        return
    out.record(finding_record(finding))
    if alone or named or finding.verdict != "clean" or report.caveats:
        print_verdict(out, finding.file or report.match_id, report)
    if alone:
        print_checks(out, report, finding.key_known_from)
        if finding.by_server:
            out.say("  The log is not yet released, so this is the server's own audit.")
    else:
        print_unproved(out, report)
