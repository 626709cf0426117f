"""The checks on penalties, calls for a judge, and the round's time."""

from match_api.v1 import tournament_log_pb2 as log
from match_api.v1.tournament_log_pb2 import PenaltyKind, TimeLost, TournamentEntry
from match_domain.engine.errors import bad_request
from match_domain.match.clocks import milliseconds
from match_domain.match.rulings import MAX_ADDED_SECONDS
from match_domain.tournament.errors import not_found, not_now
from match_domain.tournament.round import Round
from match_domain.tournament.state import TournamentState

_LOSSES = (PenaltyKind.PENALTY_KIND_GAME_LOSS, PenaltyKind.PENALTY_KIND_MATCH_LOSS)


def check_penalty(state: TournamentState, entry: TournamentEntry, event: log.PenaltyGiven) -> None:
    player = state.roster[event.player]
    name = state.roster.names[player.number]
    if not event.kind or event.kind not in PenaltyKind.values():
        raise bad_request("A penalty is a warning, a game loss, a match loss or a disqualification.")
    _check_reason(entry, "A penalty")
    if event.kind == PenaltyKind.PENALTY_KIND_DISQUALIFICATION and player.disqualified:
        raise not_now(f"{name} is disqualified already.")
    if event.round and event.kind != PenaltyKind.PENALTY_KIND_MATCH_LOSS:
        raise bad_request("Only a match loss can name its round.")
    if event.round and event.player not in state.round(event.round).table_of:
        raise not_now(f"{name} had no table in round {event.round}.")
    if event.kind in _LOSSES and not (event.round or _has_more_to_play(state, event.player)):
        raise not_now(f"{name} has nothing left to play. Give a match loss in a round that was played.")


def check_lifted(state: TournamentState, entry: TournamentEntry, event: log.PenaltyLifted) -> None:
    if event.entry not in state.penalties:
        raise not_found(f"Entry {event.entry} is not a penalty.")
    if event.entry in state.lifted:
        raise not_now(f"That penalty was lifted already, in entry {state.lifted[event.entry].number}.")
    _check_reason(entry, "Lifting a penalty")


def check_call(state: TournamentState, entry: TournamentEntry, event: log.JudgeCalled) -> None:
    if entry.player in state.open_calls:
        raise not_now("You have called a judge, and the call is waiting.")


def check_answer(state: TournamentState, entry: TournamentEntry, event: log.CallAnswered) -> None:
    if event.entry not in state.calls:
        raise not_found(f"Entry {event.entry} is not a call for a judge.")
    if event.entry not in state.open_calls.values():
        raise not_now("That call has been answered.")


def check_time_called(state: TournamentState, entry: TournamentEntry, event: log.TimeCalled) -> None:
    paired = _in_play(state, event.round)
    if paired.time_called:
        raise not_now(f"Time has been called in round {event.round} already.")
    if not entry.organiser and (paired.deadline is None or milliseconds(entry.time) < paired.deadline):
        raise not_now(f"The time for round {event.round} is not up.")


def check_extension(state: TournamentState, entry: TournamentEntry, event: log.TimeExtended) -> None:
    paired = _in_play(state, event.round)
    if paired.deadline is None:
        raise not_now(f"Round {event.round} has no time limit to extend.")
    if event.table and (not (table := paired.table(event.table)).out or table.timed_out):
        raise not_now(f"Table {event.table} has ended.")
    if not entry.organiser:
        expected = TimeLost.TIME_LOST_PAUSE if event.table else TimeLost.TIME_LOST_OUTAGE
        passed = milliseconds(entry.time) - milliseconds(paired.entry.time)
        if event.lost != expected or not 0 < event.seconds <= passed // 1000 + 1:
            raise bad_request(
                "The server gives time back for a table's pause or for an outage, and no more than passed."
            )
    elif event.lost or not 1 <= event.seconds <= MAX_ADDED_SECONDS:
        raise bad_request("A judge's extension is from a second to a day.")


def check_time_ran_out(state: TournamentState, entry: TournamentEntry, event: log.TimeRanOut) -> None:
    paired = _in_play(state, event.round)
    table = paired.table(event.table)
    if (due := paired.runs_out(table)) is None or milliseconds(entry.time) < due:
        raise not_now(f"The time of table {event.table} has not run out.")
    could_be_absent = () if any(game.counts for game in table.games) else table.players
    if event.absent != sorted(set(event.absent).intersection(could_be_absent)):
        raise bad_request("Only the table's own players can be absent, and only from its first game.")


def _has_more_to_play(state: TournamentState, player: int) -> bool:
    out = state.latest.tables_out() if state.latest else []
    if any(player in table.players for table in out):
        return True
    if state.knockout:
        # A table that is out may yet give the player an opponent.
        return player in state.still_in() and (state.rounds_left or bool(out))
    return state.roster[player].active and state.rounds_left


def _in_play(state: TournamentState, number: int) -> Round:
    paired = state.round(number)
    if paired is not state.latest or not any(table.out for table in paired.tables):
        raise not_now(f"Round {number} is over.")
    return paired


def _check_reason(entry: TournamentEntry, what: str) -> None:
    if not entry.reason.strip():
        raise bad_request(f"{what} needs a reason. Everyone can read it.")
