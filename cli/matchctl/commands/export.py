import sys
from pathlib import Path
from typing import Annotated

import typer

from match_api.v1.log_pb2 import Entry
from match_domain.engine.errors import MatchError, bad_request
from match_domain.scenes.parts import counted
from matchctl.commands import flags
from matchctl.commands.context import CommandContext, match_id_of
from matchctl.commands.whole_store import export_store
from matchctl.files.log_file import log_text, read_log_file
from matchctl.files.text import write_text

_WHEN_RELEASED = "A log opens when its match has ended and `matchctl rule release` has lifted any hold."


def command(
    match: Annotated[str, typer.Argument(metavar="[MATCH]", help="An id, or a unique prefix of one.")] = "",
    target: Annotated[
        Path | None,
        typer.Option("-o", "--output", metavar="FILE|DIR", help="Where to write. Default: standard output."),
    ] = None,
    labels: flags.LabelFilter = None,
    everything: Annotated[bool, typer.Option("--all", help="Every released match, into a folder.")] = False,
    whole_store: Annotated[
        bool, typer.Option("--whole-store", help="All that the store holds, secrets included, to move it to another.")
    ] = False,
    as_json: flags.Json = False,
    store: flags.StoreFlag = "",
    server: flags.Server = "",
) -> None:
    """Write a match's log to a file that can be replayed and audited anywhere."""
    if [bool(match), bool(labels or everything), whole_store].count(True) != 1:
        raise bad_request("Name one match, choose several with --label or --all, or give --whole-store.")
    with CommandContext(store, server, as_json) as context:
        if whole_store:
            export_store(context, target)
            return
        if not match:
            _export_several(context, flags.label_filter(labels), target)
            return
        entries = context.entries(match)
        if target is None or str(target) == "-":
            sys.stdout.write(log_text(entries))
            return
        path = _write(context, entries, target)
        context.out.say(f"Wrote {counted(len(entries), 'entry', 'entries')} to {path}.")


def _export_several(context: CommandContext, labels: dict[str, str], folder: Path | None) -> None:
    if folder is None:
        raise bad_request("Several logs need a folder: add -o DIR.")
    matches = list(context.client.matches(labels=labels))
    if not matches:
        raise bad_request("No match fits. `matchctl list` shows the matches and their labels.")
    released = [summary for summary in matches if summary.released]
    if not released:
        raise bad_request(f"None of these logs is released yet. {_WHEN_RELEASED}")
    folder.mkdir(parents=True, exist_ok=True)
    with context.out.progress("Exporting", len(released)) as advance:
        for summary in released:
            _write(context, context.client.read_log(summary.id), folder)
            advance()
    context.out.say(f"Wrote {counted(len(released), 'log')} to {folder}.")
    if kept := [summary.id for summary in matches if not summary.released]:
        ids = ", ".join(kept[:20]) + ", ..." * (len(kept) > 20)
        context.out.note(f"Left out, as not yet released: {ids}. {_WHEN_RELEASED}")


def _write(context: CommandContext, entries: list[Entry], target: Path) -> Path:
    match_id = match_id_of(entries)
    # The id comes from the log, which may be anyone's.
    path = target / f"{''.join(filter(str.isalnum, match_id))}.jsonl" if target.is_dir() else target
    if path.is_file() and path.stat().st_size and not _is_earlier_copy(path, entries):
        raise bad_request(f"{path} exists and is not a copy of this log. Remove it, or choose another name.")
    write_text(path, log_text(entries))
    context.out.record({"id": match_id, "entries": len(entries), "file": str(path)})
    return path


def _is_earlier_copy(path: Path, entries: list[Entry]) -> bool:
    """Anything else could be evidence, or no log at all, and is not overwritten."""
    try:
        there = read_log_file(path)
    except MatchError:
        return False
    return there.header.match_id == match_id_of(entries) and there.entries == entries[: len(there.entries)]
