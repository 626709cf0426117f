"""Players' links: handing them out, and replacing one together with its ticket."""

from collections.abc import Callable, Sequence
from functools import partial

from match_api.v1 import tournament_pb2 as api
from match_api.v1.log_pb2 import Cause, Reseat, Ruling
from match_api.v1.store_pb2 import PlayerSecrets
from match_api.v1.tournament_log_pb2 import LinkReplaced, TournamentEvent
from match_domain.engine.errors import bad_request
from match_domain.log.keys import fingerprint
from match_domain.tournament.plan import MAX_PLAYERS
from match_domain.tournament.views import player_view
from match_service.application.reseats import reseated
from match_service.application.tournaments.access import Access
from match_service.application.tournaments.commands import Command, Commands, Decision
from match_service.auth.caller import Caller
from match_service.auth.links import Link, link_secret, new_link_lock, sign_up_code
from match_service.runtime.live_match import LiveMatch
from match_service.runtime.tournaments.live_tournament import LiveTournament
from match_service.runtime.tournaments.open_games import open_game_of
from match_service.runtime.tournaments.parts import TournamentRuntime
from match_service.runtime.writer import AnyChange
from match_service.store import Change, ConflictError, TournamentChange


class _OvertakenError(Exception):
    """A reseat's transaction met a conflict, which may have been in the tournament's log."""


class Links:
    def __init__(
        self,
        runtime: TournamentRuntime,
        access: Access,
        commands: Commands,
        address_for: Callable[[str], str],
        web_url: Callable[[], str],
    ) -> None:
        """`address_for` gives the address to write into a link, from the one that a request asks for."""
        self._runtime = runtime
        self._access = access
        self._commands = commands
        self.address_for = address_for
        self._web_url = web_url

    async def get_links(self, caller: Caller, request: api.GetLinksRequest) -> api.GetLinksResponse:
        address = self.address_for(request.address)
        if len(request.players) > MAX_PLAYERS:
            raise bad_request(f"A tournament has at most {MAX_PLAYERS:,} players. Name none to get every link.")
        live = await self._access.enter(caller, request.tournament)
        response = api.GetLinksResponse(links=self.of(live, request.players or list(live.links), address))
        if live.state.sign_up:
            response.sign_up_code = code = sign_up_code(live.key, live.entry(live.state.sign_up).hash)
            response.sign_up_link = self._web_url() and f"{self._web_url()}/join#{live.id}.{code}"
        return response

    async def replace_link(self, caller: Caller, request: api.ReplaceLinkRequest) -> api.ReplaceLinkResponse:
        address, command = self.address_for(request.address), Command.of(caller, request)
        live = await self._access.enter(caller, request.tournament)
        await self.replace(live, command, request.player)
        return api.ReplaceLinkResponse(link=self.of(live, [request.player], address)[0])

    def of(self, live: LiveTournament, players: Sequence[int], address: str) -> list[api.PlayerLink]:
        key, page = live.key, self._web_url() and f"{self._web_url()}/me#"
        mark, links = fingerprint(key.public), []
        for number in players:
            player = player_view(live.state, number)
            link = Link(number, live.id, link_secret(key, live.links[number].nonce), mark, address)
            links.append(api.PlayerLink(player=player, link=f"{page}{link}", member_id=live.member_ids.get(number, "")))
        return links

    async def replace(
        self, live: LiveTournament, command: Command, player: int, asked: tuple[str, Cause] | None = None
    ) -> int:
        """Replace a link, and in the same transaction reseat its player in the open game.

        `asked` is a match's id and a judge's reseat in it. If that is the one made, its entry's number is returned.
        """
        entry = 0

        def decide() -> Decision:
            event = TournamentEvent(link_replaced=LinkReplaced(player=player))
            return Decision([event], {0: [PlayerSecrets(player=player, link=new_link_lock(live.key))]})

        async def commit(change: TournamentChange) -> None:
            nonlocal entry
            game = open_game_of(live.state.latest.table_of.get(player) if live.state.latest else None)
            if game is None:
                await self._runtime.writer.commit(change)
                return
            match = await self._runtime.matches.last_rewind(game.match_id)
            reason = f"The player's link was replaced (tournament entry {change.entries[0].number})"
            reseat = Reseat(seat=game.seats_of([player])[0])
            own = Cause(ruling=Ruling(organiser=command.caller.organiser, reason=reason, reseat=reseat))
            cause = asked[1] if asked and asked[0] == match.id else own
            entry = await self._reseat(match, cause, change) * (cause is not own)

        await self._commands.carry_out(live, command, decide, commit)
        return entry

    async def _reseat(self, match: LiveMatch, cause: Cause, change: TournamentChange) -> int:
        unused = [change]
        try:
            entry = await self._runtime.matches.record(match, cause, saved_with=partial(_with_link, cause, unused))
        except _OvertakenError:
            raise ConflictError from None
        if unused:
            # Another process has made this very reseat, with its entry.
            raise ConflictError
        return entry


async def _with_link(cause: Cause, unused: list[TournamentChange], match: LiveMatch) -> list[AnyChange]:
    if not unused:
        raise _OvertakenError
    change, kept = unused.pop(), reseated(match, cause.ruling.reseat.seat)
    kept.tournament.link_entry = change.entries[0].number
    return [Change(match.id, (), secrets=kept), change]
