"""What a tournament adds to the calls on its matches: joins, rulings and imports."""

import asyncio
from collections.abc import Sequence
from hashlib import sha256
from weakref import WeakKeyDictionary

from match_api.v1.log_pb2 import Cause
from match_api.v1.store_pb2 import TableClaim
from match_api.v1.tournament_pb2 import TournamentStatus
from match_domain.engine.errors import MatchError, Reason, bad_request
from match_domain.match.checks import check_cause
from match_domain.match.removal import removed_by
from match_domain.tournament.errors import not_allowed, not_found, not_now
from match_domain.tournament.round import Round
from match_domain.tournament.series import Game
from match_domain.tournament.table import Table
from match_service.application.tournaments.commands import Command
from match_service.application.tournaments.links import Links
from match_service.application.tournaments.opening import Opening
from match_service.auth.caller import Caller
from match_service.runtime.live_match import LiveMatch
from match_service.runtime.live_matches import SavedWith
from match_service.runtime.tournaments.live_tournament import LiveTournament
from match_service.runtime.tournaments.parts import TournamentRuntime
from match_service.runtime.writer import AnyChange
from match_service.store import TournamentChange

# Starts the command id of each ruling that a tournament makes.
_OWN_COMMANDS = "tournament-"


class MatchChecks:
    def __init__(self, runtime: TournamentRuntime, opening: Opening, links: Links) -> None:
        self._runtime = runtime
        self._opening = opening
        self._links = links
        self._reserved: WeakKeyDictionary[Round, frozenset[str]] = WeakKeyDictionary()

    async def join(self, match: LiveMatch, cause: Cause, caller: Caller) -> int:
        """Record a join, if it is with the registered deck and its table is not on paper."""
        live, table, game = await self._game_of(match)
        first = table.games[0].match_id

        async def claim(_: LiveMatch) -> list[AnyChange]:
            state = match.signed_match.match
            if state.over or cause.seat not in state.awaited:
                # The match has its own refusal for these.
                return []
            claims = await asyncio.to_thread(self._runtime.store.tournaments.claims, [first])
            if table.paper or (first in claims and claims[first].paper):
                raise MatchError(Reason.REASON_MATCH_OVER, f"Table {table.number} is played with real cards.")
            deck = live.deck_at(table, game.players[cause.seat - 1])
            if deck is not None and not state.game.began and cause.join.deck != deck:
                which = "is not the deck" if cause.join.HasField("deck") else "has no deck, and there is one"
                raise bad_request(
                    f"This join {which} that you registered for the tournament. Play by your link, which brings it."
                )
            return [] if claims else [TournamentChange(live.id, claims={first: TableClaim(online=True)})]

        return await self._runtime.matches.record(match, cause, caller, claim)

    async def rule(self, match: LiveMatch, cause: Cause, caller: Caller, saved_with: SavedWith) -> int:
        """Record a ruling, and bring the tournament up to date with it."""
        if cause.command_id.startswith(_OWN_COMMANDS):
            raise bad_request(f"In a tournament's match, command ids that start with {_OWN_COMMANDS} are its own.")
        live, table, game = await self._game_of(match)
        if cause.ruling.HasField("reseat") and (entry := await self._reseat(live, game, match, cause, caller)):
            return entry

        async def checked(_: LiveMatch) -> Sequence[AnyChange]:
            if cause.ruling.HasField("result") and (table.paper or table.unpaired):
                why = "is on paper" if table.paper else "was unpaired"
                raise not_now(
                    f"Table {table.number} of round {table.round} {why}, so this match is void."
                    " Give a table's result with `matchctl tournament report`."
                )
            return await saved_with(match)

        entry = await self._runtime.matches.record(match, cause, saved_with=checked)
        try:
            await self._runtime.settler.settle(live)
        except MatchError as error:
            # The ruling stands, and its task is in the store.
            self._runtime.settler.note_failure(live.id, error)
        return entry

    async def check_import(self, match_id: str) -> None:
        """Refuse to add to a tournament's match, or to take an id that one of its games may come to have."""
        store = self._runtime.store
        if not (listed := await asyncio.to_thread(store.tournaments.listed)):
            return
        owner = (await asyncio.to_thread(store.matches.secrets, match_id)).tournament.tournament_id
        for summary in await self._opening.summaries([one.tournament_id for one in listed]):
            may_grow = summary.status not in (0, TournamentStatus.TOURNAMENT_STATUS_CLOSED) and not summary.plan.paper
            if may_grow and not owner and await self._reserves(summary.id, match_id):
                owner = summary.id
        if owner:
            raise not_allowed(
                f"The id {match_id} belongs to a game of tournament {owner}, which makes its own matches."
                " Import the log into another store."
            )

    async def _reserves(self, tournament_id: str, match_id: str) -> bool:
        live = await self._runtime.settler.settled(tournament_id)
        for paired in list(live.state.pairings.values()):
            if paired not in self._reserved:
                self._reserved[paired] = await asyncio.to_thread(_possible_ids, paired)
            if match_id in self._reserved[paired]:
                return True
        return False

    async def _reseat(self, live: LiveTournament, game: Game, match: LiveMatch, cause: Cause, caller: Caller) -> int:
        """Replace the player's link. Returns the reseat's entry, or 0 if it has yet to be made."""
        await self._runtime.matches.catch_up(match)
        if match.recall(cause) or removed_by(cause.ruling):
            return 0
        check_cause(match.signed_match.match, cause, match.signed_match.match.time)
        # A retry must not replace the link again, even if the reseat was not of the open game and did not follow.
        asked = sha256(f"{match.id} {cause.command_id}".encode()).hexdigest() if cause.command_id else ""
        command = Command(caller, asked, sha256(cause.SerializeToString()).digest())
        entry = await self._links.replace(live, command, game.players[cause.ruling.reseat.seat - 1], (match.id, cause))
        await self._runtime.matches.catch_up(match, entry)
        return entry

    async def _game_of(self, match: LiveMatch) -> tuple[LiveTournament, Table, Game]:
        known = match.secrets.tournament
        live = await self._runtime.settler.settled(known.tournament_id)
        paired = live.state.pairings.get(known.pairing)
        tables = paired.tables[known.table - 1 : known.table] if paired else []
        for table in tables:
            for game in table.games[known.game - 1 : known.game]:
                return live, table, game
        raise not_found(f"Tournament {live.id} has lost the game of match {match.id}, as after a restore.")


def _possible_ids(paired: Round) -> frozenset[str]:
    return frozenset(match_id for table in paired.tables for match_id in table.possible_ids())
