"""The checks on opening, pairing and closing. Whether a pairing is the procedure's is for procedure.py."""

from collections import Counter
from collections.abc import Sequence

from match_api.v1 import tournament_log_pb2 as log
from match_api.v1.tournament_log_pb2 import TournamentEntry
from match_domain.engine.errors import bad_request
from match_domain.engine.text import either
from match_domain.log.dice import SEED_BYTES
from match_domain.scenes.parts import counted
from match_domain.tournament.chain import seed_commitment
from match_domain.tournament.errors import not_now
from match_domain.tournament.plan import DRAW, LOSS, SWISS, WIN, check_round_count
from match_domain.tournament.state import TournamentState

_KEY_BYTES = 32
_MOST_NAMED = 20


def check_opened(state: TournamentState, entry: TournamentEntry, event: log.TournamentOpened) -> None:
    if state.number:
        raise bad_request("A tournament is opened once.")


def check_rounds_set(state: TournamentState, entry: TournamentEntry, event: log.RoundsSet) -> None:
    if state.plan.opened.format != SWISS:
        raise not_now("Only a Swiss tournament takes a number of rounds. The others follow the roster.")
    if state.knockout:
        raise not_now("The cut has been made. Unpair it first.")
    check_round_count(event.rounds)
    if event.rounds < len(state.rounds):
        raise not_now(f"Round {len(state.rounds)} is paired already, so there cannot be only {event.rounds}.")


def check_ready_to_pair(state: TournamentState) -> None:
    if state.closed:
        raise not_now("The tournament is closed.")
    _check_no_table_out(state, "the next round can be paired")
    if not state.rounds_left:
        more = ", or set a higher number of rounds" * (state.plan.opened.format == SWISS and not state.knockout)
        raise not_now(f"Round {len(state.rounds)} was the last. Close the tournament{more}.")


def check_paired(state: TournamentState, entry: TournamentEntry, event: log.RoundPaired) -> None:
    check_ready_to_pair(state)
    if event.round != len(state.rounds) + 1 or len(event.key) != _KEY_BYTES:
        raise bad_request(f"The next pairing is that of round {len(state.rounds) + 1}, and needs a key.")
    # A round robin keeps its schedule, even if drops leave a round with only byes.
    if not event.tables and (event.by_hand or not event.byes):
        raise bad_request("A round needs at least one table.")
    for number, table in enumerate(event.tables, 1):
        if len(table.players) not in state.plan.sizes:
            seats = either(sorted(state.plan.sizes))
            raise bad_request(f"Table {number} has {counted(len(table.players), 'player')}, and must have {seats}.")
    stage = state.stage_of(event.round)
    if any(bye.outcome not in ((WIN,) if stage else (WIN, DRAW, LOSS)) for bye in event.byes):
        raise bad_request("A bye scores as a win, a draw or a loss, and in a knockout as a win.")
    players = [*(player for table in event.tables for player in table.players), *(bye.player for bye in event.byes)]
    _check_players(state, players)
    if sorted(event.seeds) != (sorted(players) if stage == 1 else []):
        raise bad_request("A knockout's first round, and no other, seeds all who are in it.")
    if stage > 1 and (outsiders := set(players).difference(state.knockout[0].paired.seeds)):
        raise bad_request(f"{state.roster.names[min(outsiders)]} is not in the knockout.")
    if stage > 1:
        before = state.rounds[-1]
        # Drops can leave a round of the bracket with only byes, which puts nobody out.
        if len(players) > len(before.table_of) + len(before.byes) - bool(before.tables):
            raise bad_request("Each round of a knockout must have fewer players than the one before.")


def check_unpaired(state: TournamentState, entry: TournamentEntry, event: log.RoundUnpaired) -> None:
    if state.round(event.round) is not state.latest:
        raise not_now(f"Only the latest round can be unpaired, which is round {len(state.rounds)}.")


def check_closed(state: TournamentState, entry: TournamentEntry, event: log.TournamentClosed) -> None:
    _check_no_table_out(state, "the tournament can close")
    if unsettled := next((game for _, game in state.games() if game.result is None), None):
        raise not_now(f"Match {unsettled.match_id} is yet to be ruled on. Try again in a moment.")
    if len(event.seed) != SEED_BYTES or seed_commitment(event.seed) != state.plan.opened.seed_commitment:
        raise bad_request("The seed is not the one that the opening committed to.")


def _check_no_table_out(state: TournamentState, before: str) -> None:
    if state.latest is None or not (out := state.latest.tables_out()):
        return
    names = state.roster.names
    lines = [f"table {one.number}: {' v '.join(names[player] for player in one.players)}" for one in out[:_MOST_NAMED]]
    if len(out) > _MOST_NAMED:
        lines.append(f"and {len(out) - _MOST_NAMED:,} more")
    need = "needs" if len(out) == 1 else "need"
    told = (
        f"Round {len(state.rounds)} has {counted(len(out), 'table')} still out, which {need} a result before {before}:"
    )
    raise not_now("\n".join([told, *lines]))


def _check_players(state: TournamentState, players: Sequence[int]) -> None:
    for number, times in Counter(players).items():
        if not state.roster[number].active:
            raise bad_request(f"{state.roster.names[number]} has left the tournament, and cannot be paired.")
        if times > 1:
            raise bad_request(f"{state.roster.names[number]} is paired {times} times in this round.")
