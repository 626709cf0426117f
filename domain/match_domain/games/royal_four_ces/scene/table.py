"""The War Grid, the strike under way, and each side's cards."""

from collections.abc import Callable
from string import ascii_lowercase

from match_domain.engine.pile import Pile
from match_domain.engine.playing_cards import rank_name, suit_name
from match_domain.games.royal_four_ces.board import GAP, MARK, space_name
from match_domain.games.royal_four_ces.scene.card_text import grid_text, hand_text
from match_domain.games.royal_four_ces.scene.taps import hand_piece, space_piece, unit_piece
from match_domain.games.royal_four_ces.scene.words import NUMERALS
from match_domain.games.royal_four_ces.state import ROYALS, Phase, Side, State
from match_domain.games.royal_four_ces.view import STRIKE_PHASES
from match_domain.scenes.parts import CardRow, Cell, Counters, Face, Grid, Ground, Part, short
from match_domain.scenes.wording import Values, card_backs

_LEGEND = (
    (Ground.HOME, "Symbol Mark"),
    (Ground.GOAL, "zone"),
    (Ground.TAKEN, "locked zone"),
    (Ground.GAP, "gap"),
)


def table(state: State, name: Callable[[int], str]) -> list[Part]:
    rows = state.board.rows
    numbers = range(len(rows), 0, -1)
    cells = [
        [_cell(state, space_name(column, number), drawn) for column, drawn in enumerate(row)]
        for number, row in zip(numbers, rows, strict=True)
    ]
    parts: list[Part] = [Grid("War Grid", ascii_lowercase[: len(rows[0])], [*map(str, numbers)], cells, _LEGEND)]
    if state.turn:
        turn: Values = [("Turn", state.turn), ("Field Actions", state.actions_left)]
        parts.append(Counters(f"{name(state.active)}'s turn", turn))
    if state.phase in STRIKE_PHASES:
        parts.append(_strike(state, name))
    for seat, side in state.sides.items():
        parts += _side(state, seat, side)
    return parts


def _cell(state: State, space: str, drawn: str) -> Cell:
    cards, piece = [_unit(state, space)] if space in state.grid else [], space_piece(space)
    if zone := state.board.zones.get(space):
        return Cell(Ground.TAKEN if space in state.locked else Ground.GOAL, NUMERALS[zone.number], cards, piece)
    if drawn == GAP:
        return Cell(Ground.GAP)
    return Cell(Ground.HOME if drawn == MARK else Ground.PLAIN, "", cards, piece)


def _unit(state: State, space: str) -> Face:
    unit = state.grid[space]
    label, text = short(unit.card) if unit.card else "", grid_text(state, space)
    return Face(label, text=text, face_down=not unit.face_up, seat=unit.seat, piece=unit_piece(space))


def _hand(state: State, seat: int) -> list[Face]:
    hand = state.sides[seat].hand
    if state.phase is Phase.PLACING and hand.unknown:
        # Everyone knows its Royals, but only until a card is placed. Shown, they would then all seem to leave.
        return card_backs(Pile(unknown=len(hand)))
    known = [Face(short(card), text=hand_text(state, seat, card), piece=hand_piece(seat, card)) for card in hand.known]
    return known + card_backs(hand)


def _strike(state: State, name: Callable[[int], str]) -> Counters:
    strike = state.strike
    values: Values = [("Striker", rank_name(strike.striker))]
    if strike.pledged:
        values.append(("Pledged", " ".join(strike.pledged)))
    if strike.standing_roll is not None:
        values.append(("Standing roll", f"{strike.standing_roll} by {name(strike.standing_seat)}"))
    if strike.aimed_at:
        values.append(("Aimed at", strike.aimed_at))
    return Counters("Range Strike", values)


def _side(state: State, seat: int, side: Side) -> list[Part]:
    counts: Values = [
        ("Zones locked", state.zones_locked_by(seat)),
        ("Deck", len(side.deck)),
        ("Discards", len(side.discards)),
    ]
    return [
        Counters(suit_name(side.suit) if side.suit else "No suit yet", counts, seat),
        Counters(
            "Soul markers",
            [("Ten" if rank == ROYALS[0] else rank_name(rank), hp) for rank, hp in side.markers.items()],
            seat,
        ),
        CardRow("Hand", _hand(state, seat), seat),
    ]
