"""Forks a match, whether it is in the store or in a log file."""

from collections.abc import Callable

from match_api.v1.service_pb2 import ForkMatchResponse
from match_domain.log.replay import check_entry_number
from matchctl.client.source import MatchSource


def fork_at(
    source: MatchSource,
    match: str,
    at: int,
    same_dice: bool,
    *,
    playout: str = "",
    on_import: Callable[[str], None] | None = None,
) -> ForkMatchResponse:
    """Fork a match.

    A log file is imported first, so that the fork's parent is in the store. `on_import` gets its id if it is new.
    """
    if source.file_named(match):
        entries = source.entries(match)
        check_entry_number(at, len(entries))
        imported = source.client.import_log(entries)
        match = imported.match.id
        if imported.added and on_import is not None:
            on_import(match)
    elif not 0 <= at < 2**32:
        # The request cannot carry such a number for the service to refuse.
        check_entry_number(at, source.client.view(match).match.entries)
    return source.client.fork(match, at, same_dice=same_dice, playout=playout)
