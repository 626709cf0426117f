"""The public interface of one tournament, for its organisers, its players and those who look on."""

import secrets
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from match_api.cards.v1.deck_pb2 import Deck
from match_api.v1 import tournament_pb2 as api
from match_api.v1.tournament_log_pb2 import PairedBye, PairedTable, Slip, TournamentEntry, TournamentEvent
from match_domain.engine.errors import bad_request
from match_service.auth.links import Link, is_link
from matchctl.client.seat import Seat
from matchctl.client.seat_client import SeatOptions
from matchctl.client.service_client import ServiceClient


class Tournament:
    """A tournament, made by `Client.tournament` or `Client.create_tournament`.

    A player is given by number. With a link, 0 is the link's own player.
    """

    def __init__(self, service: ServiceClient, name: str) -> None:
        self._link = link = Link.parse(name) if is_link(name) else None
        self._service = service.holding(str(link), link.address) if link else service
        self._name = link.tournament_id if link else name

    def overview(self, round: int = 0) -> api.GetTournamentResponse:
        """The summary, the roster, the open calls for a judge, and one round: by default the latest."""
        response: api.GetTournamentResponse = self._read("GetTournament", api.GetTournamentRequest(round=round))
        return response

    def standings(self) -> api.GetStandingsResponse:
        response: api.GetStandingsResponse = self._read("GetStandings", api.GetStandingsRequest())
        return response

    def explain_rank(self, player: int = 0) -> api.ExplainRankResponse:
        response: api.ExplainRankResponse = self._read("ExplainRank", api.ExplainRankRequest(player=player))
        return response

    def judge_acts(self, organiser: str) -> list[api.Act]:
        """All that one organiser did and looked at, in the tournament and its matches."""
        request = api.ListJudgeActsRequest(tournament=self._name, organiser=organiser)
        return [act for response in self._service.stream("ListJudgeActs", request) for act in response.acts]

    def entries(self, *, after: int = 0) -> Iterator[TournamentEntry]:
        """The signed log as it stands. It is not checked here: an audit does that."""
        request = api.WatchTournamentRequest(tournament=self._name, after=after, stop_at_latest=True)
        for response in self._service.stream("WatchTournament", request):
            yield from response.entries

    def add(
        self, players: Iterable[str | api.NewPlayer], *, only_new: bool = False, address: str = ""
    ) -> list[api.PlayerLink]:
        """Enter players, all or none. With `only_new`, those who have entered already are not added again."""
        if isinstance(players, str):
            raise bad_request('add() takes a list of names, as in add(["Ada"]).')
        new = [api.NewPlayer(name=one) if isinstance(one, str) else one for one in players]
        request = api.AddPlayersRequest(players=new, only_new=only_new, address=self._address(address))
        return list(self._write("AddPlayers", request).links)

    def sign_up(self, name: str, code: str) -> api.PlayerLink:
        """Enter with the code that an organiser has handed out. It needs no token."""
        link: api.PlayerLink = self._write("SignUp", api.SignUpRequest(name=name, code=code)).link
        return link

    def links(self, players: Sequence[int] = (), *, address: str = "") -> api.GetLinksResponse:
        """Some players' links, or everyone's, and the code to sign up with."""
        request = api.GetLinksRequest(players=players, address=self._address(address))
        response: api.GetLinksResponse = self._read("GetLinks", request)
        return response

    def replace_link(self, player: int, *, reason: str = "", address: str = "") -> api.PlayerLink:
        request = api.ReplaceLinkRequest(player=player, reason=reason, address=self._address(address))
        link: api.PlayerLink = self._write("ReplaceLink", request).link
        return link

    def register_deck(self, deck: Deck, player: int = 0, *, reason: str = "") -> TournamentEntry:
        request = api.RegisterDeckRequest(player=player, deck=deck, reason=reason)
        entry: TournamentEntry = self._write("RegisterDeck", request).entry
        return entry

    def pair(
        self, tables: Iterable[Sequence[int]] = (), byes: Iterable[PairedBye] = (), *, reason: str = ""
    ) -> api.Round:
        """Pair the next round: by the procedure, or with these tables and byes."""
        own = [PairedTable(players=players) for players in tables]
        paired: api.Round = self._write("PairRound", api.PairRoundRequest(tables=own, byes=byes, reason=reason)).round
        return paired

    def report(self, *slips: Slip, reason: str = "") -> list[api.RoundTable]:
        """Record results, all or none, such as `Slip(table=1, winner=4)`."""
        return list(self._write("ReportResults", api.ReportResultsRequest(slips=slips, reason=reason)).tables)

    def record(self, event: TournamentEvent, *, reason: str = "") -> api.RecordEventResponse:
        """Record any other act, such as `TournamentEvent(player_dropped=PlayerDropped(player=4))`."""
        response: api.RecordEventResponse = self._write(
            "RecordEvent", api.RecordEventRequest(event=event, reason=reason)
        )
        return response

    def place(self) -> api.Place:
        """Where the link's player is to be."""
        self._require_link("place")
        place: api.Place = self._service.call("GetPlace", api.GetPlaceRequest()).place
        return place

    def seats(
        self, *, sign: bool = True, receipts: Path | None = None, on_place: Callable[[api.Place], None] | None = None
    ) -> Iterator[Seat]:
        """Wait for each game of the link's player and join it, until that player will be paired no more.

        Play each seat to its end before asking for the next. `sign` and `receipts` are as in `Client.join`, and the
        receipts include the tournament's entries. `on_place` is called whenever the player's place changes.
        """
        # Here, so that a client of single matches does not load the rules of tournaments.
        from matchctl.client.follower import Follower

        options = SeatOptions(self._service.patience, sign, receipts)
        follower = Follower(self._service, self._require_link("seats"), options, on_place)
        for place in follower.games():
            with Seat(follower.join(place, options)) as seat:
                yield seat

    def _require_link(self, method: str) -> Link:
        if self._link is None:
            raise bad_request(f"{method}() is for a player: client.tournament(LINK).{method}().")
        return self._link

    def _address(self, given: str) -> str:
        return given or self._service.transport.address

    def _read(self, method: str, request: Any) -> Any:
        request.tournament = self._name
        return self._service.call(method, request)

    def _write(self, method: str, request: Any) -> Any:
        request.command_id = secrets.token_hex(16)
        return self._read(method, request)
