from pathlib import Path
from typing import Annotated

import typer

from match_domain.engine.errors import MatchError, Reason
from match_domain.log.audit import audit
from match_service.store.whole_store import is_store_file
from matchctl.commands import flags
from matchctl.commands.context import CommandContext
from matchctl.commands.errors import exit_code, sentence, worst
from matchctl.commands.whole_store import import_store
from matchctl.files.log_file import read_log_file
from matchctl.terminal.summaries import summary_record

# These would fail every other file in the same way.
_HOPELESS = (Reason.REASON_UNAVAILABLE, Reason.REASON_BAD_CREDENTIAL, Reason.REASON_NOT_ALLOWED)


def command(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Log files, folders of them, or a whole store.")
    ],
    as_json: flags.Json = False,
    store: flags.StoreFlag = "",
    server: flags.Server = "",
) -> None:
    """Audit log files and store the clean ones. Each goes in whole or not at all, and none replaces another."""
    paths = [path for given in files for path in (given.is_dir() and sorted(given.glob("*.jsonl"))) or [given]]
    failures = set()
    with (
        CommandContext(store, server, as_json, may_create=True) as context,
        context.out.progress("Importing", len(paths)) as advance,
    ):
        for path in paths:
            try:
                _import(context, path)
            except (MatchError, OSError) as error:
                if isinstance(error, MatchError) and error.code in _HOPELESS:
                    raise
                told = sentence(error)
                context.out.error(f"{told if str(path) in told else f'{path}: {told}'} Nothing of it was imported.")
                failures.add(exit_code(error))
            advance()
    raise typer.Exit(worst(failures))


def _import(context: CommandContext, path: Path) -> None:
    if is_store_file(path):
        import_store(context, path)
        return
    log = read_log_file(path)
    # Entries that are missing from the middle are a fault of the log, and the service names the place.
    forged = log.shortfall and audit(log.entries).HasField("fault")
    imported = context.client.import_log(log.entries if forged else log.whole())
    context.out.record(summary_record(imported.match) | {"file": str(path), "added": imported.added})
    done = "audited clean and imported as" if imported.added else "already in the store as"
    context.out.say(f"{path}: {done} {imported.match.id}.")
