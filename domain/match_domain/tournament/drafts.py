"""Fills in what a request may leave out, so that the log always says it."""

from match_api.v1.tournament_log_pb2 import SeriesScore, Slip, TournamentEvent
from match_domain.engine.text import clean
from match_domain.tournament.series import games_won, wins_needed
from match_domain.tournament.state import TournamentState

_OF_THE_LATEST_ROUND = ("round_unpaired", "table_on_paper", "slip", "time_called", "time_extended")


def completed(state: TournamentState, asked: TournamentEvent, player: int = 0) -> TournamentEvent:
    """The event with its defaults. `player` is the one whose link asks for it, if any."""
    event = TournamentEvent()
    event.CopyFrom(asked)
    kind = event.WhichOneof("kind")
    if kind in _OF_THE_LATEST_ROUND:
        content = getattr(event, kind)
        content.round = content.round or len(state.rounds)
    match kind:
        case "bye_given":
            event.bye_given.round = event.bye_given.round or len(state.rounds) + 1
        case "player_dropped":
            event.player_dropped.player = event.player_dropped.player or player
        case "player_renamed":
            event.player_renamed.name = clean(event.player_renamed.name)
        case "players_added":
            for added in event.players_added.players:
                added.name = clean(added.name)
        case "slip":
            _complete_slip(state, event.slip, player)
    return event


def _complete_slip(state: TournamentState, slip: Slip, player: int) -> None:
    paired = state.round(slip.round)
    if not slip.table and player in paired.table_of:
        slip.table = paired.table_of[player].number
    table, best_of = paired.table(slip.table), state.plan.opened.best_of
    slip.drawn.sort()
    if slip.score.ByteSize():
        return
    slip.ClearField("score")
    if len(table.players) > 2 or not (slip.winner or slip.drawn):
        return
    # In a series, games that were won online stay won.
    wins = games_won(table.games if best_of > 1 and not slip.forfeit else ())
    if slip.winner:
        lost = sum(wins[one] for one in table.players if one != slip.winner)
        lost += 0 if slip.forfeit else table.games_to_lose(slip.winner)
        slip.score.CopyFrom(SeriesScore(won=wins_needed(best_of), lost=min(lost, best_of - wins_needed(best_of))))
    else:
        level = min(wins[one] for one in table.players) + max(map(table.games_to_lose, table.players))
        level = min(level, best_of // 2)
        slip.score.CopyFrom(SeriesScore(won=level, lost=level, drawn=1))
