"""Where a tournament meets its matches: how each must open, and what comes back from it."""

from match_api.v1.games_pb2 import MatchEnded
from match_api.v1.log_pb2 import Entry, Opening, Setting
from match_api.v1.receipts_pb2 import Seal
from match_api.v1.service_pb2 import MatchSummary
from match_api.v1.tournament_log_pb2 import GameEnded, TournamentEntry, TournamentEvent
from match_domain.match.match import Match
from match_domain.match.opening import check_opening
from match_domain.match.rulings import ruled_result
from match_domain.tournament.plan import Plan, match_draft
from match_domain.tournament.round import Round
from match_domain.tournament.series import Game, OwedRuling
from match_domain.tournament.state import TournamentState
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


def check_openings(state: TournamentState, pairing: TournamentEntry) -> None:
    """Refuse a pairing that is yet to be applied if any of its matches could not be opened."""
    opened = state.plan.opened
    for table in () if opened.paper else Round(state.plan, state.roster, pairing, 0).tables:
        opening = opening_for(state.plan, table, Game(1, "", table.players))
        # Any id and commitment will do.
        opening.match_id, opening.seed_commitment = opened.tournament_id, opened.seed_commitment
        check_opening(opening)


def game_ended(table: Table, game: Game, match: Match, last: Entry) -> TournamentEvent:
    """The result of the match that counts for a game, as it stands after that match's `last` entry."""
    return _ended(table, game, match.id, _seal_of(last), match.result)


def result_to_record(table: Table, game: Game, match: MatchSummary, overriding: Entry | None) -> TournamentEvent | None:
    """The result of the match that counts for a game, if the tournament lacks it. Its owed rulings have been made.

    `overriding` is the entry of the one that replaces any other result.
    """
    latest = game.latest
    if not match.HasField("result"):
        return None
    if latest is None and overriding and (ruled := ruled_result(overriding.cause.ruling.result)) != match.result:
        # A judge has ruled again since. As a first result, that would leave the ruling owed for ever.
        return _ended(table, game, match.id, _seal_of(overriding), ruled)
    if latest is None or (game.result != match.result and match.seal.entry > latest.seal.entry):
        return _ended(table, game, match.id, match.seal, match.result)
    return None


def absent_from(table: Table, game: Game, match: Match) -> list[int]:
    """The players who lose a table when time runs out, whatever the play: in a first game, those not playing it."""
    if any(earlier.counts for earlier in table.games):
        return []
    joined = {seat for era in match.eras for seat in era.entropy}
    return list(game.players_in(seat for seat in match.game.seats if seat not in joined or seat in match.resigned))


def can_take(match: Match, owed: OwedRuling) -> bool:
    """Whether an owed ruling is still to be made in a match that does not have it yet."""
    return owed.overrides or not (match.over or owed.ruling.remove.seat in match.resigned)


def _ended(table: Table, game: Game, match_id: str, seal: Seal, result: MatchEnded | None) -> TournamentEvent:
    ended = GameEnded(
        pairing=table.pairing, table=table.number, game=game.number, match_id=match_id, seal=seal, result=result
    )
    return TournamentEvent(game_ended=ended)


def _seal_of(entry: Entry) -> Seal:
    return Seal(entry=entry.number, hash=entry.hash, signature=entry.signature)
