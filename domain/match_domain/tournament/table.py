"""One table of a round: its games, slips and penalties, and the result that stands."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from hashlib import sha256

from match_api.v1.log_pb2 import Remove, Result, Ruling
from match_api.v1.tournament_log_pb2 import GameEnded, PenaltyKind, Slip, TournamentEntry
from match_domain.log.dice import u32
from match_domain.tournament.plan import Plan
from match_domain.tournament.roster import RegisteredDeck
from match_domain.tournament.series import (
    PENALTY,
    REPORTED,
    RULED,
    TIME,
    Game,
    OwedRuling,
    Score,
    TableOutcome,
    games_won,
    outcome_of_games,
    wins_needed,
)

# The name on a ruling that the round's clock, or a result elsewhere, led to.
BY_THE_TOURNAMENT = "the tournament"
# Voided games, and a knockout's drawn ones, are played again this many times. Then it is for a judge.
_MOST_EXTRA_GAMES = 10


def match_id_for(pairing_hash: bytes, table: int, game: int) -> str:
    return sha256(b"matchctl/1/tournament/match\0" + pairing_hash + u32(table) + u32(game)).hexdigest()[:16]


class Table:
    """Each change is followed by `settle`, which works out all that follows from it."""

    def __init__(
        self,
        plan: Plan,
        pairing: TournamentEntry,
        number: int,
        names: Mapping[int, str],
        decks: Mapping[int, RegisteredDeck],
        *,
        knockout: bool,
    ) -> None:
        self.pairing = pairing.number
        self.round = pairing.event.round_paired.round
        self.number = number
        self.players = tuple(pairing.event.round_paired.tables[number - 1].players)
        # These two are as they were at the pairing.
        self.names = names
        self.decks = decks
        self.knockout = knockout
        self.paper = plan.opened.paper
        self.unpaired = False
        self.games: list[Game] = []
        self.outcome: TableOutcome | None = None
        # The entry from which the outcome has stood, and by their entries those that it replaced.
        self.since = 0
        self.earlier: dict[int, TableOutcome] = {}
        # What each player has given, until all agree.
        self.slips: dict[int, Slip] = {}
        # The entries of the game and match losses that apply here.
        self.penalties: list[TournamentEntry] = []
        # In milliseconds: all the time that it has beyond the round's, and the part of that which is for pauses.
        self.extra_time = self.paused_time = 0
        # Time ran out with nobody ahead, and a knockout cannot be drawn.
        self.overdue = False
        self._best_of = plan.opened.best_of
        self._pairing_hash = pairing.hash
        self._slip: TableOutcome | None = None
        self._served: set[int] = set()
        # Set when time runs out: those who lose by it, whatever the score.
        self._absent: tuple[int, ...] | None = None

    @property
    def out(self) -> bool:
        return self.outcome is None and not self.unpaired

    @property
    def open_game(self) -> Game | None:
        return next((game for game in self.games if not game.results), None)

    @property
    def on_the_clock(self) -> bool:
        """Whether the server will end it when time runs out."""
        return self.out and self.open_game is not None and not (self.paper or self.overdue or self.timed_out)

    @property
    def timed_out(self) -> bool:
        return self._absent is not None

    @property
    def needs_judge(self) -> bool:
        stuck = not self.paper and all(game.result is not None for game in self.games)
        disputed = len({slip.SerializeToString() for slip in self.slips.values()}) > 1
        return self.out and (self.overdue or stuck or disputed)

    @property
    def match_losses(self) -> dict[int, TournamentEntry]:
        """The penalty of each player who loses the table by one. In a single game, a game loss is enough."""
        return {
            entry.event.penalty_given.player: entry
            for entry in self.penalties
            if self._best_of == 1 or entry.event.penalty_given.kind != PenaltyKind.PENALTY_KIND_GAME_LOSS
        }

    def games_to_lose(self, player: int) -> int:
        """The game losses that a slip's score must show. At an online table they are ruled in its matches."""
        given = (entry.event.penalty_given for entry in self.penalties if self.paper)
        return sum((one.player, one.kind) == (player, PenaltyKind.PENALTY_KIND_GAME_LOSS) for one in given)

    def possible_ids(self) -> list[str]:
        """The id of each game that it has, or may come to have."""
        games = range(1, self._best_of + _MOST_EXTRA_GAMES + 1)
        return [match_id_for(self._pairing_hash, self.number, game) for game in games]

    def put_on_paper(self, entry: TournamentEntry) -> None:
        if not self.paper:
            self.paper = True
            self._void(entry, "The table is played on paper")

    def unpair(self, entry: TournamentEntry) -> None:
        self.unpaired = True
        self._void(entry, "The round was unpaired")

    def take_slip(self, entry: TournamentEntry) -> None:
        slip = entry.event.slip
        if slip.paper:
            self.put_on_paper(entry)
        if entry.player:
            self.slips[entry.player] = slip
            if any(self.slips.get(player) != slip for player in self.players if player not in self.match_losses):
                return
        self.slips = {}
        score = Score(slip.score.won, slip.score.lost, slip.score.drawn)
        winners, source = (slip.winner,) if slip.winner else (), REPORTED if slip.paper else RULED
        self._slip = TableOutcome(source, winners, tuple(slip.drawn), score, slip.forfeit)
        if not slip.paper and self._best_of == 1 and self.games:
            game = self.games[-1]
            game.owed = [_owed(entry, "Reported by a judge", game.ruled(winners, slip.drawn), overrides=True)]

    def take_result(self, entry: int, ended: GameEnded) -> None:
        game, slip = self.games[ended.game - 1], self._slip
        if game.results and slip is not None and not self.paper:
            # A ruling in the match that is later than the judge's slip, and says otherwise, sets it aside.
            ruled = game.players_in(ended.result.winners), game.players_in(ended.result.drawn)
            self._slip = slip if ruled == (slip.winners, slip.drawn) else None
        game.record(entry, ended)

    def run_out_of_time(self, entry: TournamentEntry) -> None:
        game, absent = self.open_game, tuple(entry.event.time_ran_out.absent)
        assert game is not None
        present = [player for player in self.players if player not in absent]
        wins = games_won(self.games)
        if self.knockout and len(present) > 1 and len({wins[player] for player in present}) == 1:
            self.overdue = True
            return
        self._absent = absent
        result = game.ruled(winners=present) if len(present) == 1 else game.ruled(drawn=present)
        game.owed.append(_owed(entry, "The round's time ran out", result))

    def settle(self, entry: TournamentEntry, *, playing: bool) -> None:
        """Bring the outcome, the games and the rulings that they are owed up to date.

        A table is `playing` until a later round is paired or the tournament closes. After that it gets no new game.
        """
        if self.unpaired:
            return
        outcome = self._with_penalties(self._slip or self._by_games(playing))
        if outcome != self.outcome:
            if self.outcome is not None:
                self.earlier[self.since] = self.outcome
            self.outcome, self.since = outcome, entry.number
        if outcome is None and playing and self._needs_game():
            number = len(self.games) + 1
            players = self.players if number % 2 or len(self.players) > 2 else self.players[::-1]
            self.games.append(Game(number, match_id_for(self._pairing_hash, self.number, number), players))
        game = self.open_game
        if game is not None and not any(one.ruling.HasField("result") for one in game.owed):
            game.owed += self._stopping(game, entry, outcome) if outcome else self._penalising(game)

    def _by_games(self, playing: bool) -> TableOutcome | None:
        if self.paper:
            return None if playing else TableOutcome(REPORTED, voided=True)
        ended = self.timed_out and all(game.result is not None for game in self.games)
        outcome = outcome_of_games(self.games, self._best_of, knockout=self.knockout, cut_short=ended or not playing)
        if outcome is None or not ended or outcome.source != RULED or len(self.games[-1].results) > 1:
            return outcome
        if self._absent and len(self._absent) >= len(self.players) - 1:
            return replace(outcome, source=TIME, score=self._walkover(outcome.winners), forfeit=True)
        return replace(outcome, source=TIME)

    def _with_penalties(self, outcome: TableOutcome | None) -> TableOutcome | None:
        losers = self.match_losses
        rest = tuple(player for player in self.players if player not in losers)
        if len(rest) < 2:
            return TableOutcome(PENALTY, rest, score=self._walkover(rest))
        if outcome is None or not losers.keys() & {*outcome.winners, *outcome.drawn}:
            return outcome
        winners, drawn = (tuple(one for one in some if one in rest) for some in (outcome.winners, outcome.drawn))
        return TableOutcome(PENALTY, winners, drawn)

    def _walkover(self, winners: Sequence[int]) -> Score:
        return Score(wins_needed(self._best_of)) if winners and len(self.players) == 2 else Score()

    def _needs_game(self) -> bool:
        if self.paper or any(game.result is None for game in self.games):
            return False
        drawn_pod = len(self.players) > 2 and any(game.counts for game in self.games)
        return not drawn_pod and len(self.games) < self._best_of + _MOST_EXTRA_GAMES

    def _stopping(self, game: Game, entry: TournamentEntry, outcome: TableOutcome) -> list[OwedRuling]:
        """What ends a game whose table already has its result."""
        if outcome.source == PENALTY:
            entry = max(self.match_losses.values(), key=lambda penalty: penalty.number)
            return [_owed(entry, "A penalty", game.ruled(outcome.winners, outcome.drawn))]
        if self._slip is not None:
            return [_owed(entry, "Reported by a judge", game.ruled(outcome.winners, outcome.drawn))]
        return [_owed(entry, "The series was decided without this game", game.voided())]

    def _penalising(self, game: Game) -> list[OwedRuling]:
        """A pod's removals, or a series' next game loss. Each is owed once."""
        waiting = [entry for entry in self.penalties if entry.number not in self._served]
        due = waiting if len(self.players) > 2 else waiting[:1]
        self._served |= {entry.number for entry in due}
        owed = []
        for entry in due:
            player = entry.event.penalty_given.player
            if len(self.players) > 2:
                owed.append(_owed(entry, "A penalty", Remove(seat=game.seats_of([player])[0])))
            else:
                result = game.ruled(winners=set(self.players) - {player})
                owed.append(_owed(entry, "A game loss", result, overrides=True))
        return owed

    def _void(self, entry: TournamentEntry, why: str) -> None:
        for game in self.games:
            if game.counts or game.result is None:
                game.owed = [_owed(entry, why, game.voided(), overrides=True)]


def _owed(entry: TournamentEntry, why: str, kind: Result | Remove, *, overrides: bool = False) -> OwedRuling:
    reason = f"{why} (tournament entry {entry.number})" + f": {entry.reason}" * bool(entry.reason)
    ruling = Ruling(organiser=entry.organiser or BY_THE_TOURNAMENT, reason=reason)
    if isinstance(kind, Remove):
        ruling.remove.CopyFrom(kind)
    else:
        # A result in which all lose has no field set.
        ruling.result.SetInParent()
        ruling.result.CopyFrom(kind)
    return OwedRuling(entry.number, ruling, overrides)
