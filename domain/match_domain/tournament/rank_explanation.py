"""What one player's rank rests on: each round, each opponent and each tie-break's sum."""

from match_api.v1 import tournament_pb2 as api
from match_domain.tournament.plan import DRAW, KNOCKOUT, LOSS, WIN
from match_domain.tournament.round import Round
from match_domain.tournament.standings import Line, Standings, round_title, table_points
from match_domain.tournament.state import TournamentState
from match_domain.tournament.story import tell_how
from match_domain.tournament.tie_breaks import Working, figure
from match_domain.tournament.views import act_view, player_view, standing_view, table_view

_VERBS = {WIN: "Won", DRAW: "Drew", LOSS: "Lost"}


def explain_rank(state: TournamentState, standings: Standings, player: int) -> api.ExplainRankResponse:
    """`standings` are those of `state` as it is now."""
    number = state.roster[player].number
    index = next(index for index, line in enumerate(standings.lines) if line.number == number)
    near = standings.lines[max(0, index - 1) : index + 2]
    own = [entry for entry, one in state.penalties.items() if one.event.penalty_given.player == number]
    acts = [
        *(state.penalties[entry] for entry in own),
        *(state.lifted[entry] for entry in own if entry in state.lifted),
    ]
    return api.ExplainRankResponse(
        standing=standing_view(state, standings.lines[index]),
        rounds=player_rounds(state, number),
        tie_breaks=[_sum_view(state, working) for working in standings.ranking.explain(number)],
        comparisons=[_compare(state, near[at], near[at + 1]) for at in range(len(near) - 1)] if state.rounds else (),
        penalties=[act_view(state, entry) for entry in sorted(acts, key=lambda entry: entry.number)],
    )


def player_rounds(state: TournamentState, player: int) -> list[api.PlayerRound]:
    return [_player_round(state, paired, player) for paired in state.rounds if not paired.stage or player in paired]


def _player_round(state: TournamentState, paired: Round, player: int) -> api.PlayerRound:
    view = api.PlayerRound(round=paired.number, title=round_title(state, paired), text="Not paired")
    points = 0
    if (table := paired.table_of.get(player)) is not None:
        view.table.CopyFrom(table_view(state, table))
        outcome, points = table.outcome, table_points(state, table, player)
        if outcome is None or outcome.voided:
            view.text = "Still playing" if outcome is None else "Void"
        else:
            view.outcome = outcome.for_player(player)
            view.text = _VERBS[view.outcome] + tell_how(outcome, outcome.score_of(player), state.plan.opened.best_of)
    elif bye := paired.byes.get(player) or state.byes_given_in(paired.number).get(player):
        view.outcome, points = bye, state.plan.points_for_bye(bye)
        view.text = "Bye" if player in paired.byes else "Bye (given)"
    if not paired.stage or state.plan.opened.format == KNOCKOUT:
        view.points = points / 100
    return view


def _sum_view(state: TournamentState, working: Working) -> api.TieBreakSum:
    view = api.TieBreakSum(
        name=working.name,
        title=working.title,
        meaning=working.meaning,
        formula=working.formula,
        value=float(working.value),
    )
    for term in working.terms:
        opponent = player_view(state, term.opponent) if term.opponent else None
        view.terms.add(
            round=term.round, opponent=opponent, value=float(term.value), note=term.note, counted=term.counted
        )
    return view


def _compare(state: TournamentState, above: Line, below: Line) -> str:
    first, second = (state.roster.names[line.number] for line in (above, below))
    if above.rank == below.rank:
        return f"Nothing separates {first} and {second}."
    if state.roster[below.number].disqualified > state.roster[above.number].disqualified:
        return f"{first} is above {second}, who is disqualified."
    if above.placing and above.placing == below.placing and _level_in_knockout(state, above.number, below.number):
        return f"{first} is above {second} by the better seed, as both came equally far in the knockout."
    if above.placing:
        return f"{first} is above {second} by coming further in the knockout."
    figures = [("points", above.ranked.points, below.ranked.points)]
    figures += [(name, value, below.ranked.tie_breaks[name]) for name, value in above.ranked.tie_breaks.items()]
    name, high, low = next((one for one in figures if one[1] != one[2]), figures[0])
    return f"{first} is above {second} on {name}: {figure(high)} to {figure(low)}."


def _level_in_knockout(state: TournamentState, *players: int) -> bool:
    last = next(paired for paired in reversed(state.knockout) if players[0] in paired)
    groups = last.winners(), state.still_in(), [one for table in last.tables_out() for one in table.players]
    return len({tuple(one in group for group in groups) for one in players}) == 1
