"""Checks a tournament's log by itself, and notes what each entry claims of a match."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from match_api.v1.tournament_log_pb2 import TournamentEntry
from match_domain.engine.errors import MatchError, Reason
from match_domain.log.chain import BrokenChainError
from match_domain.log.replay import applying
from match_domain.match.envelopes import has_unknown_fields
from match_domain.match.opening import newer
from match_domain.scenes.parts import counted
from match_domain.tournament.audit.caveats import caveats_of
from match_domain.tournament.audit.report import Fault, TournamentReport
from match_domain.tournament.chain import check_follows, check_signature, seal_of, seed_commitment
from match_domain.tournament.pairing import round_key
from match_domain.tournament.procedure import departure
from match_domain.tournament.round import GRACE
from match_domain.tournament.series import REPORTED, Game, OwedRuling
from match_domain.tournament.table import Table
from match_domain.tournament.tournament import Tournament

# The last second that a Timestamp can hold, in the year 9999.
_END_OF_TIME = 253_402_300_799


class TimeOut(NamedTuple):
    entry: TournamentEntry
    # Only in a table's first game does absence count.
    first_game: bool


@dataclass(slots=True)
class Claims:
    """What the log says of one game, beyond what the tournament still knows at its end."""

    table: Table
    game: Game
    called_for: TournamentEntry
    # Every ruling that it was ever owed.
    owed: list[OwedRuling] = field(default_factory=list)
    # Those that it was still owed when an entry gave it another result.
    owed_at: dict[int, list[OwedRuling]] = field(default_factory=dict)
    on_paper: TournamentEntry | None = None
    time_outs: list[TimeOut] = field(default_factory=list)
    # When its table's time was to run out, as that stood at its first result.
    due: int | None = None


class OwnLog:
    def __init__(self, report: TournamentReport, entries: Sequence[TournamentEntry], keys: Sequence[bytes]) -> None:
        """One of `keys`, if there are any, must have signed. Raises MatchError if the log needs a newer matchctl."""
        # By the id of each game's own match.
        self.claims: dict[str, Claims] = {}
        self._report, self._keys = report, keys
        self._opened = entries[0].event.opened
        revealed = (entry.event.closed.seed for entry in entries if entry.event.HasField("closed"))
        self._seed = next((seed for seed in revealed if seed_commitment(seed) == self._opened.seed_commitment), b"")
        for entry in entries:
            if fault := self._examine(entry):
                report.blame(fault)
                break
        self._conclude()

    def _examine(self, entry: TournamentEntry) -> Fault | None:
        state = self._report.state
        number = state.number + 1 if state else 1
        if has_unknown_fields(entry):
            raise newer(f"Entry {number} of the tournament has a field")
        try:
            self._check_chain(entry, state.last if state else TournamentEntry())
            with applying(number):
                state = state or Tournament.before(entry)
                state.check(entry)
                if entry.event.HasField("round_paired") and (fault := self._pairing_fault(state, entry)):
                    return fault
                self._apply(state, entry)
        except BrokenChainError as error:
            return Fault(number, error.check, error.problem, error.expected, error.found)
        except MatchError as error:
            if error.code == Reason.REASON_NEWER_FORMAT:
                raise
            return Fault(number, "rules", f"The server accepted what it should have refused: {error}")
        self._report.state = state
        return None

    def _check_chain(self, entry: TournamentEntry, before: TournamentEntry) -> None:
        check_follows(entry, before)
        if not (before.number or entry.event.HasField("opened")):
            raise BrokenChainError(1, "chain", "A tournament's log must begin with its opening.")
        check_signature(entry, self._opened)
        if self._keys and (key := self._opened.server_key) not in self._keys:
            problem = "The log is signed by another key than the known one."
            raise BrokenChainError(1, "signatures", problem, self._keys[0].hex(), key.hex())
        time = entry.time
        if not (entry.HasField("time") and 0 <= time.seconds <= _END_OF_TIME and 0 <= time.nanos < 10**9):
            raise BrokenChainError(entry.number, "rules", "It has no valid time.")

    def _pairing_fault(self, state: Tournament, entry: TournamentEntry) -> Fault | None:
        paired = entry.event.round_paired
        if self._seed and paired.key != (key := round_key(self._seed, paired.round)):
            problem = f"The key of round {paired.round} does not follow from the seed, so its lots were chosen."
            return Fault(entry.number, "seed", problem, key.hex(), paired.key.hex())
        if how := departure(state, paired):
            problem = f"Round {paired.round} is not paired as the procedure gives, and does not say so. {how}"
            return Fault(entry.number, "pairings", problem)
        return None

    def _apply(self, state: Tournament, entry: TournamentEntry) -> None:
        for kind in caveats_of(state, entry):
            self._report.note(kind, entry.number)
        self._note_game(state, entry)
        for table in state.apply(entry):
            for game in table.games:
                claims = self.claims.setdefault(game.match_id, Claims(table, game, entry))
                claims.owed += [one for one in game.owed if one not in claims.owed]
                if table.paper and claims.on_paper is None:
                    claims.on_paper = entry

    def _note_game(self, state: Tournament, entry: TournamentEntry) -> None:
        if entry.event.HasField("time_ran_out"):
            table = state.round(entry.event.time_ran_out.round).table(entry.event.time_ran_out.table)
            assert table.open_game is not None
            first_game = not any(game.counts for game in table.games)
            self.claims[table.open_game.match_id].time_outs.append(TimeOut(entry, first_game))
        elif entry.event.HasField("game_ended"):
            ended = entry.event.game_ended
            paired = state.pairings[ended.pairing]
            table = paired.table(ended.table)
            game, deadline = table.games[ended.game - 1], paired.deadline_of(table)
            if deadline is not None and table.out and not (game.results or table.overdue):
                self.claims[game.match_id].due = deadline + GRACE
            if game.results:
                self.claims[game.match_id].owed_at[entry.number] = list(game.owed)

    def _conclude(self) -> None:
        report, state = self._report, self._report.state
        if state is None:
            return
        report.seal = seal_of(state.last)
        outcomes = (table.outcome for paired in state.rounds for table in paired.tables)
        report.reported = sum(one is not None and one.source == REPORTED for one in outcomes)
        report.passed("chain", f"{counted(state.number, 'entry', 'entries')}, each covering the one before")
        report.passed("signatures", "every entry is signed by the key in the opening")
        report.passed("rules", "every entry was allowed when it was made, and to its author")
        by_hand = sum(paired.paired.by_hand for paired in state.pairings.values())
        told = f"{counted(len(state.pairings) - by_hand, 'pairing')} by the procedure, on the results as they stood"
        report.passed("pairings", told + f", and {by_hand} by hand" * bool(by_hand))
        report.passed("seed", "is the one committed to, and gives every round's key")
        if not state.closed:
            report.leave_open("seed", "The tournament is not closed, so its seed is secret and its lots are unproved.")
        if state.pairings:
            report.note("seed_and_roster")
