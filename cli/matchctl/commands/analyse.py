"""`matchctl analyse` says whether a match was lost by decisions or by luck."""

import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from match_api.v1.log_pb2 import Entry
from match_domain.engine.errors import MatchError, bad_request
from match_domain.review.viewers import VisibleLog
from matchctl.client.analysing import Analyser, Analysis, released_log
from matchctl.client.chosen_logs import ChosenLogs
from matchctl.client.replay_page import replay_of
from matchctl.commands import flags
from matchctl.commands.context import CommandContext
from matchctl.commands.errors import exit_code, worst
from matchctl.commands.left_out import none_released, note_left_out
from matchctl.files.html.document import check_target, write_document
from matchctl.files.html.page import replay_page
from matchctl.files.log_file import match_id_of
from matchctl.terminal.analysis import analysis_records, print_analysis


def command(
    matches: Annotated[
        list[str] | None,
        typer.Argument(metavar="[MATCH]...", help="Ids, unique prefixes of them, log files, or folders of logs."),
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Every released match.")] = False,
    labels: flags.LabelFilter = None,
    quick: Annotated[bool, typer.Option("--quick", help="Only the win chances, with no mistakes or luck.")] = False,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write one match's replay page, with the analysis in it.")
    ] = None,
    as_json: flags.Json = False,
    store: flags.StoreFlag = "",
    server: flags.Server = "",
) -> None:
    """Estimate each seat's win chance through a match, its costliest decisions, and its luck.

    The log must be released, and must audit clean.
    """
    if bool(matches) == bool(everything or labels):
        raise bad_request("Name the matches, or choose them with --label or --all, but not both.")
    with CommandContext(store, server, as_json) as context:
        chosen = ChosenLogs(context.source, matches or (), flags.label_filter(labels))
        if not chosen.names:
            raise none_released()
        if html and len(chosen.names) > 1:
            raise bad_request(f"--html writes the page of one match, and {len(chosen.names):,} are chosen. Name one.")
        if html:
            check_target(html)
        note_left_out(context.out, chosen.left_out)
        with Analyser(len(chosen.names), quick=quick) as analyser:
            if len(chosen.names) > 1:
                raise typer.Exit(_analyse_several(context, analyser, chosen.names))
            _analyse_one(context, analyser, chosen.names[0], html, quick)


def _analyse_one(context: CommandContext, analyser: Analyser, name: str, html: Path | None, quick: bool) -> None:
    entries = released_log(context.source, name)
    with context.out.progress("Analysing", 0 if quick else len(entries)) as advance:

        def progress(done: int) -> None:
            for _ in range(done):
                advance()

        analysis = analyser.one(entries, progress)
    _print(context, name, entries, analysis)
    if html:
        page = replay_of(context.source, name, VisibleLog(None, entries), None, analysis.review)
        write_document(html, replay_page(page))
        context.out.note(f"Wrote the page to {html}. Open it in a browser.")


def _analyse_several(context: CommandContext, analyser: Analyser, names: Sequence[str]) -> int:
    """Returns the exit code."""
    out, codes = context.out, set()
    with out.progress("Analysing", len(names)) as advance:
        for name, entries, found in analyser.each(context.source, names):
            if isinstance(found, MatchError):
                out.error(str(found) if str(found).startswith(name) else f"{name}: {found}")
                codes.add(exit_code(found))
            else:
                _print(context, name, entries, found)
                out.say()
            advance()
    return worst(codes)


def _print(context: CommandContext, name: str, entries: Sequence[Entry], analysis: Analysis) -> None:
    if context.out.as_json:
        for record in analysis_records(entries, analysis):
            context.out.record(record)
    else:
        called = shlex.quote(name) if Path(name).is_file() else match_id_of(entries)
        print_analysis(context.out, entries, analysis.review, called)
