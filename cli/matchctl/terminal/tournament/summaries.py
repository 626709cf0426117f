"""Says what a tournament is, how far it has come, and what its organiser does next."""

from match_api.v1.tournament_pb2 import TournamentStatus, TournamentSummary
from match_domain.games import GAMES, newest_game
from match_domain.scenes.parts import counted
from match_domain.tournament.plan import KNOCKOUT, ROUND_ROBIN
from matchctl.terminal.output import Output
from matchctl.terminal.tournament.records import status_word


def progress_words(summary: TournamentSummary) -> str:
    return f"round {summary.round} of {summary.rounds}"


def print_plan(out: Output, summary: TournamentSummary) -> None:
    plan, match = summary.plan, summary.plan.match
    title = newest_game(match.game).title if match.game in GAMES else match.game
    rounds = plan.rounds and counted(plan.rounds, "Swiss round")
    form = {KNOCKOUT: "knockout", ROUND_ROBIN: "round robin"}.get(plan.format, rounds or "Swiss")
    terms = [
        form,
        f"pods of {match.seats}" * (match.seats > 2),
        f"cut to {plan.cut}" * bool(plan.cut),
        f"best of {plan.best_of}" * (plan.best_of > 1),
        f"{plan.round_minutes:,} minutes" * bool(plan.round_minutes),
        "on paper" * plan.paper,
    ]
    out.say([(plan.name, "bold"), (f" ({summary.id}) is {status_word(summary)}.", "")], hang=2)
    out.say(f"{title}: {', '.join(filter(None, terms))}.", hang=2)
    if plan.format != KNOCKOUT:
        out.say(f"Points: {plan.points}. Tie-breaks: {', '.join(plan.tie_breaks) or 'none'}.", hang=2)


def print_next_step(out: Output, summary: TournamentSummary) -> None:
    short = summary.id[:8]
    if summary.status == TournamentStatus.TOURNAMENT_STATUS_CLOSED:
        out.say(f"Publish it: matchctl export {short} -o DIR")
    elif summary.tables_out:
        then = f"{'pair' if summary.round < summary.rounds else 'close'} {short}"
        how = f"Next: matchctl tournament report {short} --win PLAYER"
        how = how if summary.plan.paper else f"After that: matchctl tournament {then}"
        out.say(f"{counted(summary.tables_out, 'table')} still out. {how}")
    elif summary.status == TournamentStatus.TOURNAMENT_STATUS_FINISHED:
        out.say(f"Every round is played. Next: matchctl tournament close {short}")
    elif summary.players < 2:
        out.say(f"Next: matchctl tournament add {short} NAME... (or --from FILE)")
    else:
        out.say(f"Next, for round {summary.round + 1} of {summary.rounds}: matchctl tournament pair {short}")
