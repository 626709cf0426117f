"""One round: its tables and byes, and its clock. Times are in milliseconds."""

from match_api.v1.tournament_log_pb2 import TimeExtended, TimeLost, TournamentEntry
from match_domain.match.clocks import milliseconds
from match_domain.tournament.errors import not_found
from match_domain.tournament.plan import WIN, Plan
from match_domain.tournament.roster import Roster
from match_domain.tournament.table import Table

# From the call of time until the tables that are still out are ruled on.
GRACE = 5 * 60_000


class Round:
    def __init__(self, plan: Plan, roster: Roster, entry: TournamentEntry, stage: int) -> None:
        self.entry = entry
        self.paired = paired = entry.event.round_paired
        self.number = paired.round
        # Which round of the knockout it is, from 1. Otherwise 0.
        self.stage = stage
        self.tables: list[Table] = []
        for number, table in enumerate(paired.tables, 1):
            decks = {player: deck for player in table.players if (deck := roster[player].deck)}
            self.tables.append(Table(plan, entry, number, roster.names, decks, knockout=stage > 0))
        self.table_of = {player: table for table in self.tables for player in table.players}
        self.byes = {bye.player: bye.outcome for bye in paired.byes}
        minutes = plan.opened.round_minutes
        self.deadline = milliseconds(entry.time) + minutes * 60_000 if minutes else None
        self.time_called = False
        # Pauses are given back from the first of these, and an outage from the second, so that it is given back once.
        self.timed_since = self.running_since = milliseconds(entry.time)

    def __contains__(self, player: int) -> bool:
        return player in self.table_of or player in self.byes

    def table(self, number: int) -> Table:
        if not 1 <= number <= len(self.tables):
            raise not_found(f"Round {self.number} has no table {number}. Its tables are 1 to {len(self.tables)}.")
        return self.tables[number - 1]

    def tables_out(self) -> list[Table]:
        return [table for table in self.tables if table.out]

    def winners(self) -> list[int]:
        """Those with a bye, and then each table's."""
        at_tables = (player for table in self.tables if table.outcome for player in table.outcome.winners)
        return [*(player for player, outcome in self.byes.items() if outcome == WIN), *at_tables]

    def deadline_of(self, table: Table) -> int | None:
        return None if self.deadline is None else self.deadline + table.extra_time

    def runs_out(self, table: Table) -> int | None:
        """When the server is to end a table, if it is."""
        deadline = self.deadline_of(table)
        return deadline + GRACE if deadline is not None and self.time_called and table.on_the_clock else None

    def next_due(self) -> int | None:
        """When the server must next call time or end a table."""
        if not self.time_called:
            return self.deadline if any(table.out for table in self.tables) else None
        return min(filter(None, map(self.runs_out, self.tables)), default=None)

    def call_time(self, now: int) -> None:
        if self.deadline is None:
            self.timed_since = now
        self.running_since = now
        self.deadline = now if self.deadline is None else min(self.deadline, now)
        self.time_called = True

    def extend(self, extended: TimeExtended, now: int) -> None:
        assert self.deadline is not None
        time = extended.seconds * 1000
        if extended.table:
            table = self.table(extended.table)
            table.extra_time += time
            table.paused_time += time * (extended.lost == TimeLost.TIME_LOST_PAUSE)
        else:
            self.deadline += time
            self.time_called &= self.deadline <= now
            self.running_since = now if extended.lost else self.running_since
        if not extended.lost:
            for table in [self.table(extended.table)] if extended.table else self.tables:
                table.overdue = False
