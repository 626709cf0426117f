"""`matchctl export` writes logs, tables, a tournament's site, or a whole store, to files."""

from pathlib import Path
from typing import Annotated

import typer

from match_api.v1.log_pb2 import Entry
from match_domain.engine.errors import bad_request
from match_domain.scenes.parts import counted
from matchctl.client.publishing import logs_in
from matchctl.client.selection import ids_by_release
from matchctl.client.tournament_auditing import stored_tournament
from matchctl.commands import flags
from matchctl.commands.context import CommandContext
from matchctl.commands.export_table import export_table
from matchctl.commands.export_tournament import export_tournament
from matchctl.commands.left_out import none_released, note_left_out
from matchctl.commands.whole_store import export_store
from matchctl.files.log_file import log_text, match_id_of, write_log_file
from matchctl.files.tournament_log import LOG_NAME, is_tournament_file, read_tournament_log


def command(
    matches: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[MATCH]...",
            help="An id, or a unique prefix of one. Or a tournament, or its log file."
            " With --table, any number of these, of log files and of folders.",
        ),
    ] = None,
    target: Annotated[
        Path | None,
        typer.Option("-o", "--output", metavar="FILE|DIR", help="Where to write. Default: standard output."),
    ] = None,
    labels: flags.LabelFilter = None,
    everything: Annotated[bool, typer.Option("--all", help="Every released match, into a folder or a table.")] = False,
    table: Annotated[
        str | None,
        typer.Option(metavar="matches|actions|events", help="Write CSV with a row for each. Default: of all matches."),
    ] = None,
    whole_store: Annotated[
        bool, typer.Option("--whole-store", help="All that the store holds, secrets included, to move it to another.")
    ] = False,
    no_replays: Annotated[
        bool, typer.Option("--no-replays", help="Give a tournament's matches a verdict, but no replay.")
    ] = False,
    as_json: flags.Json = False,
    store: flags.StoreFlag = "",
    server: flags.Server = "",
) -> None:
    """Write a match's log to a file that can be replayed and audited anywhere.

    For a tournament, publish a folder with all its logs, its standings and a static site.

    With --table, write CSV for pandas or a spreadsheet.
    """
    if table is not None:
        if whole_store or no_replays:
            other = "--whole-store" if whole_store else "--no-replays"
            raise bad_request(f"--table does not go with {other}. Leave one of them out.")
        if matches and (labels or everything):
            raise bad_request("Name the table's matches, or choose them with --label or --all, but not both.")
        with CommandContext(store, server, as_json) as context:
            export_table(context, table, matches or (), flags.label_filter(labels), target)
        return
    match, *others = matches or [""]
    if others:
        raise bad_request("Only --table takes several names. For several logs, choose them with --label or --all.")
    if [bool(match), bool(labels or everything), whole_store].count(True) != 1:
        raise bad_request("Name one match or tournament, choose several with --label or --all, or give --whole-store.")
    with CommandContext(store, server, as_json) as context:
        if match and _export_if_tournament(context, match, target, replays=not no_replays):
            return
        if no_replays:
            raise bad_request("--no-replays is for publishing a tournament. Name one, or leave it out.")
        if whole_store:
            export_store(context, target)
            return
        if not match:
            _export_several(context, flags.label_filter(labels), target)
            return
        entries = context.source.entries(match)
        if target is None or str(target) == "-":
            context.out.file(log_text(entries))
            return
        path = _write(context, entries, target)
        context.out.say(f"Wrote {counted(len(entries), 'entry', 'entries')} to {path}.")


def _export_if_tournament(context: CommandContext, name: str, folder: Path | None, *, replays: bool) -> bool:
    """A file, or a match's id, keeps that meaning. A folder has none: the tournament may be named like its own."""
    path, source = Path(name), context.source
    if is_tournament_file(path):
        export_tournament(context.out, read_tournament_log(path).entries, logs_in(path.parent), folder, replays=replays)
    elif entries := stored_tournament(source, name):
        export_tournament(context.out, entries, source.client.read_log, folder, replays=replays)
    elif (path / LOG_NAME).is_file():
        raise bad_request(f"{path} is a published folder. Name its tournament, or give {path / LOG_NAME}.")
    else:
        return False
    return True


def _export_several(context: CommandContext, labels: dict[str, str], folder: Path | None) -> None:
    if folder is None:
        raise bad_request("Several logs need a folder: add -o DIR.")
    released, kept = ids_by_release(context.source.client, labels)
    if not released:
        raise none_released()
    folder.mkdir(parents=True, exist_ok=True)
    with context.out.progress("Exporting", len(released)) as advance:
        for match_id in released:
            _write(context, context.source.client.read_log(match_id), folder)
            advance()
    context.out.say(f"Wrote {counted(len(released), 'log')} to {folder}.")
    note_left_out(context.out, kept)


def _write(context: CommandContext, entries: list[Entry], target: Path) -> Path:
    path = write_log_file(entries, target)
    context.out.record({"id": match_id_of(entries), "entries": len(entries), "file": str(path)})
    return path
