"""A tournament's entries and results in sentences. Players have the names that they have today."""

from collections.abc import Mapping, Sequence

from match_api.v1 import tournament_log_pb2 as log
from match_api.v1.tournament_log_pb2 import PenaltyKind, TimeLost, TournamentEntry
from match_domain.review.outcomes import tell_organiser, tell_result
from match_domain.scenes.parts import counted, listed
from match_domain.tournament.plan import DRAW, LOSS, WIN
from match_domain.tournament.series import PENALTY, REPORTED, RULED, TIME, Game, Score, TableOutcome
from match_domain.tournament.state import TournamentState

PENALTIES = {
    PenaltyKind.PENALTY_KIND_WARNING: "warning",
    PenaltyKind.PENALTY_KIND_GAME_LOSS: "game loss",
    PenaltyKind.PENALTY_KIND_MATCH_LOSS: "match loss",
    PenaltyKind.PENALTY_KIND_DISQUALIFICATION: "disqualification",
}
SOURCES = {REPORTED: " (reported)", RULED: " (ruled)", PENALTY: " (penalty)", TIME: " (time ran out)"}
_BYES = {WIN: "a bye that scores as a win", DRAW: "a bye that scores as a draw", LOSS: "a bye with no points"}
_MOST_NAMED = 5


def tell_score(score: Score) -> str:
    return f"{score.won}-{score.lost}" + f"-{score.drawn}" * bool(score.drawn)


def tell_how(outcome: TableOutcome, score: Score, best_of: int) -> str:
    """What follows the verb: a forfeit or a series' score, and what the result rests on."""
    how = " by forfeit" if outcome.forfeit else f" {tell_score(score)}" * (best_of > 1 and any(score))
    return how + SOURCES.get(outcome.source, "")


def tell_outcome(state: TournamentState, players: Sequence[int], outcome: TableOutcome) -> str:
    names, how = state.roster.names, tell_how(outcome, outcome.score, state.plan.opened.best_of)
    if outcome.voided:
        return "Void: it counts for nobody."
    if len(outcome.drawn) == len(players):
        return f"Drawn{how}."
    verbs = ((outcome.winners, "wins", "win"), (outcome.drawn, "draws", "draw"))
    told = [f"{_named(names, some)} {one if len(some) == 1 else several}" for some, one, several in verbs if some]
    return f"{listed(told) or ('Both lose' if len(players) == 2 else 'All lose')}{how}."


def tell_game(state: TournamentState, game: Game, ended: log.GameEnded) -> str:
    return tell_result(state.plan.spec.id, [state.roster.names[player] for player in game.players], ended.result)


def tell_entry(state: TournamentState, entry: TournamentEntry) -> str:
    """An entry that the tournament has applied, at any time since."""
    event, names = entry.event, state.roster.names
    if not (entry.organiser or entry.player):
        return _by_the_server(state, event)
    who = tell_organiser(entry.organiser) if entry.organiser else names[entry.player]
    told = f"{who} {_act(state, entry).removesuffix('.')}."
    return f'{told} Reason: "{entry.reason}"' if entry.reason else told


def _by_the_server(state: TournamentState, event: log.TournamentEvent) -> str:
    match event.WhichOneof("kind"):
        case "players_added":
            return f"{event.players_added.players[0].name} signs up."
        case "game_ended":
            ended = event.game_ended
            table = state.pairings[ended.pairing].table(ended.table)
            game = table.games[ended.game - 1]
            again = ", corrected" * (ended != next(iter(game.results.values())))
            return (
                f"Round {table.round}, table {table.number}, game {game.number}{again}: {tell_game(state, game, ended)}"
            )
        case "time_called":
            return f"Time is up in round {event.time_called.round}."
        case "time_extended":
            why = "a pause" if event.time_extended.lost == TimeLost.TIME_LOST_PAUSE else "an outage"
            return f"For {why}, the server {_extension(event.time_extended)}."
    out = event.time_ran_out
    absent = f" Not playing: {_named(state.roster.names, out.absent)}." if out.absent else ""
    return f"Time runs out at table {out.table} of round {out.round}.{absent}"


def _act(state: TournamentState, entry: TournamentEntry) -> str:
    """A sentence without its subject."""
    event, names = entry.event, state.roster.names
    match event.WhichOneof("kind"):
        case "opened":
            return f"opens {event.opened.name}"
        case "sign_up_set":
            return f"{'opens' if event.sign_up_set.open else 'closes'} sign-up"
        case "players_added":
            added = [player.name for player in event.players_added.players]
            return f"adds {listed(added) if len(added) <= _MOST_NAMED else counted(len(added), 'player')}"
        case "player_renamed":
            return f"renames player {event.player_renamed.player} to {event.player_renamed.name}"
        case "player_dropped":
            return "drops" if entry.player else f"drops {names[event.player_dropped.player]}"
        case "player_returned":
            return f"brings {names[event.player_returned.player]} back"
        case "link_replaced":
            return f"gives {names[event.link_replaced.player]} a new link"
        case "deck_registered":
            return "registers a deck" + f" for {names[event.deck_registered.player]}" * (not entry.player)
        case "bye_given":
            bye = event.bye_given
            if not bye.outcome:
                return f"takes back the bye of {names[bye.player]} in round {bye.round}"
            return f"gives {names[bye.player]} {_BYES[bye.outcome]} in round {bye.round}"
        case "rounds_set":
            return f"sets the number of Swiss rounds to {event.rounds_set.rounds}"
        case "round_paired":
            return f"pairs round {event.round_paired.round}" + " by hand" * event.round_paired.by_hand
        case "round_unpaired":
            return f"unpairs round {event.round_unpaired.round}"
        case "table_on_paper":
            return f"puts table {event.table_on_paper.table} of round {event.table_on_paper.round} on paper"
        case "slip":
            return _slip(state, event.slip)
        case "penalty_given":
            penalty = event.penalty_given
            when = f" in round {penalty.round}" * bool(penalty.round)
            return f"gives {names[penalty.player]} a {PENALTIES[penalty.kind]}{when}"
        case "penalty_lifted":
            penalty = state.penalties[event.penalty_lifted.entry].event.penalty_given
            return (
                f"lifts the {PENALTIES[penalty.kind]} of {names[penalty.player]} (entry {event.penalty_lifted.entry})"
            )
        case "judge_called":
            return "calls a judge"
        case "call_answered":
            return f"answers the call of {names[state.calls[event.call_answered.entry].player]}"
        case "time_called":
            return f"calls time in round {event.time_called.round}"
        case "time_extended":
            return _extension(event.time_extended)
    return "closes the tournament"


def _slip(state: TournamentState, slip: log.Slip) -> str:
    names, score = state.roster.names, Score(slip.score.won, slip.score.lost, slip.score.drawn)
    how = " by forfeit" if slip.forfeit else f" {tell_score(score)}" * (state.plan.opened.best_of > 1 and any(score))
    result = f"{names[slip.winner]} wins" if slip.winner else f"{_named(names, slip.drawn)} draw" if slip.drawn else ""
    verb = "reports" if slip.paper else "rules on"
    return f"{verb} table {slip.table} of round {slip.round}: {result or 'nobody wins'}{how}"


def _extension(extended: log.TimeExtended) -> str:
    minutes, seconds = divmod(extended.seconds, 60)
    time = counted(extended.seconds, "more second") if seconds else counted(minutes, "more minute")
    return f"gives {time} to {f'table {extended.table}' if extended.table else 'every table'} of round {extended.round}"


def _named(names: Mapping[int, str], players: Sequence[int]) -> str:
    return listed([names[player] for player in players])
