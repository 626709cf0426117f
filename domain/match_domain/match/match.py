"""The aggregate root. A match changes in two ways only: it handles a cause, or applies what was logged."""

from collections.abc import Callable, Container, Iterable
from operator import attrgetter
from typing import Any

from google.protobuf.message import Message
from google.protobuf.timestamp_pb2 import Timestamp

from match_api.v1.games_pb2 import Ending, Fact, PlayBegan
from match_api.v1.log_pb2 import Cause, Entry, Event, Join, Opening, Ruling, Sight
from match_domain.engine.chance import Chance
from match_domain.engine.copying import quickly
from match_domain.engine.events import Emitted
from match_domain.match.checks import check_action, check_cause
from match_domain.match.clocks import TIMEOUTS_TO_FORFEIT, Clocks, milliseconds
from match_domain.match.envelopes import event_in, own_envelope
from match_domain.match.removal import removed_by
from match_domain.match.rulings import ruled_result
from match_domain.match.state import Era, MatchState, OpenDecision
from match_domain.match.steps import steps_of

_FULL = attrgetter("full")
_ON_TIME = ("time", Ending.ENDING_TIME)
_BY_RESIGNATION = ("resignation", Ending.ENDING_RESIGNATION)


class Match(MatchState):
    """One match. It is the full state if it is given entries, and one viewer's if it is given that viewer's sights."""

    def handle(
        self, cause: Cause, time: Timestamp, chance: Chance, legal: Container[Message] | None = None
    ) -> list[Emitted]:
        """Decide what follows from a cause, and return those events. A refusal leaves the match as it was.

        The server plays by this, with the `legal` actions that it listed from the seat's own state. An audit runs it
        again without them, so it checks each action against the full state.
        """
        kind, seat, game = cause.WhichOneof("kind"), cause.seat, self.game
        action = check_action(self, seat, cause, time, legal) if kind == "action" else check_cause(self, cause, time)
        game.chance, game.emitted = chance, []
        self._begin(kind, seat, cause, time)
        if action is not None:
            game.play(seat, action, cause.action.text if isinstance(action, game.actions_with_text) else "")
        elif kind == "timeout" and seat not in self.resigned:
            game.play(seat, game.default_action(seat))
        elif seat:
            self._settle_seats(on_time=kind == "timeout")
        elif cause.ruling.HasField("result"):
            game.emit(ruled_result(cause.ruling.result))
        self._end(kind, seat, len(chance.draws))
        return game.emitted

    def apply(self, logged: Entry | Sight, before_event: Callable[[Message], None] | None = None) -> None:
        """Take in what was decided before. No rule is run. `before_event` sees each event with the state it meets."""
        cause, game = logged.cause, self.game
        kind, seat = cause.WhichOneof("kind"), cause.seat
        self._begin(kind, seat, cause, logged.time)
        events: list[Any] = logged.events[:]
        form, draws = (Event, len(logged.draws)) if isinstance(logged, Entry) else (Fact, 0)
        if game.events_recur and before_event is None:
            game.apply_steps(steps_of(type(game), self.spec.view, form).of(events))
        else:
            self._apply_facts(map(_FULL, events) if form is Event else events, before_event)
        self._end(kind, seat, draws)

    def _apply_facts(self, facts: Iterable[Fact], before_event: Callable[[Message], None] | None) -> None:
        game, envelope_in = self.game, own_envelope(self.spec.view)
        for fact in facts:
            # Nearly every event is the game's own, which is quicker to take than to look for.
            envelope = envelope_in(fact)
            name = envelope.WhichOneof("kind")
            event = getattr(envelope, name) if name else event_in(fact)
            if before_event is not None:
                before_event(event)
            game.apply(event)

    def _begin(self, kind: str | None, seat: int, cause: Cause, time: Timestamp) -> None:
        """Take note of an entry's cause. Its events are applied next, and then `_end` is called."""
        self.number += 1
        self.time = time
        self._legal = {}
        match kind:
            case "action":
                self.era.clocks.timeouts_in_a_row.pop(seat, None)
                return
            case "opening":
                self._open(cause.opening)
            case "join":
                self._join(seat, cause.join)
            case "resignation":
                self._give_up(seat)
            case "timeout":
                self.clocks.timeouts_in_a_row[seat] += 1
                if self.clocks.timeouts_in_a_row[seat] == TIMEOUTS_TO_FORFEIT:
                    self._give_up(seat)
            case "outage":
                self.clocks.refund_outage(milliseconds(cause.outage.since), milliseconds(time))
            case "ruling":
                self._rule(cause.ruling)
            case "reveal":
                self.era.revealed = True
        self.era.seated = all(one in self.era.entropy or one in self.resigned for one in self.game.seats)

    def _end(self, kind: str | None, actor: int, draws: int) -> None:
        """Open a new decision for each seat that has a new question, or has just answered its last."""
        self.draws += draws
        era, before, self.decisions = self.era, self.decisions, {}
        if era.seated and self.game.result is None and not era.superseded_by:
            for seat, (question, _) in self.game.open_questions().items():
                decision = before.get(seat)
                if decision is None or (seat == actor and kind != "join") or decision.question != question.word:
                    decision = quickly(OpenDecision, (self.number, question.word))
                    self.last_asked[seat] = self.number
                    if era.clocks.limit:
                        era.clocks.start(seat, milliseconds(self.time))
                self.decisions[seat] = decision
        if era.clocks.limit:
            for seat in era.clocks.deadlines.keys() - self.decisions:
                era.clocks.stop(seat)

    def _open(self, opening: Opening) -> None:
        dice_era = self.era.dice_era if opening.parent.same_dice else len(self.eras)
        clocks = Clocks(opening.clock_seconds * 1000)
        self.era = Era(opening, self.number, self.time, dice_era, clocks, opening.hold)
        self.eras.append(self.era)
        # A fork may cut a removal short.
        self.removed &= self.resigned
        self.decisions = {}

    def _join(self, seat: int, join: Join) -> None:
        """Take a seat's key, entropy and deck.

        A join after a reseat brings a new key only: dice and deck stay as they were.
        """
        era = self.era
        era.keys[seat] = join.public_key
        era.entropy.setdefault(seat, join.entropy)
        if join.HasField("deck"):
            era.decks[seat] = join.deck

    def _give_up(self, seat: int) -> None:
        self.resigned.add(seat)
        # The others' questions may mean something else now.
        self.decisions = {}

    def _rule(self, ruling: Ruling) -> None:
        era, now = self.era, milliseconds(self.time)
        match ruling.WhichOneof("kind"):
            case "pause":
                era.clocks.paused_at = now
            case "resume":
                era.clocks.resume(now)
            case "add_time":
                for seat in [ruling.add_time.seat] if ruling.add_time.seat else self.game.seats:
                    era.clocks.add(seat, ruling.add_time.seconds * 1000)
            case "result" if self.result is not None and self.result.ending != Ending.ENDING_RULING:
                self.overruled_result = self.result
            case "rewind":
                # A hold passes to the fork, whose release will open this log too.
                era.superseded_by, era.held = ruling.rewind.fork_id, False
            case "reseat":
                era.keys.pop(ruling.reseat.seat, None)
                if removed := removed_by(ruling):
                    self.removed.add(removed)
            case "release":
                era.held = False

    def _settle_seats(self, *, on_time: bool) -> None:
        """After a seat has come or gone: end the match, begin play, or take out those who gave up."""
        game = self.game
        if self.era.seated and not game.began and len(set(game.seats) - self.resigned) > 1:
            game.emit(PlayBegan())
            game.start(self.era.decks)
            game.play_on()
        for seat in sorted(self.resigned - game.left):
            if game.result is not None:
                return
            remaining = game.contenders() - self.resigned
            if len(remaining) == 1:
                game.finish(remaining, *(_ON_TIME if on_time else _BY_RESIGNATION))
            elif self.era.seated:
                game.withdraw(seat)
                game.play_on()
