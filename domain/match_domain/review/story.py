"""A match in sentences, from one viewer's sights."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from google.protobuf.message import Message

from match_api.v1.games_pb2 import MatchEnded, PlayBegan, SeatLeft
from match_api.v1.log_pb2 import Cause, Sight
from match_domain.games import scene_class
from match_domain.log.replay import applying
from match_domain.match.match import Match
from match_domain.review.outcomes import tell_intervention, tell_result
from match_domain.scenes.parts import Line, Roll, Weight, listed


@dataclass(frozen=True)
class Told:
    """One entry in words."""

    sight: Sight
    lines: list[Line]
    rolls: list[Roll]


@dataclass(frozen=True)
class Passage:
    """A line of the short story, with the entries that it covers."""

    first: int
    last: int
    line: Line


class Narrator:
    """Folds sights one by one. `match` and `scene` always stand after the last one told."""

    def __init__(self, first: Sight) -> None:
        self.match = Match(first.cause.opening)
        self._scene_class = scene_class(self.match.spec.id)
        self.scene = self._scene_class(self.match.game.state, first.cause.opening.players)

    def tell(self, sight: Sight) -> Told:
        lines: list[Line] = []
        rolls: list[Roll] = []

        def note(event: Message) -> None:
            lines.append(self._tell_event(event))
            rolls.extend(self.scene.rolls(event))

        if sight.cause.HasField("opening"):
            # A fork may seat other players.
            self.scene = self._scene_class(self.match.game.state, sight.cause.opening.players)
        with applying(sight.number):
            self.match.apply(sight, note)
            return Told(sight, [*self._tell_cause(sight.cause), *lines], rolls)

    def _tell_cause(self, cause: Cause) -> Iterator[Line]:
        match, parent = self.match, cause.opening.parent
        who = self.scene.name(cause.seat) if cause.seat else ""
        match cause.WhichOneof("kind"):
            case "opening" if parent.rewind_of:
                yield Line(f"Match {parent.rewind_of} is rewound to here, and goes on as {match.id}.", Weight.KEY)
            case "opening" if parent.match_id:
                dice = "the same dice" if parent.same_dice else "new dice"
                yield Line(f"Fork {match.id} leaves {parent.match_id} here, with {dice}.", Weight.KEY)
            case "opening":
                yield Line(f"The match opens for {listed(match.players)}. The server commits to its seed.")
            case "join" if cause.seat in match.removed:
                yield Line(f"The server takes over {who}'s seat.", Weight.STEP)
            case "join":
                yield Line(f"{who} joins.")
            case "resignation" if cause.seat in match.removed:
                yield Line(f"{who} leaves by that ruling.")
            case "resignation":
                yield Line(f"{who} resigns.", Weight.KEY)
            case "timeout" if cause.seat in match.resigned:
                yield Line(f"{who} runs out of time for the third time in a row, and forfeits.", Weight.KEY)
            case "timeout":
                yield Line(f"{who} runs out of time, and the default is played.", Weight.KEY)
            case "reveal":
                yield Line("The server reveals its seed, and the whole log is open.")
            case "look" | "outage" | "ruling":
                yield Line(tell_intervention(match.players, cause), Weight.KEY)

    def _tell_event(self, event: Message) -> Line:
        match event:
            case PlayBegan():
                return Line("Setup", Weight.HEADING)
            case SeatLeft():
                return Line(f"{self.scene.name(event.seat)} is out, and the others play on.")
            case MatchEnded():
                return Line(tell_result(self.match.spec.id, self.match.players, event), Weight.KEY)
        return self.scene.tell(event)


def without_reasons(told: Told) -> Told:
    return replace(told, lines=[replace(line, reason="") for line in told.lines])


class ShortStory:
    """Small steps left out, and each thread in one sentence. Any line outside a thread ends them all."""

    def __init__(self) -> None:
        self.passages: list[Passage] = []
        self._threads: dict[str, int] = {}

    def add(self, told: Told) -> set[int]:
        """Take in one more entry. Returns the places of the passages that it wrote or lengthened."""
        return {self._add_line(told.sight.number, line) for line in told.lines if line.weight is not Weight.STEP}

    def _add_line(self, number: int, line: Line) -> int:
        place = self._threads.get(line.thread)
        if place is not None:
            begun = self.passages[place]
            text = f"{begun.line.text.removesuffix('.')}{line.more}."
            reason = begun.line.reason
            if line.reason not in reason:
                reason = f"{reason} {line.reason}".lstrip()
            self.passages[place] = Passage(begun.first, number, replace(begun.line, text=text, reason=reason))
            return place
        if line.thread:
            self._threads[line.thread] = len(self.passages)
        else:
            self._threads.clear()
        self.passages.append(Passage(number, number, line))
        return len(self.passages) - 1


def short_story(story: Iterable[Told]) -> list[Passage]:
    short = ShortStory()
    for told in story:
        short.add(told)
    return short.passages
