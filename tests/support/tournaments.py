"""A tournament and its matches in memory, run as a server would run them."""

from random import Random

from match_api.v1 import tournament_log_pb2 as log
from match_api.v1.log_pb2 import Cause, Release, Result, Rewind, Ruling
from match_api.v1.tournament_log_pb2 import TournamentEntry, TournamentEvent
from match_api.v1.tournament_pb2 import TournamentPlan
from match_domain.analysis.bots import find_bot
from match_domain.analysis.playout import play_out
from match_domain.log.signed_match import SignedMatch
from match_domain.tournament.drafts import completed
from match_domain.tournament.matches import absent_from, can_take, game_ended, opening_for
from match_domain.tournament.plan import draft_opened
from match_domain.tournament.procedure import next_pairing, own_pairing
from match_domain.tournament.signed_tournament import SignedTournament, first_entry
from match_domain.tournament.standings import Standings
from matchctl.files.text import write_text
from matchctl.files.tournament_log import tournament_log_text
from tests.support.matches import KEY, START, join_cause, plan_for

JUDGE = "Judge Ivy"
NAMES = ("Amber", "Indigo", "Olive", "Rust", "Sage", "Teal", "Umber", "Wren")


def names(count):
    return [NAMES[index] if index < len(NAMES) else f"Player {index + 1}" for index in range(count)]


class Run:
    """`logs` has each match's sealed entries by id, and `signed.entries` the tournament's."""

    def __init__(self, players=4, game="royal-four-ces", *, seed=0, match=None, **plan):
        self.rng, self.now = Random(seed), START
        self.seed = self.rng.randbytes(32)
        draft = draft_opened(TournamentPlan(name="Spring Cup", match=match or plan_for(game), **plan))
        self.signed = SignedTournament(first_entry(draft, self.rng.randbytes(8).hex(), self.seed, KEY, JUDGE, START))
        self.state = self.signed.tournament
        self.matches, self.logs = {}, {}
        if players:
            self.add(*(names(players) if isinstance(players, int) else players))

    def record(self, by=JUDGE, reason="", *, settle=True, **event):
        """One event, given as its field. `by` is an organiser's name, a player's number, or "" for the server."""
        player = by if isinstance(by, int) else 0
        event = completed(self.state, TournamentEvent(**event), player)
        draft = TournamentEntry(event=event, organiser="" if player else by, player=player, reason=reason)
        (entry,) = self.signed.sealed([draft], KEY, self.now)
        tables = self.signed.follow(entry)
        if settle:
            for table in tables:
                self.settle(table)
        return entry

    def settle(self, table):
        """Make a table's missing matches and owed rulings, and record what results they have."""
        for game in list(table.games):
            if game.match_id not in self.matches:
                opening = opening_for(self.state.plan, table, game)
                made = SignedMatch.open(opening, game.match_id, self.rng.randbytes(32), KEY, self.now)
                self.matches[game.match_id], self.logs[game.match_id] = made
            match_id = self.counting(game)
            signed_match, entries = self.matches[match_id], self.logs[match_id]
            for owed in game.owed:
                made = any(one.entry.cause.command_id == owed.command_id for one in entries)
                if not made and can_take(signed_match.match, owed):
                    entries += signed_match.record(Cause(command_id=owed.command_id, ruling=owed.ruling), self.now)
            result = signed_match.match.result
            if result is not None and (game.result is None or game.result != result):
                ended = game_ended(table, game, signed_match.match, entries[-1].entry)
                self.record("", game_ended=ended.game_ended)

    def counting(self, game):
        match_id = game.match_id
        while later := self.matches[match_id].match.era.superseded_by:
            match_id = later
        return match_id

    def add(self, *players):
        return self.record(players_added=log.PlayersAdded(players=[log.AddedPlayer(name=name) for name in players]))

    def pair(self, *tables, byes=()):
        """By the procedure, unless tables are given."""
        own = [log.PairedTable(players=table) for table in tables], [log.PairedBye(player=one) for one in byes]
        self.record(
            round_paired=own_pairing(self.state, self.seed, *own) if tables else next_pairing(self.state, self.seed)
        )
        return self.state.latest

    def table(self, number=1, round=0):
        return self.state.round(round or len(self.state.rounds)).table(number)

    def cause(self, table, cause, game=-1):
        match_id = self.counting(table.games[game])
        self.logs[match_id] += self.matches[match_id].record(cause, self.now)
        self.settle(table)

    def join(self, table, *players):
        for seat in table.games[-1].seats_of(players or table.players):
            self.cause(table, join_cause(seat))

    def rule(self, table, *winners, drawn=(), void=False, game=-1):
        """A result ruling in one of a table's matches, by the players' numbers."""
        played = table.games[game]
        result = played.voided() if void else played.ruled(winners, drawn)
        ruling = Ruling(organiser=JUDGE, reason="As seen", result=Result())
        ruling.result.MergeFrom(result)
        self.cause(table, Cause(ruling=ruling), game)

    def rewind(self, table, at=1):
        """Rewind the table's open game."""
        match_id, fork_id = self.counting(table.open_game), self.rng.randbytes(8).hex()
        ruling = Ruling(organiser=JUDGE, reason="A misread card", rewind=Rewind(at=at, fork_id=fork_id))
        signed_match, entries = self.matches[match_id], [one.entry for one in self.logs[match_id]]
        fork = signed_match.copy().rewound(entries, ruling, self.rng.randbytes(32), self.now)
        self.logs[match_id] += signed_match.record(Cause(ruling=ruling), self.now)
        self.matches[fork_id], self.logs[fork_id] = fork
        self.settle(table)

    def play(self, table):
        """Bots play the table's open game."""
        match_id = self.counting(table.open_game)
        signed_match = self.matches[match_id]
        bots = [find_bot("greedy")] * len(table.players)
        play_out(signed_match, self.logs[match_id], bots, self.rng, lambda: self.now)
        self.settle(table)

    def slip(self, table, winner=0, *score, by=JUDGE, paper=None, **more):
        paper = table.paper if paper is None else paper
        score = log.SeriesScore(**dict(zip(("won", "lost", "drawn"), score, strict=False)))
        slip = log.Slip(round=table.round, table=table.number, winner=winner, score=score, paper=paper, **more)
        return self.record(by, slip=slip)

    def penalise(self, player, kind, **more):
        penalty = log.PenaltyGiven(player=player, kind=f"PENALTY_KIND_{kind.upper()}", **more)
        return self.record(reason="Marked cards", penalty_given=penalty)

    def run_out_of_time(self, table):
        paired, game = self.state.latest, table.open_game
        if not paired.time_called:
            self.now = paired.deadline
            self.record("", time_called=log.TimeCalled())
        self.now = max(self.now, paired.runs_out(table))
        absent = absent_from(table, game, self.matches[self.counting(game)].match)
        return self.record("", time_ran_out=log.TimeRanOut(round=table.round, table=table.number, absent=absent))

    def finish_round(self, winner=min):
        """Each table that is out goes to the player whom `winner` picks."""
        for table in self.state.latest.tables:
            while table.out:
                (self.slip if table.paper else self.rule)(table, winner(table.players))

    def finish(self, winner=min):
        while self.state.rounds_left:
            self.pair()
            self.finish_round(winner)

    def close(self):
        self.record(closed=log.TournamentClosed(seed=self.seed))
        for match_id, signed_match in self.matches.items():
            if signed_match.match.era.held:
                release = Ruling(organiser=JUDGE, reason="The tournament is closed", release=Release())
                self.logs[match_id] += signed_match.record(Cause(ruling=release), self.now)
            elif not signed_match.match.released:
                self.logs[match_id] += signed_match.record(signed_match.reveal(), self.now)

    def standings(self):
        return Standings(self.state).lines

    def points(self):
        return {line.number: line.ranked.points for line in self.standings()}


def write_tournament_log(entries, path):
    write_text(path, tournament_log_text(entries))
