"""`export --whole-store`, and `import` of its file."""

from contextlib import closing
from functools import partial
from pathlib import Path

from match_domain.engine.errors import bad_request
from match_domain.scenes.parts import counted
from match_service.store import Store
from match_service.store.whole_store import read_store_file, write_store_file
from matchctl.commands.context import CommandContext


def export_store(context: CommandContext, path: Path | None) -> None:
    if path is None or path.exists():
        raise bad_request("A whole store goes into a new file: give -o and a name that is not in use.")
    with closing(_own_store(context)) as store:
        try:
            count = write_store_file(store, path, partial(context.out.progress, "Exporting"))
        except BaseException as error:
            # A part of a store is no backup, and would keep its name from being used again.
            if not isinstance(error, FileExistsError):
                path.unlink(missing_ok=True)
            raise
    context.out.record({"file": str(path), "matches": count})
    context.out.say(f"Wrote {counted(count, 'match', 'matches')} to {path}. It holds live secrets: keep it private.")


def import_store(context: CommandContext, path: Path) -> None:
    with closing(_own_store(context)) as store:
        count = read_store_file(path, store, partial(context.out.progress, "Importing"))
    context.out.record({"file": str(path), "matches": count})
    context.out.say(
        f"{path}: {counted(count, 'match', 'matches')} audited and imported, with their tickets and the tokens."
    )


def _own_store(context: CommandContext) -> Store:
    if context.source.server:
        raise bad_request("A whole store is never sent through a server. Use --store, without --server.")
    return context.source.open_store()
