"""Forks a match, whether it is in the store or in a log file."""

import secrets
from collections.abc import Callable, Sequence
from random import Random

from match_api.v1.service_pb2 import ForkMatchResponse
from match_domain.analysis.bots import Bot, for_each_seat
from match_domain.analysis.playout import play_out
from match_domain.log.dice import SEED_BYTES
from match_domain.log.replay import check_entry_number
from match_domain.log.signed_match import SignedMatch
from match_service.application.archive import require_clean
from match_service.application.match_ids import new_match_id
from match_service.runtime.heartbeat import now
from matchctl.client.own_bots import is_own, load_bot
from matchctl.client.source import MatchSource


def fork_at(
    source: MatchSource,
    match: str,
    at: int,
    same_dice: bool,
    *,
    bots: Sequence[str] = (),
    on_import: Callable[[str], None] | None = None,
) -> ForkMatchResponse:
    """Fork a match. With `bots`, one for all seats or one for each, they finish it.

    A log file is imported first, so that the fork's parent is in the store. `on_import` gets its id if it is new.
    """
    loaded = [load_bot(name) for name in bots]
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
    if len(bots) > 1 or any(map(is_own, bots)):
        return _played_out_here(source, match, at, same_dice, loaded)
    return source.client.fork(match, at, same_dice=same_dice, playout="".join(bots))


def _played_out_here(
    source: MatchSource, match: str, at: int, same_dice: bool, bots: Sequence[Bot]
) -> ForkMatchResponse:
    """The fork is made and finished in this process, and then imported, so a bot that fails leaves nothing behind."""
    parent, seed = source.client.read_log(match), secrets.token_bytes(SEED_BYTES)
    require_clean(parent, unfinished_too=True)
    fork, log = SignedMatch.fork(parent, at, same_dice, new_match_id(), seed, source.home.keyring.current, now())
    play_out(fork, log, for_each_seat(bots, fork.match.setup.seats), Random(), now)
    return ForkMatchResponse(match=source.client.import_log([sealed.entry for sealed in log]).match)
