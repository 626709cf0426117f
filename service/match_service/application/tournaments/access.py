"""Finds the tournament that a caller means, and lets the caller in."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from match_domain.engine.errors import MatchError, Reason, bad_request, did_you_mean, quoted
from match_domain.engine.text import folded
from match_domain.match.opening import MATCH_ID
from match_domain.tournament.errors import not_allowed, not_found
from match_service.auth.caller import Caller
from match_service.runtime.tournaments.live_tournament import EVERYONE, LiveTournament
from match_service.runtime.tournaments.live_tournaments import no_such_tournament
from match_service.runtime.tournaments.parts import TournamentRuntime

_CANDIDATES_SHOWN = 5
# Longer than any name.
_MOST_READ = 1000


class Following(NamedTuple):
    """An open stream's hold on its tournament."""

    live: LiveTournament
    # 0 without a link.
    player: int
    # Set when there may be something new. Clear it, call `Access.check`, and then look.
    woken: asyncio.Event


class Access:
    def __init__(self, runtime: TournamentRuntime) -> None:
        self._runtime = runtime

    async def enter(self, caller: Caller, name: str) -> LiveTournament:
        """The tournament with every result that its matches have, for a caller who may read it."""
        live = await self._runtime.settler.settled(await self.whole_id(caller, name))
        self.check(live, caller)
        return live

    @contextmanager
    def following(self, live: LiveTournament, caller: Caller, *, own_only: bool = False) -> Iterator[Following]:
        """Let a caller who has entered wait for each entry, or with `own_only` and a link for its player's."""
        player = live.player_of(caller)
        with self._runtime.tournaments.watching(live, player if own_only else EVERYONE) as woken:
            yield Following(live, player, woken)

    def check(self, live: LiveTournament, caller: Caller) -> None:
        """Raise unless the caller may read this copy of a tournament as it stands."""
        live.check_not_lost()
        if not live.player_of(caller) and not caller.organiser and live.state.plan.opened.private:
            raise not_allowed("This tournament is private. It is read with a player's link or an organiser's token.")

    async def whole_id(self, caller: Caller, name: str) -> str:
        """Only organisers may give a name or a prefix, or anyone could find every private tournament by trying."""
        name = name[:_MOST_READ]
        typed = name.strip().lower()
        if caller.link is not None:
            if not caller.link.tournament_id.startswith(typed):
                raise MatchError(Reason.REASON_NOT_ALLOWED, "This link is for another tournament.")
            return caller.link.tournament_id
        if MATCH_ID.fullmatch(typed):
            return typed
        if not caller.organiser:
            raise not_found("Without a token or a link, give all 16 digits of the tournament's id.")
        if not typed:
            raise bad_request("Name the tournament. `matchctl tournament list` shows them.")
        listed, wanted = await asyncio.to_thread(self._runtime.store.tournaments.listed), folded(name)
        found = [one.tournament_id for one in reversed(listed) if folded(one.name) == wanted]
        found = found or [one.tournament_id for one in reversed(listed) if one.tournament_id.startswith(typed)]
        if not found:
            hint = did_you_mean(name, [one.name for one in listed])
            raise not_found(f"There is no tournament {quoted(name)}.{hint}") if hint else no_such_tournament(name)
        if len(found) > 1:
            shown = ", ".join(found[:_CANDIDATES_SHOWN]) + ", ..." * (len(found) > _CANDIDATES_SHOWN)
            raise bad_request(f"{quoted(name)} fits several tournaments. Give one's id. The newest is first: {shown}.")
        return found[0]
