"""A tournament from one player's side: where to be now, and which entries concern them."""

from collections.abc import Collection

from match_api.v1 import tournament_pb2 as api
from match_api.v1.tournament_log_pb2 import TournamentEntry
from match_domain.scenes.parts import listed
from match_domain.tournament.standings import round_title
from match_domain.tournament.state import TournamentState
from match_domain.tournament.story import tell_outcome
from match_domain.tournament.table import Table
from match_domain.tournament.views import bye_views, player_view, table_view

_CONCERN_ALL = ("opened", "rounds_set", "round_paired", "round_unpaired", "time_called", "closed")


def place_of(state: TournamentState, summary: api.TournamentSummary, player: int) -> api.Place:
    """All but the ticket and the deck, which are the server's secrets. One `summary` serves every player."""
    place = api.Place(tournament=summary, player=player_view(state, player), judge_called=player in state.open_calls)
    paired, table = state.latest, state.latest.table_of.get(player) if state.latest else None
    told = []
    if paired is not None and table is not None:
        place.table.CopyFrom(table_view(state, table))
        opponents = listed([state.roster.names[other] for other in table.players if other != player])
        told.append(f"{round_title(state, paired)}, table {table.number}, against {opponents}.")
        told.append(_at_table(state, table, player))
    elif paired is not None:
        for bye in bye_views(state, paired):
            if bye.number == player:
                place.bye.CopyFrom(bye)
                told.append(f"{round_title(state, paired)}: you have a bye.")
    if table is None or not table.out:
        ended = _why_done(state, player)
        place.done = bool(ended)
        told.append(ended or ("Wait for the next round." if paired else "Wait for round 1 to be paired."))
    place.text = " ".join(filter(None, told))
    return place


def concerned_by(state: TournamentState, entry: TournamentEntry) -> Collection[int] | None:
    """The players who are to keep an entry that has been applied. None for all, those who enter later included."""
    event, kind = entry.event, entry.event.WhichOneof("kind")
    assert kind is not None
    content = getattr(event, kind)
    match kind:
        case "players_added":
            return {player.number for player in state.roster if player.entered_at == entry.number}
        case "penalty_lifted":
            return [state.penalties[content.entry].event.penalty_given.player]
        case "call_answered":
            return [state.calls[content.entry].player]
        case "game_ended":
            return state.pairings[content.pairing].table(content.table).players
        case "slip" | "table_on_paper" | "time_extended" | "time_ran_out":
            # The round may have been unpaired since, and paired again.
            earlier = (one for one in reversed(state.pairings.values()) if one.entry.number < entry.number)
            paired = next(one for one in earlier if one.number == content.round)
            return paired.table(content.table).players if content.table else None
    return None if kind in _CONCERN_ALL else {entry.player, getattr(content, "player", 0)} - {0}


def _at_table(state: TournamentState, table: Table, player: int) -> str:
    if table.outcome is not None:
        return tell_outcome(state, table.players, table.outcome)
    if table.needs_judge:
        return "The table needs a judge."
    if player in table.match_losses:
        return "You lose it by a penalty."
    if table.paper:
        return (
            "The others have yet to confirm your result." if player in table.slips else "It is played with real cards."
        )
    return f"Game {len(table.games)}." * (len(table.games) > 1)


def _why_done(state: TournamentState, player: int) -> str:
    if state.closed:
        return "The tournament is closed."
    if not state.roster[player].active:
        return "You are disqualified." if state.roster[player].disqualified else "You have dropped."
    if state.knockout and player not in state.still_in():
        return "You are out of the knockout." if player in state.knockout[0] else "You are not in the knockout."
    latest = state.latest
    last = len(latest.tables) + len(latest.byes) == 1 if latest and latest.stage else not state.rounds_left
    over = state.status == api.TournamentStatus.TOURNAMENT_STATUS_FINISHED
    return "That was the last round." * (last or over)
