"""One viewer's table and sentences as JSON. web/assets/table/frame.js declares the same shapes for the scripts."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any, TypeAlias, TypeVar

from match_domain.review.outcomes import how_it_stands
from match_domain.review.story import Narrator, Passage, Told, short_story
from match_domain.scenes.parts import CardRow, Cell, Counters, Face, Grid, Ground, Legend, Part
from match_service.pages.text import leftward, page_text

Json: TypeAlias = dict[str, Any]
T = TypeVar("T")
Drawn = TypeVar("Drawn")

# Cards and spaces that look alike are one object, which costs nothing to make again or to compare. Never change one.
_REMEMBERED = 8192


class Drawing:
    """Turns one viewer's tables into JSON. A part or a grid's row that is as it was last time is the same object."""

    def __init__(self) -> None:
        self._names: tuple[str, ...] = ()
        # By place in the table, and for a row by its number too.
        self._last: dict[int | tuple[int, int], tuple[Any, Any]] = {}

    def parts(self, table: Iterable[Part], names: tuple[str, ...]) -> list[Json]:
        if names != self._names:
            self._names, self._last = names, {}
        return [
            self._grid(place, part) if isinstance(part, Grid) else self._drawn(place, part, _part)
            for place, part in enumerate(table)
        ]

    def _grid(self, place: int, grid: Grid) -> Json:
        return {
            "title": page_text(grid.title, self._names),
            "seat": grid.seat,
            "kind": "grid",
            "columns": list(grid.columns),
            "rows": list(grid.rows),
            "cells": [self._drawn((place, number), row, _cells) for number, row in enumerate(grid.cells)],
            "legend": [[ground.value, meaning] for ground, meaning in grid.legend],
            "bottomSeat": grid.bottom_seat,
        }

    def _drawn(self, place: int | tuple[int, int], thing: T, draw: Callable[[T, tuple[str, ...]], Drawn]) -> Drawn:
        last = self._last.get(place)
        if last is None or last[0] != thing:
            last = self._last[place] = thing, draw(thing, self._names)
        drawn: Drawn = last[1]
        return drawn


def frame(narrator: Narrator, told: Told, drawing: Drawing | None = None) -> Json:
    """The table after the entry that the narrator told last, with that entry's sentences and dice."""
    match, scene = narrator.match, narrator.scene
    names = leftward(match.players)
    return {
        "players": [page_text(name, names) for name in match.players],
        "parts": (drawing or Drawing()).parts(scene.table(), names),
        "lines": [{"text": page_text(line.with_reason, names), "weight": line.weight.value} for line in told.lines],
        "rolls": [vars(roll) for roll in told.rolls],
        "standing": [scene.standing(seat) for seat in match.game.seats],
        "status": page_text(how_it_stands(match), names),
        "deciding": list(match.decisions),
        "winners": list(match.result.winners) if match.result is not None else [],
        "time": told.sight.time.seconds,
    }


def passages(story: Iterable[Told], names: Sequence[str]) -> list[Json]:
    """The short story."""
    return [passage(one, names) for one in short_story(story)]


def passage(one: Passage, names: Sequence[str]) -> Json:
    text = page_text(one.line.with_reason, names)
    return {"first": one.first, "last": one.last, "text": text, "weight": one.line.weight.value}


def _part(part: CardRow | Counters, names: tuple[str, ...]) -> Json:
    common = {"title": page_text(part.title, names), "seat": part.seat}
    match part:
        case CardRow():
            return common | {"kind": "cards", "cards": [_face(face, names) for face in part.cards]}
        case Counters():
            values = [
                [page_text(name, names), page_text(value, names) if isinstance(value, str) else value]
                for name, value in part.values
            ]
            return common | {"kind": "legend" if isinstance(part, Legend) else "counters", "values": values}


def _cells(row: Sequence[Cell], names: tuple[str, ...]) -> list[Json]:
    return [_cell(cell.ground, cell.label, cell.piece, names, *cell.cards) for cell in row]


@lru_cache(_REMEMBERED)
def _cell(ground: Ground, label: str, piece: str, names: tuple[str, ...], *cards: Face) -> Json:
    return {"ground": ground.value, "label": label, "cards": [_face(face, names) for face in cards], "piece": piece}


@lru_cache(_REMEMBERED)
def _face(face: Face, names: tuple[str, ...]) -> Json:
    return {
        "label": page_text(face.label, names),
        "note": page_text(face.note, names),
        "text": page_text(face.text, names),
        "down": face.face_down,
        "seat": face.seat,
        "fallen": face.fallen,
        "copies": face.copies,
        "piece": face.piece,
    }
