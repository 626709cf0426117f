"""`matchctl import` adds log files, or a whole store, to the store."""

from pathlib import Path
from typing import Annotated

import typer

from match_domain.engine.errors import MatchError
from match_service.store.whole_store import is_store_file
from matchctl.client.errors import sentence_about
from matchctl.client.importing import files_to_import, import_log_file, would_fail_every_file
from matchctl.commands import flags
from matchctl.commands.context import CommandContext
from matchctl.commands.errors import exit_code, worst
from matchctl.commands.whole_store import import_store
from matchctl.terminal.summaries import summary_record


def command(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Log files, folders of them, or a whole store.")
    ],
    as_json: flags.Json = False,
    store: flags.StoreFlag = "",
    server: flags.Server = "",
) -> None:
    """Audit log files and store the clean ones. Each goes in whole or not at all, and none replaces another."""
    paths = files_to_import(files)
    failures = set()
    with (
        CommandContext(store, server, as_json, may_create=True) as context,
        context.out.progress("Importing", len(paths)) as advance,
    ):
        for path in paths:
            try:
                _import(context, path)
            except (MatchError, OSError) as error:
                if would_fail_every_file(error):
                    raise
                context.out.error(f"{sentence_about(path, error)} Nothing of it was imported.")
                failures.add(exit_code(error))
            advance()
    raise typer.Exit(worst(failures))


def _import(context: CommandContext, path: Path) -> None:
    if is_store_file(path):
        import_store(context, path)
        return
    imported = import_log_file(context.source, path)
    context.out.record(summary_record(imported.match) | {"file": str(path), "added": imported.added})
    done = "audited clean and imported as" if imported.added else "already in the store as"
    context.out.say(f"{path}: {done} {imported.match.id}.")
