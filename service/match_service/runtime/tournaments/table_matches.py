"""Gives tables' matches what their tournament's log calls for: their openings, owed rulings and releases."""

import secrets
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from match_api.v1.log_pb2 import Cause, Entry, Release, Ruling
from match_api.v1.store_pb2 import MatchSecrets, TournamentGame
from match_domain.log.dice import SEED_BYTES, mac, u32
from match_domain.log.signed_match import SignedMatch
from match_domain.match.clocks import milliseconds
from match_domain.tournament.matches import can_take, opening_for
from match_domain.tournament.series import Game, OwedRuling
from match_domain.tournament.table import Table
from match_service.auth.tickets import new_lock
from match_service.runtime.heartbeat import now
from match_service.runtime.live_match import LiveMatch
from match_service.runtime.live_matches import LiveMatches
from match_service.runtime.tournaments.live_tournament import LiveTournament
from match_service.runtime.tournaments.live_tournaments import LiveTournaments
from match_service.runtime.writer import Writer
from match_service.store import Change

# Each opening has the whole card set.
_BYTES_A_COMMIT = 8_000_000


class _LapsedError(Exception):
    """A ruling is not to be made after all."""


class TableMatches:
    """Any process may do this work at any time: the store takes each match and each ruling once."""

    def __init__(self, tournaments: LiveTournaments, matches: LiveMatches, writer: Writer) -> None:
        self._tournaments = tournaments
        self._matches = matches
        self._writer = writer

    async def make(self, live: LiveTournament, games: Sequence[tuple[Table, Game]]) -> None:
        """Store these games' matches. Raises ConflictError if another process has stored any of them."""
        left = iter(games)
        while changes := await self._tournaments.off_the_loop(live, partial(_next_openings, live, left)):
            await self._writer.commit(*changes)

    async def rule(self, live: LiveTournament, game: Game, match_id: str) -> Entry | None:
        """Make the rulings that the match which counts for a game is owed.

        Returns the entry of the one that is to replace any other result, if there is one.
        """
        match = await self._matches.get(match_id, even_if_full=True)
        overriding = None
        for owed in game.owed:
            with suppress(_LapsedError):
                cause = Cause(command_id=owed.command_id, ruling=owed.ruling)
                number = await self._matches.record(match, cause, saved_with=partial(_unless_lapsed, owed))
                overriding = match.entry(number) if owed.overrides else overriding
        return overriding

    async def release(self, live: LiveTournament, match_id: str) -> None:
        """Lift a match's hold, in the name of whoever closed the tournament."""
        closing = live.view("closing", lambda: next(one for one in live.signed.entries if one.event.HasField("closed")))
        reason = f"The tournament is closed (tournament entry {closing.number})"
        cause = Cause(ruling=Ruling(organiser=closing.organiser, reason=reason, release=Release()))
        with suppress(_LapsedError):
            match = await self._matches.get(match_id, even_if_full=True)
            await self._matches.record(match, cause, saved_with=_unless_released)


def simulated_seed(live: LiveTournament, purpose: bytes, table: Table, game: Game) -> bytes:
    """It does not depend on the match's id, which differs from one run of a simulation to the next."""
    return mac(
        live.seed, b"matchctl/1/simulation/" + purpose + b"".join(map(u32, (table.round, table.number, game.number)))
    )


def _next_openings(live: LiveTournament, games: Iterator[tuple[Table, Game]]) -> list[Change]:
    changes, size, key = [], 0, live.key
    # An audit faults a match that is dated before its pairing, which a clock that was set back would lead to.
    time = max(now(), milliseconds(live.state.last.time))
    for table, game in games:
        seed = simulated_seed(live, b"dice", table, game) if live.simulated else secrets.token_bytes(SEED_BYTES)
        signed_match, log = SignedMatch.open(opening_for(live.state.plan, table, game), game.match_id, seed, key, time)
        kept = MatchSecrets(
            seeds=signed_match.seeds,
            tickets=[new_lock(key) for _ in game.players],
            tournament=TournamentGame(
                tournament_id=live.id, pairing=table.pairing, table=table.number, game=game.number
            ),
        )
        changes.append(Change(game.match_id, [sealed.entry for sealed in log], signed_match.match.summary(), kept))
        size += log[0].entry.ByteSize()
        if size > _BYTES_A_COMMIT:
            break
    return changes


async def _unless_lapsed(owed: OwedRuling, match: LiveMatch) -> list[Change]:
    """Called under the match's lock, so no move comes between this and the ruling."""
    if not can_take(match.signed_match.match, owed):
        raise _LapsedError
    return []


async def _unless_released(match: LiveMatch) -> list[Change]:
    if not match.signed_match.match.era.held:
        raise _LapsedError
    return []
