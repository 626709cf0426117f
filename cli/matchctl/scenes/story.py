"""A match in sentences, from one viewer's sights."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from google.protobuf.message import Message

from match_api.v1.games_pb2 import Ending, MatchEnded, PlayBegan, SeatLeft
from match_api.v1.log_pb2 import Cause, Sight
from match_domain.log.replay import applying
from match_domain.match.match import Match, event_in
from matchctl.scenes.parts import Line, Roll, Weight, listed
from matchctl.scenes.scene import scene_class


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
        self.scene = scene_class(self.match.spec.id)(self.match)

    def tell(self, sight: Sight) -> Told:
        match = self.match
        rolls: list[Roll] = []
        with applying(sight.number):
            match.begin(sight.cause, sight.time)
            lines = list(self._tell_cause(sight.cause))
            for event in map(event_in, sight.events):
                lines.append(self._tell_event(event))
                rolls += self.scene.rolls(event)
                match.game.apply(event)
            match.end(sight.cause)
        return Told(sight, lines, rolls)

    def _tell_cause(self, cause: Cause) -> Iterator[Line]:
        match cause.WhichOneof("kind"):
            case "opening" if cause.opening.HasField("parent"):
                dice = "the same dice" if cause.opening.parent.same_dice else "new dice"
                parent = cause.opening.parent.match_id
                yield Line(f"Fork {self.match.id} leaves {parent} here, with {dice}.", Weight.KEY)
            case "opening":
                yield Line(f"The match opens for {listed(self.match.players)}. The server commits to its seed.")
            case "join":
                yield Line(f"{self.scene.name(cause.seat)} joins and adds to the dice.")
            case "resignation":
                yield Line(f"{self.scene.name(cause.seat)} resigns.", Weight.KEY)
            case "look":
                yield Line(f"An organiser ({cause.look.organiser}) looks at the whole log.", Weight.KEY)
            case "reveal":
                yield Line("The server reveals its seed, and the whole log is open.")

    def _tell_event(self, event: Message) -> Line:
        match event:
            case PlayBegan():
                return Line("Setup", Weight.HEADING)
            case SeatLeft():
                return Line(f"{self.scene.name(event.seat)} is out, and the others play on.")
            case MatchEnded():
                return Line(tell_result(self.match.spec.id, self.match.players, event), Weight.KEY)
        return self.scene.tell(event)


def tell_result(game: str, players: Sequence[str], result: MatchEnded) -> str:
    if result.ending == Ending.ENDING_RESIGNATION:
        how = "by resignation"
    else:
        how = scene_class(game).conditions.get(result.condition, f"({result.condition})")
    if result.winners:
        return f"{listed([players[seat - 1] for seat in result.winners])} wins {how}."
    if len(result.drawn) < len(players):
        return f"{listed([players[seat - 1] for seat in result.drawn])} draw {how}."
    return f"The match is drawn {how}."


def short_story(story: Iterable[Told]) -> list[Passage]:
    """Small steps left out, and each thread in one sentence. Any line outside a thread ends them all."""
    passages: list[Passage] = []
    threads: dict[str, int] = {}
    for told in story:
        number = told.sight.number
        for line in told.lines:
            if line.weight is Weight.STEP:
                continue
            if line.thread in threads:
                begun = passages[threads[line.thread]]
                text = f"{begun.line.text.removesuffix('.')}{line.more}."
                passages[threads[line.thread]] = Passage(begun.first, number, replace(begun.line, text=text))
                continue
            if line.thread:
                threads[line.thread] = len(passages)
            else:
                threads.clear()
            passages.append(Passage(number, number, line))
    return passages
