"""Gives a tournament's command its tournament, and the arguments that these commands share."""

from functools import cached_property
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from match_api.v1.tournament_log_pb2 import TournamentEvent
from match_api.v1.tournament_pb2 import GetTournamentResponse, RecordEventResponse
from match_domain.engine.errors import MatchError, bad_request
from match_domain.tournament.plan import MAX_PLAYERS, Plan, read_plan
from match_domain.tournament.roster import find_player
from match_service.auth.links import Link, is_link
from match_service.pages.printouts import Printout
from matchctl.client.tournament import Tournament
from matchctl.commands.context import CommandContext
from matchctl.files.html.printout import write_printout
from matchctl.terminal.tournament.records import tournament_record

LARGEST = 2**31 - 1
_PLAYER = "A name or a player's number."

Name = Annotated[str, Argument(metavar="T", help="The tournament: its name, its id, or a prefix of that.")]
NameOrLink = Annotated[str, Argument(metavar="T", help="The tournament's name or id, or a player's link.")]
PlayerName = Annotated[str, Argument(metavar="PLAYER", help=_PLAYER)]
PlayerOrOwn = Annotated[str, Argument(metavar="PLAYER", help=f"{_PLAYER} With a link, leave it out.")]
Reason = Annotated[str, Option("--reason", metavar="TEXT", help="Why. It goes into the log, which is public.")]
RoundNumber = Annotated[int | None, Option("--round", min=1, max=LARGEST, metavar="R", help="Default: the latest.")]
TableNumber = Annotated[int | None, Option("--table", min=1, max=MAX_PLAYERS, metavar="N", help="The table.")]
Html = Annotated[Path | None, Option("--html", metavar="FILE", help="Write it as a page to print.")]
Address = Annotated[
    str, Option("--address", metavar="HOST:PORT", help="Where players reach the server. It goes into the links.")
]


class TournamentContext(CommandContext):
    def __init__(self, name: str, store: str, server: str, as_json: bool) -> None:
        self.link = Link.parse(name) if is_link(name) else None
        super().__init__(store, server or (self.link.address if self.link else ""), as_json)
        self._name = name

    @cached_property
    def tournament(self) -> Tournament:
        return Tournament(self.source.client, self._name)

    @cached_property
    def overview(self) -> GetTournamentResponse:
        """As it was when first asked for."""
        return self.tournament.overview()

    @cached_property
    def plan(self) -> Plan:
        """With the board or card set, which a summary lacks."""
        return read_plan(next(self.tournament.entries()).event.opened)

    @cached_property
    def names(self) -> dict[int, str]:
        return {player.number: player.name for player in self.overview.players}

    def player(self, typed: str) -> int:
        """The number of the player who is named, or else of the link's own."""
        if typed:
            return find_player(self.names, typed)
        if self.link is None:
            raise bad_request("Name the player, or give the player's number.")
        return self.link.player

    def record(self, event: TournamentEvent, reason: str = "") -> RecordEventResponse:
        """Record an act, and tell it."""
        done = self.tournament.record(event, reason=reason)
        self.out.record(tournament_record(done.tournament) | {"entry": done.entry.number, "text": done.text})
        self.out.say(f"Entry {done.entry.number}: {done.text}", hang=2)
        return done

    def write_page(self, path: Path, printout: Printout, *, private: bool = False) -> None:
        write_printout(path, printout, private=private)
        self.out.say(f"Wrote {path}. Open it in a browser to print it.", hang=2)


def refuse_all(source: object, problems: list[tuple[str, MatchError]]) -> None:
    """Raise what is wrong at each place of a sheet, if anything is."""
    if problems:
        lines = [f"{place}: {line}" for place, error in problems[:100] for line in str(error).split("\n")]
        raise bad_request("\n".join([f"{source} does not fit the tournament, and nothing was changed:", *lines]))
