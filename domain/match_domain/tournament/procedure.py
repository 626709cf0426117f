"""Pairs the next round from the results as they stand, and tells whether a pairing is the one that they give."""

from collections.abc import Sequence

from match_api.v1.tournament_log_pb2 import PairedBye, PairedTable, RoundPaired
from match_domain.tournament.checks.rounds import check_ready_to_pair
from match_domain.tournament.pairing import (
    Entrant,
    Pairing,
    by_lot,
    check_swiss,
    pair_knockout,
    pair_pods,
    pair_round_robin,
    pair_swiss,
    round_key,
)
from match_domain.tournament.plan import KNOCKOUT, ROUND_ROBIN, SWISS, WIN
from match_domain.tournament.standings import Standings, table_points
from match_domain.tournament.state import TournamentState


def next_pairing(state: TournamentState, seed: bytes) -> RoundPaired:
    """Long work for a large Swiss round."""
    check_ready_to_pair(state)
    return _by_procedure(state, round_key(seed, len(state.rounds) + 1))


def own_pairing(
    state: TournamentState, seed: bytes, tables: Sequence[PairedTable], byes: Sequence[PairedBye]
) -> RoundPaired:
    check_ready_to_pair(state)
    number = len(state.rounds) + 1
    paired = RoundPaired(round=number, key=round_key(seed, number), tables=tables, byes=byes, by_hand=True)
    for bye in paired.byes:
        bye.outcome = bye.outcome or WIN
    paired.seeds.extend(_own_seeds(state, paired))
    return paired


def departure(state: TournamentState, paired: RoundPaired) -> str:
    """How a pairing that the tournament accepts is not the procedure's, though it does not say so. Otherwise ""."""
    if paired.by_hand:
        return "" if paired.seeds == _own_seeds(state, paired) else "Its seeds do not follow the standings and the lot."
    if any(bye.outcome != WIN for bye in paired.byes):
        return "The procedure's byes score as wins."
    opened = state.plan.opened
    if opened.format == SWISS and opened.seats == 2 and not state.stage_of(paired.round):
        tables = tuple(tuple(table.players) for table in paired.tables)
        return check_swiss(entrants(state), paired.key, Pairing(tables, tuple(bye.player for bye in paired.byes)))
    expected = _by_procedure(state, paired.key)
    if paired.seeds != expected.seeds:
        return "Its seeds do not follow the standings and the lot."
    for number, (table, due) in enumerate(zip(paired.tables, expected.tables, strict=False), 1):
        if table != due:
            names = state.roster.names
            found, wanted = (" v ".join(names[player] for player in one.players) for one in (table, due))
            return f"Table {number} is {found}, and the procedure gives {wanted}."
    return "" if paired == expected else "It has other byes, or another number of tables, than the procedure gives."


def entrants(state: TournamentState) -> list[Entrant]:
    """Those who are to be paired in the next Swiss round, with all that the procedure knows of them."""
    sitting_out = state.byes_given_in(len(state.rounds) + 1)
    given = [state.byes_given_in(paired.number) for paired in state.rounds]
    found = []
    for player in state.roster.active():
        if player in sitting_out:
            continue
        tables = [table for paired in state.rounds if (table := paired.table_of.get(player))]
        byes = [paired.byes[player] for paired in state.rounds if player in paired.byes]
        points = sum(table_points(state, table, player) for table in tables)
        points += sum(map(state.plan.points_for_bye, [*byes, *(one[player] for one in given if player in one)]))
        opponents = tuple(other for table in tables for other in table.players if other != player)
        seats = tuple(table.players.index(player) + 1 for table in tables)
        found.append(Entrant(player, points, opponents, byes.count(WIN), seats))
    return found


def _by_procedure(state: TournamentState, key: bytes) -> RoundPaired:
    plan, number = state.plan, len(state.rounds) + 1
    stage, seeds = state.stage_of(number), []
    if stage == 1:
        seeds = _seeding(state, key)[: plan.opened.cut or None]
        pairing = pair_knockout(seeds, seeds, 1, plan.sizes)
    elif stage and any(earlier.paired.by_hand for earlier in state.knockout):
        # The seeds' bracket is broken, so the order of the last round's tables takes its place.
        pairing = pair_knockout(state.still_in(), state.still_in(), 1, plan.sizes)
    elif stage:
        pairing = pair_knockout(list(state.knockout[0].paired.seeds), state.still_in(), stage, plan.sizes)
    elif plan.opened.format == ROUND_ROBIN:
        active, first_key = state.roster.active(), state.rounds[0].paired.key if state.rounds else key
        pairing = pair_round_robin(state.starters or active, active, number, first_key)
    elif plan.opened.seats > 2:
        pairing = pair_pods(entrants(state), key, plan.sizes)
    else:
        pairing = pair_swiss(entrants(state), key)
    tables = [PairedTable(players=players) for players in pairing.tables]
    byes = [PairedBye(player=player, outcome=WIN) for player in pairing.byes]
    return RoundPaired(round=number, key=key, tables=tables, byes=byes, seeds=seeds)


def _seeding(state: TournamentState, key: bytes) -> list[int]:
    """The active players, by the standings and then by lot."""
    drawn = by_lot(state.roster.active(), key)
    if state.plan.opened.format == KNOCKOUT:
        return drawn
    ranks = {line.number: line.rank for line in Standings(state).lines}
    return sorted(drawn, key=ranks.__getitem__)


def _own_seeds(state: TournamentState, paired: RoundPaired) -> list[int]:
    if state.stage_of(paired.round) != 1:
        return []
    chosen = {*(player for table in paired.tables for player in table.players), *(bye.player for bye in paired.byes)}
    return [player for player in _seeding(state, paired.key) if player in chosen]
