"""The field, the wall and each side's cards."""

from collections.abc import Iterable

from match_domain.engine.playing_cards import JACK, KING, QUEEN, TEN, Card
from match_domain.games.four789 import dealing
from match_domain.games.four789.lanes import FRONT, LANES, row_cells
from match_domain.games.four789.losses import BATTLEMENTS_TO_DESTROY, KINGS_TO_SLAY
from match_domain.games.four789.scene.words import EFFECTS
from match_domain.games.four789.state import DIAMONDS, ROYALS, SEVENS, SIX, State
from match_domain.scenes.parts import CardRow, Cell, Counters, Face, Grid, Ground, Part, counted, short
from match_domain.scenes.wording import Values

_LEGEND = ((Ground.HOME, "entry row"), (Ground.GOAL, "battlement"), (Ground.TAKEN, "destroyed"))
_ROYAL_TEXTS = {
    TEN: "1 card. Steps forward. Returns to the supply when beaten, while its King lives.",
    JACK: "1 card. Moves up to 2 in a straight line, and leaps along its lane.",
    QUEEN: "2 cards. Takes up to 2 steps, forward or diagonally forward.",
    KING: "3 cards. Steps any way. Adjacent 10s and Jacks get +1 card.",
}


def table(state: State) -> list[Part]:
    rows = range(state.rules.depth, FRONT - 1, -1)
    cells = [[_cell(state, cell, row) for cell in row_cells(row)] for row in rows]
    wall = [_battlement(state, lane) for lane in LANES]
    parts: list[Part] = [Grid("Field", LANES, [*map(str, rows), "wall"], [*cells, wall], _LEGEND, bottom_seat=SEVENS)]
    if state.turn:
        deck = [("dice deck", len(state.deck)), ("discards", len(state.discards))]
        parts.append(Counters(f"Turn {state.turn} of {state.rules.max_turns}", deck))
    if fights := [one for one in state.engagements if one.battlements and one.cells]:
        pairs = [("+".join(one.battlements), f"against {' '.join(one.cells)}") for one in fights]
        parts.append(Counters("Engagements", pairs))
    return [*parts, *_side(state, ROYALS), *_side(state, SEVENS)]


def _text(state: State, card: Card) -> str:
    if card.rank <= SIX:
        return f"{counted(card.rank, 'point')}."
    cards = "1 card for its battlement." if state.version.card_for_each_unit else "Its battlement earns 1 card in all."
    return _ROYAL_TEXTS.get(card.rank, f"{cards} Absorbs 1 damage.")


def _faces(state: State, cards: Iterable[Card], seat: int = 0) -> list[Face]:
    return [Face(short(card), text=_text(state, card), seat=seat) for card in cards]


def _cell(state: State, cell: str, row: int) -> Cell:
    ground = Ground.HOME if row == state.rules.depth else Ground.PLAIN
    if cell in state.mustered:
        card = state.mustered[cell]
        label, text = (short(card), _text(state, card)) if card else ("", "")
        return Cell(ground, cards=[Face(label, text=text, face_down=True, seat=ROYALS)])
    if unit := state.units.get(cell):
        return Cell(ground, cards=[Face(short(unit), "held" * (cell in state.held), _text(state, unit), seat=ROYALS)])
    return Cell(ground)


def _battlement(state: State, lane: str) -> Cell:
    return Cell(Ground.TAKEN if lane in state.destroyed else Ground.GOAL, cards=_faces(state, state.wall[lane], SEVENS))


def _side(state: State, seat: int) -> list[Part]:
    side = state.sides[seat]
    counts: Values
    if seat == ROYALS:
        counts = [("Kings slain", f"{len(state.slain_kings)} of {KINGS_TO_SLAY}")]
    else:
        counts = [("battlements destroyed", f"{len(state.destroyed)} of {BATTLEMENTS_TO_DESTROY}")]
        counts.append(("9s", "allowed" if state.nines_allowed else "not yet"))
    if side.has(DIAMONDS):
        counts.append(("redraws left", dealing.REDRAWS - side.redraws))
    parts: list[Part] = [
        Counters("Royals" if seat == ROYALS else "Sevens", counts, seat),
        CardRow("Supply", _faces(state, side.supply.known), seat),
    ]
    if side.lost:
        parts.append(CardRow("Lost", _faces(state, side.lost.known), seat))
    posts = [
        (side.commander, "idle commander" if side.commander_waits else "commander"),
        *((spy, "spy") for spy in side.spies),
    ]
    if staff := [Face(short(card), post, f"{EFFECTS[card.suit]}.") for card, post in posts if card]:
        parts.append(CardRow("Effects", staff, seat))
    if side.due:
        points = counted(dealing.total(side, state.engagements[0]).points, "point")
        due = f", {counted(side.still_due, 'card')} to come" if side.still_due > 0 else ""
        parts.append(CardRow(f"Dealt ({points}{due})", _faces(state, side.counted), seat))
    return parts
