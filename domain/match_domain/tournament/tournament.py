"""The second aggregate root. A tournament changes only by applying an entry that it has checked."""

from collections.abc import Callable, Iterable
from typing import Any, ClassVar, Self

from match_api.v1 import tournament_log_pb2 as log
from match_api.v1.tournament_log_pb2 import PenaltyKind, TournamentEntry
from match_domain.engine.errors import bad_request
from match_domain.match.clocks import milliseconds
from match_domain.tournament.checks import check_entry
from match_domain.tournament.roster import RegisteredDeck
from match_domain.tournament.round import Round
from match_domain.tournament.state import TournamentState
from match_domain.tournament.table import Table

_DISQUALIFICATION = PenaltyKind.PENALTY_KIND_DISQUALIFICATION


class Tournament(TournamentState):
    @classmethod
    def before(cls, first: TournamentEntry) -> Self:
        """A tournament that is ready for its first entry."""
        if not first.event.HasField("opened"):
            raise bad_request("A tournament's log must begin with its opening.")
        return cls(first.event.opened)

    def check(self, entry: TournamentEntry) -> None:
        """Refuse an entry that cannot come next. The server writes by this, and an audit runs it again."""
        check_entry(self, entry)

    def apply(self, entry: TournamentEntry) -> list[Table]:
        """Take in an entry that `check` accepts. Returns the tables that may have new games or owe new rulings."""
        self.number, self.last = entry.number, entry
        if entry.player:
            self.own_entries[entry.player] += 1
        kind = entry.event.WhichOneof("kind")
        assert kind is not None
        tables = list(self._HANDLERS[kind](self, getattr(entry.event, kind)) or ())
        for table in tables:
            table.settle(entry, playing=self.is_playing(table))
        return tables

    def _open(self, _: log.TournamentOpened) -> None:
        self.first = self.last

    def _set_sign_up(self, event: log.SignUpSet) -> None:
        self.sign_up = self.number if event.open else 0

    def _add_players(self, event: log.PlayersAdded) -> None:
        for added in event.players:
            player = self.roster.add(added.name, self.number)
            if added.deck_digest:
                player.deck = RegisteredDeck(self.number, added.deck_digest)

    def _rename(self, event: log.PlayerRenamed) -> None:
        self.roster.rename(event.player, event.name)

    def _drop(self, event: log.PlayerDropped) -> None:
        self.roster[event.player].dropped = True

    def _return(self, event: log.PlayerReturned) -> None:
        self.roster[event.player].dropped = False

    def _replace_link(self, _: log.LinkReplaced) -> None:
        """Links are the server's secret, so this is only a record."""

    def _register_deck(self, event: log.DeckRegistered) -> None:
        self.roster[event.player].deck = RegisteredDeck(self.number, event.deck_digest)

    def _give_bye(self, event: log.ByeGiven) -> None:
        given = self.given_byes.setdefault(event.round, {})
        given[event.player] = event.outcome
        if not event.outcome:
            del given[event.player]

    def _set_rounds(self, event: log.RoundsSet) -> None:
        self.rounds_set = event.rounds

    def _pair(self, event: log.RoundPaired) -> list[Table]:
        self.starters = self.starters or self.roster.active()
        paired = self.pairings[self.number] = Round(self.plan, self.roster, self.last, self.stage_of(event.round))
        self.rounds.append(paired)
        self.sign_up = 0
        self.own_entries.clear()
        # A bye that was asked for scores nothing once its player has left.
        given = self.given_byes.get(event.round, {})
        self.given_byes[event.round] = {player: given[player] for player in given if self.roster[player].active}
        waiting, self.waiting_penalties = self.waiting_penalties, []
        for penalty in waiting:
            table = paired.table_of.get(penalty.event.penalty_given.player)
            (table.penalties if table else self.waiting_penalties).append(penalty)
        return paired.tables

    def _unpair(self, _: log.RoundUnpaired) -> list[Table]:
        tables = self.rounds.pop().tables
        for table in tables:
            table.unpair(self.last)
            self.waiting_penalties += [
                one for one in table.penalties if one.event.penalty_given.kind != _DISQUALIFICATION
            ]
        if self.latest is None:
            self.starters = []
            return tables
        return [*tables, *self.latest.tables]

    def _put_on_paper(self, event: log.TableOnPaper) -> list[Table]:
        table = self.round(event.round).table(event.table)
        table.put_on_paper(self.last)
        return [table]

    def _end_game(self, event: log.GameEnded) -> list[Table]:
        table = self.pairings[event.pairing].table(event.table)
        table.take_result(self.number, event)
        return [table]

    def _take_slip(self, event: log.Slip) -> list[Table]:
        table = self.round(event.round).table(event.table)
        table.take_slip(self.last)
        return [table]

    def _penalise(self, event: log.PenaltyGiven) -> list[Table]:
        self.penalties[self.number] = self.last
        if event.kind == PenaltyKind.PENALTY_KIND_WARNING:
            return []
        self.roster[event.player].disqualified |= event.kind == _DISQUALIFICATION
        paired = self.round(event.round) if event.round else self.latest
        table = paired.table_of.get(event.player) if paired else None
        if table is not None and (table.out or event.round):
            table.penalties.append(self.last)
            return [table]
        if event.kind != _DISQUALIFICATION:
            self.waiting_penalties.append(self.last)
        return []

    def _lift(self, event: log.PenaltyLifted) -> list[Table]:
        self.lifted[event.entry] = self.last
        player = self.penalties[event.entry].event.penalty_given.player
        standing = (one.event.penalty_given for number, one in self.penalties.items() if number not in self.lifted)
        self.roster[player].disqualified = any(
            (one.player, one.kind) == (player, _DISQUALIFICATION) for one in standing
        )
        self.waiting_penalties = [one for one in self.waiting_penalties if one.number != event.entry]
        tables = [table for paired in self.rounds if (table := paired.table_of.get(player))]
        for table in tables:
            table.penalties = [one for one in table.penalties if one.number != event.entry]
        return tables

    def _call_judge(self, _: log.JudgeCalled) -> None:
        self.calls[self.number] = self.last
        self.open_calls[self.last.player] = self.number

    def _answer_call(self, event: log.CallAnswered) -> None:
        del self.open_calls[self.calls[event.entry].player]

    def _call_time(self, event: log.TimeCalled) -> None:
        self.round(event.round).call_time(milliseconds(self.last.time))

    def _extend_time(self, event: log.TimeExtended) -> None:
        self.round(event.round).extend(event, milliseconds(self.last.time))

    def _run_out_of_time(self, event: log.TimeRanOut) -> list[Table]:
        table = self.round(event.round).table(event.table)
        table.run_out_of_time(self.last)
        return [table]

    def _close(self, event: log.TournamentClosed) -> None:
        self.seed, self.sign_up = event.seed, 0

    _HANDLERS: ClassVar[dict[str, Callable[[Any, Any], Iterable[Table] | None]]] = {
        "opened": _open,
        "sign_up_set": _set_sign_up,
        "players_added": _add_players,
        "player_renamed": _rename,
        "player_dropped": _drop,
        "player_returned": _return,
        "link_replaced": _replace_link,
        "deck_registered": _register_deck,
        "bye_given": _give_bye,
        "rounds_set": _set_rounds,
        "round_paired": _pair,
        "round_unpaired": _unpair,
        "table_on_paper": _put_on_paper,
        "game_ended": _end_game,
        "slip": _take_slip,
        "penalty_given": _penalise,
        "penalty_lifted": _lift,
        "judge_called": _call_judge,
        "call_answered": _answer_call,
        "time_called": _call_time,
        "time_extended": _extend_time,
        "time_ran_out": _run_out_of_time,
        "closed": _close,
    }
