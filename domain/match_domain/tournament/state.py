"""What a tournament knows after some number of entries. Only `Tournament` changes it."""

from collections import Counter
from collections.abc import Iterator

from match_api.v1.tournament_log_pb2 import RoundOutcome, TournamentEntry, TournamentOpened
from match_api.v1.tournament_pb2 import TournamentStatus
from match_domain.engine.errors import MatchError
from match_domain.tournament.errors import not_found
from match_domain.tournament.pairing import knockout_rounds, round_robin_rounds, usual_rounds
from match_domain.tournament.plan import KNOCKOUT, MAX_ROUNDS, ROUND_ROBIN, read_plan
from match_domain.tournament.roster import Roster
from match_domain.tournament.round import Round
from match_domain.tournament.series import Game
from match_domain.tournament.table import Table


class TournamentState:
    def __init__(self, opened: TournamentOpened) -> None:
        self.plan = read_plan(opened)
        self.id = opened.tournament_id
        self.number = 0
        self.first = self.last = TournamentEntry()
        self.roster = Roster()
        # The rounds that count. `pairings` has the unpaired ones too, by the entry that paired each.
        self.rounds: list[Round] = []
        self.pairings: dict[int, Round] = {}
        # Those who were active when round 1 was paired.
        self.starters: list[int] = []
        self.rounds_set = opened.rounds
        # By round and player.
        self.given_byes: dict[int, dict[int, RoundOutcome.ValueType]] = {}
        # Every penalty by its entry, and by that same number the entry that lifted it.
        self.penalties: dict[int, TournamentEntry] = {}
        self.lifted: dict[int, TournamentEntry] = {}
        # Game and match losses that wait for their player's next table.
        self.waiting_penalties: list[TournamentEntry] = []
        # Every call for a judge by its entry, and the entry of each player's unanswered one.
        self.calls: dict[int, TournamentEntry] = {}
        self.open_calls: dict[int, int] = {}
        # The entry that opened sign-up, while it is open.
        self.sign_up = 0
        # The entries that each player's link has made since the last pairing.
        self.own_entries: Counter[int] = Counter()
        # Revealed by the close.
        self.seed = b""

    @property
    def closed(self) -> bool:
        return bool(self.seed)

    @property
    def latest(self) -> Round | None:
        return self.rounds[-1] if self.rounds else None

    @property
    def league_rounds(self) -> int:
        """How many rounds are played for points: all but a knockout's."""
        opened, players = self.plan.opened, len(self.starters or self.roster.active())
        if opened.format == KNOCKOUT:
            return 0
        if opened.format == ROUND_ROBIN:
            return round_robin_rounds(players) if players > 1 else 0
        return self.rounds_set or min(usual_rounds(max(players, 2), opened.seats), MAX_ROUNDS)

    @property
    def knockout(self) -> list[Round]:
        return [one for one in self.rounds if one.stage]

    @property
    def rounds_left(self) -> bool:
        if self.closed:
            return False
        if self.knockout:
            return len(self.still_in()) >= min(self.plan.sizes)
        return not self.rounds or len(self.rounds) < self.league_rounds or bool(self.plan.opened.cut)

    @property
    def status(self) -> TournamentStatus.ValueType:
        if self.closed:
            return TournamentStatus.TOURNAMENT_STATUS_CLOSED
        if self.latest is None:
            return TournamentStatus.TOURNAMENT_STATUS_OPEN
        if self.rounds_left or self.latest.tables_out():
            return TournamentStatus.TOURNAMENT_STATUS_RUNNING
        return TournamentStatus.TOURNAMENT_STATUS_FINISHED

    def round(self, number: int) -> Round:
        if not 1 <= number <= len(self.rounds):
            so_far = f"The latest is round {len(self.rounds)}." if self.rounds else "Pair the first."
            raise not_found(f"Round {number or 1} has not been paired. {so_far}")
        return self.rounds[number - 1]

    def stage_of(self, round_number: int) -> int:
        opened = self.plan.opened
        return max(0, round_number - self.league_rounds) if opened.cut or opened.format == KNOCKOUT else 0

    def still_in(self) -> list[int]:
        """Those who go on from the knockout's latest round, as far as its results are in."""
        return [player for player in self.rounds[-1].winners() if self.roster[player].active]

    def planned_rounds(self) -> int:
        """How many rounds there will be, if nobody else enters or leaves."""
        if self.status == TournamentStatus.TOURNAMENT_STATUS_FINISHED or self.closed:
            return len(self.rounds)
        opened, active = self.plan.opened, len(self.roster.active())
        if self.knockout:
            latest = self.rounds[-1]
            return len(self.rounds) + self._knockout_rounds(len(latest.tables) + len(latest.byes))
        return self.league_rounds + self._knockout_rounds(
            active if opened.format == KNOCKOUT else min(active, opened.cut)
        )

    def byes_given_in(self, round_number: int) -> dict[int, RoundOutcome.ValueType]:
        """The given byes that count: a pairing by hand may seat a player who had one."""
        given = self.given_byes.get(round_number, {})
        if round_number > len(self.rounds):
            return given
        paired = self.round(round_number)
        return {player: outcome for player, outcome in given.items() if player not in paired and not paired.stage}

    def is_playing(self, table: Table) -> bool:
        return not self.closed and table.round == len(self.rounds) and not table.unpaired

    def games(self) -> Iterator[tuple[Table, Game]]:
        """Every game that the log calls for, those of unpaired rounds included."""
        for paired in self.pairings.values():
            for table in paired.tables:
                for game in table.games:
                    yield table, game

    def _knockout_rounds(self, players: int) -> int:
        try:
            return knockout_rounds(players, self.plan.sizes)
        except MatchError:
            return 0
