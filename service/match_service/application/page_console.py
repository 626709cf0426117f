"""What the organiser's console asks for beside the API: files read, QR codes, sheets to print, and a look."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

from match_api.pages.v1 import console_pb2 as console
from match_api.v1 import tournament_pb2 as api
from match_api.v1.games_pb2 import Materials
from match_api.v1.service_pb2 import ListGamesRequest, ReadLogRequest
from match_domain.engine.errors import bad_request, quoted
from match_domain.engine.spec import GameSpec
from match_domain.games import find_game
from match_domain.scenes.parts import listed
from match_domain.tournament.checks.rounds import check_ready_to_pair
from match_domain.tournament.errors import not_now
from match_domain.tournament.plan import DRAW, LOSS, WIN
from match_domain.tournament.views import act_view
from match_service.application.application import Application
from match_service.application.match_ids import whole_id
from match_service.application.organising import describe_games
from match_service.application.page_files import whole_replay
from match_service.auth.caller import Caller
from match_service.pages import printouts
from match_service.pages.changes import json_text
from match_service.pages.elements import as_json
from match_service.pages.printouts import Printout, QrPath
from match_service.pages.text import page_text

# In bytes. It is far more than a link has, and fits a QR code.
_LONGEST_LINK = 1000
_MOST_NAMED = 20
# Eight pages. The QR codes of a full roster take the server a minute, and a browser longer.
_CARDS_A_BATCH = 64
_BYES = {WIN: "a win", DRAW: "a draw", LOSS: "nothing"}
_OF_A_ROUND = {
    "pairings": printouts.pairings_by_name,
    "tables": printouts.pairings_by_table,
    "slips": printouts.result_slips,
}


class ConsoleReaders(NamedTuple):
    """The command line's readers, which the service cannot import."""

    materials: Callable[[console.SentFile, GameSpec], Materials]
    roster: Callable[[console.SentFile], console.ReadRosterResponse]
    # It is also given the tournament, and its players' names by number. It leaves the lines empty.
    pairings: Callable[[console.SentFile, api.TournamentSummary, Mapping[int, str]], console.ReadPairingsResponse]


class PageConsole:
    def __init__(self, application: Application, readers: ConsoleReaders, qr_path: QrPath) -> None:
        self._application = application
        self._tournaments = application.tournaments
        self._heavy = application.heavy_work
        self._readers = readers
        self._qr_path = qr_path

    async def sign_in(self, caller: Caller, request: console.SignInRequest) -> console.SignInResponse:
        response = console.SignInResponse(organiser=caller.organiser, web_url=self._application.web_url)
        for info in describe_games(ListGamesRequest(newest=True)):
            spec = find_game(info.id, info.rules_version)
            own_file = "" if spec.materials is None else "board" if spec.materials.card_text is None else "card set"
            response.games.add(info=info, own_file=own_file, decks=spec.decks is not None)
        return response

    async def draw_qr_code(self, caller: Caller, request: console.DrawQrCodeRequest) -> console.DrawQrCodeResponse:
        if not 0 < len(request.text.encode()) <= _LONGEST_LINK:
            raise bad_request(f"A QR code here holds a link of at most {_LONGEST_LINK:,} bytes.")
        size, path = await self._heavy.call(caller, partial(self._qr_path, request.text))
        return console.DrawQrCodeResponse(size=size, path=path)

    async def read_materials(
        self, caller: Caller, request: console.ReadMaterialsRequest
    ) -> console.ReadMaterialsResponse:
        read = partial(self._readers.materials, request.file, find_game(request.game, request.rules_version or 1))
        return console.ReadMaterialsResponse(materials=await self._heavy.call(caller, read))

    async def read_roster(self, caller: Caller, request: console.ReadRosterRequest) -> console.ReadRosterResponse:
        return await self._heavy.call(caller, partial(self._readers.roster, request.file))

    async def read_pairings(self, caller: Caller, request: console.ReadPairingsRequest) -> console.ReadPairingsResponse:
        live = await self._tournaments.access.enter(caller, request.tournament)
        check_ready_to_pair(live.state)
        names, active = dict(live.state.roster.names), live.state.roster.active()
        given_byes = set(live.state.byes_given_in(len(live.state.rounds) + 1))
        expected = set(live.state.still_in() if live.state.knockout else active) - given_byes
        response = await self._heavy.call(caller, partial(self._readers.pairings, request.file, live.summary(), names))
        _describe(response, names, expected)
        return response

    async def list_penalties(
        self, caller: Caller, request: console.ListPenaltiesRequest
    ) -> console.ListPenaltiesResponse:
        state = (await self._tournaments.access.enter(caller, request.tournament)).state
        player = state.roster[request.player].number
        standing = (one for one in state.penalties.values() if one.number not in state.lifted)
        return console.ListPenaltiesResponse(
            penalties=[act_view(state, one) for one in standing if one.event.penalty_given.player == player]
        )

    async def get_printout(self, caller: Caller, request: console.GetPrintoutRequest) -> console.GetPrintoutResponse:
        response = console.GetPrintoutResponse()
        lay_out = await self._printout(caller, request, response.batches.extend)

        def answer() -> console.GetPrintoutResponse:
            response.title, body = lay_out()
            response.tree = json_text(as_json(body))
            return response

        return await self._heavy.call(caller, answer)

    async def look_at_match(self, caller: Caller, request: console.LookAtMatchRequest) -> console.LookAtMatchResponse:
        # What goes on after a rewind is the match that the judge is watching.
        match_id = await whole_id(self._application.store, caller, request.match_id)
        match = await self._application.matches.last_rewind(match_id)
        parts = self._application.archive.read_log(caller, ReadLogRequest(match_id=match.id, look=True))
        entries = [entry async for part in parts for entry in part.entries]
        return console.LookAtMatchResponse(
            data=await self._heavy.call(caller, lambda: json_text(whole_replay(entries).data))
        )

    async def _printout(
        self, caller: Caller, request: console.GetPrintoutRequest, name_batches: Callable[[list[str]], None]
    ) -> Callable[[], Printout]:
        tournaments = self._tournaments
        live = await tournaments.access.enter(caller, request.tournament)
        summary = live.summary()
        if request.kind in _OF_A_ROUND:
            paired = await tournaments.reading.round(live, live.state.round(summary.round))
            return partial(_OF_A_ROUND[request.kind], summary, paired)
        if request.kind == "standings":
            return partial(printouts.standings_printout, await tournaments.reading.standings(live))
        if request.kind not in ("cards", "sign-up"):
            raise bad_request(f"There is no sheet called {quoted(request.kind)}.")
        asked = api.GetLinksRequest(tournament=live.id, players=[request.player] if request.player else ())
        links = await tournaments.links.get_links(caller, asked)
        if request.kind == "sign-up":
            if not links.sign_up_link:
                raise not_now("Sign-up is closed. Open it first.")
            return partial(printouts.sign_up_poster, summary, links.sign_up_link, self._qr_path)
        cards = [one for one in links.links if request.player or not (one.player.dropped or one.player.disqualified)]
        if not cards:
            raise not_now("Nobody is in the tournament. Add players first.")
        cards.sort(key=lambda one: printouts.alphabetical(one.player.name))
        batches = [cards[first : first + _CARDS_A_BATCH] for first in range(0, len(cards), _CARDS_A_BATCH)]
        if request.batch >= len(batches):
            raise bad_request("There are not that many cards. Go back, and ask for them again.")
        name_batches([batch[0].player.name for batch in batches])
        return partial(printouts.link_cards, summary, batches[request.batch], self._qr_path)


def _describe(read: console.ReadPairingsResponse, names: Mapping[int, str], expected: set[int]) -> None:
    """Put the tables into words, and name those of the `expected` players who have none."""
    for number, table in enumerate(read.pairing.tables, 1):
        seated = [names[player] for player in table.players]
        read.lines.append(page_text(f"Table {number}: {' v '.join(seated)}", seated))
        expected = expected.difference(table.players)
    for bye in read.pairing.byes:
        name = names[bye.player]
        read.lines.append(page_text(f"Bye: {name}, which scores {_BYES[bye.outcome]}", [name]))
        expected = expected - {bye.player}
    if expected:
        shown = [names[player] for player in sorted(expected)[:_MOST_NAMED]]
        more = [f"{len(expected) - _MOST_NAMED:,} more"] * (len(expected) > _MOST_NAMED)
        read.notices.append(page_text(f"Left out, with no table and no points: {listed(shown + more)}.", shown))
