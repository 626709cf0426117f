"""The field, the wall and each side's cards."""

from collections.abc import Iterable

from match_domain.engine.playing_cards import JACK, KING, QUEEN, TEN, Card
from match_domain.games.four789 import dealing
from match_domain.games.four789.lanes import FRONT, LANES, row_cells
from match_domain.games.four789.losses import BATTLEMENTS_TO_DESTROY, KINGS_TO_SLAY
from match_domain.games.four789.scene.taps import battlement_piece, card_piece, cell_piece, dealt_piece, unit_piece
from match_domain.games.four789.scene.words import EFFECTS
from match_domain.games.four789.state import DIAMONDS, ROYALS, SEVENS, SIX, State
from match_domain.scenes.parts import CardRow, Cell, Counters, Face, Grid, Ground, Part, counted, short
from match_domain.scenes.wording import Values

_LEGEND = ((Ground.HOME, "entry row"), (Ground.GOAL, "battlement"), (Ground.TAKEN, "destroyed"))
_UNSEEN = "A new unit. It is turned up once the wall has been reinforced."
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
    return [Face(short(card), text=_text(state, card), seat=seat, piece=card_piece(card)) for card in cards]


def _cell(state: State, cell: str, row: int) -> Cell:
    ground = Ground.HOME if row == state.rules.depth else Ground.PLAIN
    cards = [_unit(state, cell)] if cell in state.mustered or cell in state.units else []
    return Cell(ground, cards=cards, piece=cell_piece(cell))


def _unit(state: State, cell: str) -> Face:
    face_down, held = cell in state.mustered, cell in state.held
    card = state.mustered[cell] if face_down else state.units[cell]
    label, text = (short(card), _text(state, card)) if card else ("", _UNSEEN)
    text += " A draw holds it in place for this turn." * held
    return Face(label, "held" * held, text, face_down, ROYALS, piece=unit_piece(cell))


def _battlement(state: State, lane: str) -> Cell:
    ground = Ground.TAKEN if lane in state.destroyed else Ground.GOAL
    return Cell(ground, cards=_faces(state, state.wall[lane], SEVENS), piece=battlement_piece(lane))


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
        dealt = [Face(short(card), text=_text(state, card), piece=dealt_piece(seat, card)) for card in side.counted]
        parts.append(CardRow(f"Dealt ({points}{due})", dealt, seat))
    return parts
