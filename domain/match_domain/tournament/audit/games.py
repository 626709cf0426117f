"""Holds what a tournament's log says of one game against the logs of its match and that match's rewinds."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from match_api.v1.audit_pb2 import AuditReport, Verdict
from match_api.v1.games_pb2 import Ending
from match_api.v1.tournament_log_pb2 import GameEnded, TournamentEntry
from match_domain.log.history import History
from match_domain.log.outline import Outline, terms_of
from match_domain.log.quoting import quote
from match_domain.match.clocks import milliseconds
from match_domain.match.removal import as_made
from match_domain.scenes.parts import listed
from match_domain.tournament.audit.own_log import Claims, TimeOut
from match_domain.tournament.audit.report import Fault, TournamentReport
from match_domain.tournament.chain import deck_digest
from match_domain.tournament.matches import opening_for
from match_domain.tournament.tournament import Tournament

# In milliseconds. A match and its tournament are written one after the other, and perhaps by two replicas.
LEEWAY = 60_000
_KEPT_BY_A_REWIND = ("key", "players", "labels", "clock", "audience")


class Log(NamedTuple):
    """A match's log that has no fault of its own."""

    report: AuditReport
    history: History
    outline: Outline

    @property
    def id(self) -> str:
        return self.report.match_id


class GameCheck:
    def __init__(self, report: TournamentReport, state: Tournament, claims: Claims) -> None:
        self._report, self._state, self._claims = report, state, claims
        self._table, self._game = claims.table, claims.game
        self._place = f"round {claims.table.round}, table {claims.table.number}, game {claims.game.number}"

    def run(self, find: Callable[[str], Log | None], closed_at: int | None) -> set[str]:
        """Returns the ids of the game's matches, as far as they are known. `find` has no log that is faulty."""
        line, next_id = self._line(find)
        latest = self._game.latest
        ids = {next_id, *(log.id for log in line), latest.match_id if latest else ""} - {""}
        if any(log.id == next_id for log in line):
            problem = f"Match {next_id}, for {self._place}, is rewound into itself."
            self._report.blame(Fault(self._claims.called_for.number, "matches", problem, match_id=next_id))
        elif next_id:
            what = f"match {next_id}, for {self._place} (entry {self._claims.called_for.number})"
            self._report.leave_open("matches", f"There is no log of {what}.")
        elif self._stops_short(line[-1], find):
            next_id = line[-1].id
            self._report.leave_open("results", f"The log of match {next_id} stops before the result that is recorded.")
        if fault := next(self._faults(line, whole=not next_id), None):
            self._report.blame(fault)
            return ids
        for log in line:
            self._note_acts(log, closed_at)
        if not next_id:
            self._note_end(line[-1])
        return ids

    def _line(self, find: Callable[[str], Log | None]) -> tuple[list[Log], str]:
        """The game's own match and each rewind since, and the id at which the logs break off, if they do."""
        line: dict[str, Log] = {}
        next_id = self._game.match_id
        while next_id and next_id not in line and (log := find(next_id)):
            line[next_id], next_id = log, log.history.superseded_by
        return list(line.values()), next_id

    def _stops_short(self, log: Log, find: Callable[[str], Log | None]) -> bool:
        """Whether the log may be an early copy, or one that was cut by accident, and so proves nothing."""
        latest = self._game.latest
        if latest is None or log.report.verdict == Verdict.VERDICT_CLEAN:
            return False
        if latest.match_id == log.id:
            return latest.seal.entry > log.report.entries
        other = find(latest.match_id)
        return not log.outline.results and (other is None or log.id in other.history.replaces)

    def _faults(self, line: Sequence[Log], *, whole: bool) -> Iterator[Fault]:
        for place, log in enumerate(line):
            yield from self._opening_faults(log, line[place - 1].id if place else "")
            yield from self._deck_faults(log)
        if not whole:
            return
        if self._claims.on_paper is not None:
            yield from self._paper_faults(line[-1], self._claims.on_paper)
        for time_out in self._claims.time_outs:
            yield from self._absence_faults(line, time_out)
        before = 0
        for entry, ended in self._game.results.items():
            yield from self._result_faults(line[-1], entry, ended, before)
            before = ended.seal.entry

    def _opening_faults(self, log: Log, replaces: str) -> Iterator[Fault]:
        called_for, opening = self._claims.called_for, opening_for(self._state.plan, self._table, self._game)
        opening.match_id, opening.server_key = self._game.match_id, self._state.plan.opened.server_key
        due, what = terms_of(opening), f"Match {log.id}, for {self._place},"

        def fault(problem: str, entry: int, expected: str = "", found: str = "") -> Fault:
            return Fault(called_for.number, "matches", f"{what} {problem}", expected, found, log.id, entry)

        for part, terms in zip(log.history.parts, log.outline.terms, strict=True):
            for name in due if part.first == 1 else _KEPT_BY_A_REWIND:
                if terms[name] != due[name]:
                    yield fault(
                        f"differs from the tournament's plan in its {name}.", part.first, due[name], terms[name]
                    )
        if log.history.what_if or log.history.replaces[-1:] != [replaces] * bool(replaces):
            yield fault("is a fork that no ruling put in that game's place.", log.history.own.first)
        if log.outline.opened < milliseconds(called_for.time) - LEEWAY:
            yield fault("is dated before the entry that calls for it.", 1)

    def _deck_faults(self, log: Log) -> Iterator[Fault]:
        for seat, deck in log.outline.decks.items() if self._state.closed else ():
            player = self._game.players[seat - 1]
            if (registered := self._table.decks.get(player)) is None:
                continue
            digest = b"" if deck is None else deck_digest(self._state.seed, registered.entry, player, deck)
            if digest != registered.digest:
                problem = (
                    f"In match {log.id}, for {self._place}, {self._table.names[player]} plays another deck than the"
                    f" one that entry {registered.entry} registers."
                )
                expected, found = f"digest {registered.digest.hex()}", digest.hex() and f"digest {digest.hex()}"
                yield Fault(self._claims.called_for.number, "decks", problem, expected, found or "a ready deck", log.id)

    def _paper_faults(self, log: Log, entry: TournamentEntry) -> Iterator[Fault]:
        if early := [seat for seat, time in log.outline.joined.items() if time < milliseconds(entry.time) - LEEWAY]:
            problem = f"It puts a table on paper, though {self._seated(early)} had joined match {log.id}."
            yield Fault(entry.number, "results", problem, match_id=log.id)
        elif log.outline.joined:
            self._report.note("late_join", entry.number)

    def _absence_faults(self, line: Sequence[Log], time_out: TimeOut) -> Iterator[Fault]:
        entry = time_out.entry
        time, absent = milliseconds(entry.time), self._game.seats_of(entry.event.time_ran_out.absent)

        def misjudged(outline: Outline) -> list[int]:
            wrong = []
            for seat in range(1, len(self._game.players) + 1):
                joined, left = (times.get(seat, float("inf")) for times in (outline.joined, outline.left))
                surely_playing = joined < time - LEEWAY and left > time + LEEWAY
                surely_not = joined > time + LEEWAY or left < time - LEEWAY
                wrong += [seat] * (surely_playing if seat in absent else surely_not)
            return wrong

        # Any of a game's matches may have been the one that counted then.
        if time_out.first_game and all(misjudged(log.outline) for log in line):
            who = self._seated(misjudged(line[-1].outline))
            problem = (
                f"It is wrong on whether {who} had joined match {line[-1].id}, and not resigned, when time ran out."
            )
            yield Fault(entry.number, "results", problem, match_id=line[-1].id)

    def _result_faults(self, log: Log, entry: int, ended: GameEnded, before: int) -> Iterator[Fault]:
        """`before` is the entry of the match that the game's last result sealed."""

        def fault(problem: str, expected: str = "", found: str = "") -> Fault:
            return Fault(entry, "results", problem, expected, found, log.id)

        sealed, stand = ended.seal.entry, log.outline.stands.get(ended.seal.entry)
        if ended.match_id != log.id:
            yield fault(f"It takes the result of {self._place} from another match.", log.id, ended.match_id)
        elif sealed > log.report.entries:
            yield fault(f"It seals entry {sealed} of match {log.id}, whose log ends at entry {log.report.entries}.")
        elif stand is None:
            yield fault(f"Match {log.id} has no result at its entry {sealed}.", "no result", quote(ended.result))
        elif stand.seal != ended.seal:
            problem = f"It seals another entry {sealed} than the log of match {log.id} has, so one was replaced."
            yield fault(problem, f"hash {stand.seal.hash.hex()}", f"hash {ended.seal.hash[:64].hex()}")
        elif stand.result != ended.result:
            problem = f"It records another result than match {log.id} gives, for {self._place}."
            yield fault(problem, quote(stand.result), quote(ended.result))
        elif before and not self._may_repeat(log, entry, before, sealed):
            yield fault(f"It corrects the result of match {log.id}, which no ruling has changed.")

    def _may_repeat(self, log: Log, entry: int, before: int, sealed: int) -> bool:
        """A second result sets aside a game loss or a judge's slip, so it must come from a ruling."""
        if any(before < number <= sealed for number in log.outline.results):
            return True
        # Or a judge overruled an owed ruling before the first result was recorded.
        made = {sight.cause.command_id for sight in log.report.interventions if sight.number <= sealed}
        owed = self._claims.owed_at.get(entry, [])
        return bool(owed) and all(one.command_id in made for one in owed)

    def _note_acts(self, log: Log, closed_at: int | None) -> None:
        owed = [one.ruling for one in self._claims.owed]
        for sight in log.report.interventions:
            ruling, kind = sight.cause.ruling, sight.cause.ruling.WhichOneof("kind")
            at_the_close = closed_at is not None and milliseconds(sight.time) >= closed_at - LEEWAY
            if sight.number < log.history.own.first or kind == "note" or (kind == "release" and at_the_close):
                continue
            if sight.cause.HasField("look"):
                self._report.note("look", match=(log.id, sight.number))
            elif kind and as_made(ruling) not in owed:
                self._report.note("rewind" if kind == "rewind" else "ruling", match=(log.id, sight.number))

    def _note_end(self, log: Log) -> None:
        latest, outline, due = self._game.latest, log.outline, self._claims.due
        if not outline.results:
            return
        first, last = min(outline.results), max(outline.results)
        if latest is None or latest.result != outline.stands[last].result:
            # It is no fault: a result reaches the tournament after the match has it, and may be on its way.
            what = f"entry {last} of match {log.id}, for {self._place}"
            self._report.leave_open("results", f"The tournament lacks the result in {what}.")
        elif self._game.result is None:
            self._report.leave_open("results", f"Match {log.id} lacks a ruling that the tournament calls for.")
        played = outline.stands[first].result.ending != Ending.ENDING_RULING
        if played and due is not None and outline.results[first] > due + LEEWAY:
            self._report.note("overtime", match=(log.id, first))

    def _seated(self, seats: Sequence[int]) -> str:
        return listed([self._table.names[player] for player in self._game.players_in(seats)])
