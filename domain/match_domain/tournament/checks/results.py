"""The checks on results: a match's, and a slip's."""

from match_api.v1 import tournament_log_pb2 as log
from match_api.v1.tournament_log_pb2 import TournamentEntry
from match_domain.engine.errors import bad_request
from match_domain.match.opening import MATCH_ID
from match_domain.scenes.parts import counted, listed
from match_domain.tournament.errors import not_allowed, not_now
from match_domain.tournament.plan import MAX_BEST_OF
from match_domain.tournament.series import wins_needed
from match_domain.tournament.state import TournamentState
from match_domain.tournament.table import Table


def could_go_on_paper(table: Table) -> bool:
    """As far as the tournament's log shows. Only the first game's match shows whether a seat has joined."""
    return table.paper or not (len(table.games) > 1 or any(game.results for game in table.games))


def check_on_paper(state: TournamentState, entry: TournamentEntry, event: log.TableOnPaper) -> None:
    table = state.round(event.round).table(event.table)
    if table.paper:
        raise not_now(f"Table {table.number} is on paper already.")
    if not (table.out and could_go_on_paper(table)):
        raise not_now(
            f"Table {table.number} has been played online or ruled on, so it stays online. Report its result as a"
            " ruling."
        )


def check_game_ended(state: TournamentState, entry: TournamentEntry, event: log.GameEnded) -> None:
    if event.pairing not in state.pairings:
        raise bad_request(f"Entry {event.pairing} paired no round.")
    table = state.pairings[event.pairing].table(event.table)
    if not 1 <= event.game <= len(table.games):
        raise bad_request(f"Table {table.number} of round {table.round} has no game {event.game}.")
    result, earlier = event.result, table.games[event.game - 1].latest
    named = [*result.winners, *result.drawn, *result.voided]
    if not result.ending or len(set(named)) < len(named) or not all(1 <= seat <= len(table.players) for seat in named):
        raise bad_request("A game's result has an ending, and names each of its seats at most once.")
    if not MATCH_ID.fullmatch(event.match_id) or not event.seal.entry:
        raise bad_request("A game's result needs its match's id and seal.")
    if earlier and (event.match_id != earlier.match_id or event.seal.entry <= earlier.seal.entry):
        raise not_now(f"The game ended in match {earlier.match_id}, and only a later entry of that can correct it.")


def check_slip(state: TournamentState, entry: TournamentEntry, slip: log.Slip) -> None:
    table, names = state.round(slip.round).table(slip.table), state.roster.names
    if entry.player:
        _check_own_slip(table, entry.player, slip)
    if table.paper > slip.paper or (slip.paper and not could_go_on_paper(table)):
        raise bad_request(f"Table {table.number} is {'on paper' if table.paper else 'online'}, and the slip is not.")
    for player in [slip.winner] * bool(slip.winner) + list(slip.drawn):
        if player not in table.players:
            at_table = listed([names[one] for one in table.players])
            raise bad_request(f"{names[state.roster[player].number]} is not at table {table.number}: {at_table} are.")
        if player in table.match_losses:
            penalty = table.match_losses[player].number
            raise not_now(
                f"{names[player]} loses table {table.number} by the penalty in entry {penalty}. Lift it first."
            )
        if not slip.forfeit and slip.score.lost < (losses := table.games_to_lose(player)):
            raise not_now(
                f"{names[player]} has {counted(losses, 'game loss', 'game losses')} at table {table.number}, which the"
                " score must include. Correct the result, or have the penalty lifted."
            )
    if slip.drawn and (slip.winner or len(slip.drawn) < 2 or slip.drawn != sorted(set(slip.drawn))):
        raise bad_request("A slip names one winner, or else two or more players who drew, in order of number.")
    if slip.drawn and table.knockout:
        raise bad_request(f"Table {table.number} is in a knockout, and cannot be drawn. Name who goes on.")
    if slip.drawn and slip.forfeit:
        raise bad_request("A forfeit has a winner, or is lost by all. It is never drawn.")
    _check_score(slip, len(table.players), state.plan.opened.best_of)


def _check_own_slip(table: Table, player: int, slip: log.Slip) -> None:
    if player not in table.players:
        raise not_allowed("A link gives the result of its own player's table only.")
    if not table.paper:
        raise not_allowed("This table is online, and its result comes from its match. If that is wrong, call a judge.")
    if not table.out:
        raise not_now("This table has its result. If that is wrong, call a judge.")
    if table.slips.get(player) == slip:
        raise not_now("You have given that result. It counts once the rest of the table confirms it.")


def _check_score(slip: log.Slip, seats: int, best_of: int) -> None:
    won, lost, drawn = slip.score.won, slip.score.lost, slip.score.drawn
    told = f"{won}-{lost}" + f"-{drawn}" * bool(drawn)
    if seats > 2 or not (slip.winner or slip.drawn):
        if won or lost or drawn:
            raise bad_request("A score is for a table of two that was won or drawn.")
    elif won > wins_needed(best_of) or won + lost > best_of or drawn > MAX_BEST_OF:
        series = "Tables play one game" if best_of == 1 else f"A series is the best of {best_of}"
        raise bad_request(f"{series}, so {told} is not a score.")
    elif slip.forfeit and (lost or drawn):
        raise bad_request(f"Whoever forfeits plays no game, so {told} is not a forfeit's score.")
    elif slip.winner and won <= lost:
        raise bad_request(f"A score gives the winner's games first, and more of them, which {told} does not.")
    elif slip.drawn and won != lost:
        raise bad_request(f"A draw's score is level, which {told} is not.")
