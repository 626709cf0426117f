"""Reads the files that an organiser sends from the console, as the commands read those on a disk."""

from collections.abc import Mapping

from match_api.pages.v1.console_pb2 import ListedPlayer, ReadPairingsResponse, ReadRosterResponse, SentFile
from match_api.v1.games_pb2 import Materials
from match_api.v1.tournament_pb2 import TournamentSummary
from match_domain.engine.errors import MatchError
from match_domain.engine.spec import GameSpec
from match_domain.tournament.roster import find_player
from match_service.application.page_console import ConsoleReaders
from matchctl.files.board_file import read_board
from matchctl.files.card_sets import read_card_set
from matchctl.files.materials import takes_cards
from matchctl.files.own_pairings import read_own_pairings
from matchctl.files.problems import Cell, Problems, Upload
from matchctl.files.roster import read_roster

# To suggest a name takes long in a large roster, and a sheet with this many wrong ones is another tournament's.
_MOST_UNKNOWN = 20


def _materials(file: SentFile, spec: GameSpec) -> Materials:
    return (read_card_set if takes_cards(spec) else read_board)(Upload(file.name, file.content), spec)


def _roster(file: SentFile) -> ReadRosterResponse:
    roster = read_roster(Upload(file.name, file.content))
    players = (ListedPlayer(name=row.name, member_id=row.member_id, deck_file=row.deck) for row in roster.players)
    return ReadRosterResponse(players=players, notices=roster.notices)


def _pairings(file: SentFile, tournament: TournamentSummary, names: Mapping[int, str]) -> ReadPairingsResponse:
    upload = Upload(file.name, file.content)
    sheet = read_own_pairings(upload, tournament.plan.match.seats, round=tournament.round + 1)
    problems, response = Problems(upload, "pairings"), ReadPairingsResponse(notices=sheet.notices)

    def number(typed: str, place: str) -> int:
        try:
            return find_player(names, typed)
        except MatchError as error:
            problems.add(error.message, Cell("", int(place.removeprefix("line "))))
            if len(problems) == _MOST_UNKNOWN:
                raise problems.fatal("The rest of it was not read.") from None
            return 0

    for table in sheet.tables:
        response.pairing.tables.add(players=[number(player, table.place) for player in table.players])
    for bye in sheet.byes:
        response.pairing.byes.add(player=number(bye.player, bye.place), outcome=bye.outcome)
    if not sheet.tables:
        # A sheet of several rounds may have only byes in this one.
        problems.add("It has no table, and a round needs at least one.")
    problems.refuse()
    return response


READERS = ConsoleReaders(_materials, _roster, _pairings)
