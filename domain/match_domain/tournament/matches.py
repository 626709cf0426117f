"""Where a tournament meets its matches: how each must open, and what comes back from it."""

from match_api.v1.log_pb2 import Entry, Opening, Setting
from match_api.v1.receipts_pb2 import Seal
from match_api.v1.tournament_log_pb2 import GameEnded, TournamentEvent
from match_domain.match.match import Match
from match_domain.tournament.plan import Plan, match_draft
from match_domain.tournament.series import Game, OwedRuling
from match_domain.tournament.table import Table


def opening_for(plan: Plan, table: Table, game: Game) -> Opening:
    """A game's opening, still without its match's id, commitment and key."""
    opened = plan.opened
    opening = match_draft(opened, [table.names[player] for player in game.players])
    own = {
        "game": game.number,
        "round": table.round,
        "table": table.number,
        "tournament": opened.name,
        "tournament-id": opened.tournament_id,
    }
    opening.labels.extend(Setting(name=name, value=str(value)) for name, value in own.items())
    opening.labels.sort(key=lambda label: label.name)
    return opening


def game_ended(table: Table, game: Game, match: Match, last: Entry) -> TournamentEvent:
    """The result of the match that counts for a game, as it stands after that match's `last` entry."""
    seal = Seal(entry=last.number, hash=last.hash, signature=last.signature)
    ended = GameEnded(
        pairing=table.pairing, table=table.number, game=game.number, match_id=match.id, seal=seal, result=match.result
    )
    return TournamentEvent(game_ended=ended)


def absent_from(table: Table, game: Game, match: Match) -> list[int]:
    """The players who lose a table when time runs out, whatever the play: in a first game, those not playing it."""
    if any(earlier.counts for earlier in table.games):
        return []
    joined = {seat for era in match.eras for seat in era.entropy}
    return list(game.players_in(seat for seat in match.game.seats if seat not in joined or seat in match.resigned))


def can_take(match: Match, owed: OwedRuling) -> bool:
    """Whether an owed ruling is still to be made in a match that does not have it yet."""
    return owed.overrides or not (match.over or owed.ruling.remove.seat in match.resigned)
