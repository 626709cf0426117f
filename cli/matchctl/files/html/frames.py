"""Packs one viewer's match as the page's data. The scripts unpack these tuples in the same order."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from match_api.v1.log_pb2 import Sight
from match_domain.engine.errors import MatchError
from match_domain.log.replay import applying
from match_domain.match.match import Match
from match_domain.review.outcomes import how_it_stands
from match_domain.review.story import Narrator, Told, short_story
from match_domain.scenes.parts import CardRow, Face, Grid, Part
from matchctl.files.html.pool import Pool, Value


@dataclass(frozen=True)
class ViewData:
    """A frame for each entry, and the short story, as places in a pool."""

    match: Match
    frames: list[int]
    story: list[int]
    # Why it stops before the log does.
    damage: MatchError | None


def view_data(pool: Pool, sights: Sequence[Sight]) -> ViewData:
    narrator, damage = Narrator(sights[0]), None
    story: list[Told] = []
    frames: list[int] = []
    try:
        for sight in sights:
            told = narrator.tell(sight)
            with applying(sight.number):
                frames.append(pool.add(_frame(narrator, told)))
            story.append(told)
    except MatchError as error:
        if not frames:
            raise
        damage = error
    # An altered log may misnumber its entries, and the page goes by their places.
    renumbered = (Told(Sight(number=number), told.lines, told.rolls) for number, told in enumerate(story, 1))
    passages = [
        pool.add((one.first, one.last, one.line.with_reason, one.line.weight)) for one in short_story(renumbered)
    ]
    return ViewData(narrator.match, frames, passages, damage)


def _frame(narrator: Narrator, told: Told) -> Value:
    match, scene = narrator.match, narrator.scene
    parts, seats = scene.table(), match.game.seats
    return (
        tuple(tuple(_part(part) for part in parts if part.seat == seat) for seat in (0, *seats)),
        tuple((line.with_reason, line.weight) for line in told.lines),
        tuple((roll.seat, roll.die, roll.value, roll.fair) for roll in told.rolls),
        tuple(tuple(scene.standing(seat).items()) for seat in seats),
        how_it_stands(match),
        tuple(match.decisions),
        tuple(match.result.winners) if match.result is not None else (),
        told.sight.time.seconds,
    )


def _part(part: Part) -> Value:
    if isinstance(part, Grid):
        cells = tuple(tuple((cell.ground, cell.label, _faces(cell.cards)) for cell in row) for row in part.cells)
        return "grid", part.title, cells, tuple(part.columns), tuple(part.rows), tuple(part.legend)
    if isinstance(part, CardRow):
        return "cards", part.title, _faces(part.cards)
    return "counters", part.title, tuple(part.values)


def _faces(faces: Iterable[Face]) -> Value:
    return tuple((f.label, f.note, f.text, int(f.face_down), f.seat, int(f.fallen), f.copies) for f in faces)
