"""The War Grid, the strike under way, and each side's cards."""

from collections.abc import Callable
from functools import lru_cache
from string import ascii_lowercase

from match_domain.engine.pile import Pile
from match_domain.engine.playing_cards import rank_name, suit_name
from match_domain.games.royal_four_ces.board import GAP, MARK, Board, space_name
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
# Finding a card's face again is far cheaper than making it.
_face = lru_cache(maxsize=4096)(Face)


def table(state: State, name: Callable[[int], str]) -> list[Part]:
    rows, in_use = state.board.rows, state.locked.union(state.grid)
    numbers = range(len(rows), 0, -1)
    cells = [
        [_in_use(state, space, empty) if space in in_use else empty for space, empty in row]
        for row in _empty_grid(state.board)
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


@lru_cache(maxsize=64)
def _empty_grid(board: Board) -> list[list[tuple[str, Cell]]]:
    """Most spaces are empty, and a page's table is made again at every move."""
    return [
        [(space := space_name(column, number), _empty(board, space, drawn)) for column, drawn in enumerate(row)]
        for number, row in zip(range(len(board.rows), 0, -1), board.rows, strict=True)
    ]


def _empty(board: Board, space: str, drawn: str) -> Cell:
    if zone := board.zones.get(space):
        return Cell(Ground.GOAL, NUMERALS[zone.number], [], space_piece(space))
    if drawn == GAP:
        return Cell(Ground.GAP)
    return Cell(Ground.HOME if drawn == MARK else Ground.PLAIN, "", [], space_piece(space))


def _in_use(state: State, space: str, empty: Cell) -> Cell:
    cards = [_unit(state, space)] if space in state.grid else []
    return Cell(Ground.TAKEN if space in state.locked else empty.ground, empty.label, cards, empty.piece)


def _unit(state: State, space: str) -> Face:
    unit = state.grid[space]
    label, text = short(unit.card) if unit.card else "", grid_text(state, space)
    return _face(label, text=text, face_down=not unit.face_up, seat=unit.seat, piece=unit_piece(space))


def _hand(state: State, seat: int) -> list[Face]:
    hand = state.sides[seat].hand
    if state.phase is Phase.PLACING and hand.unknown:
        # Everyone knows its Royals, but only until a card is placed. Shown, they would then all seem to leave.
        return card_backs(Pile(unknown=len(hand)))
    known = (_face(short(one), text=hand_text(state, seat, one), piece=hand_piece(seat, one)) for one in hand.known)
    return [*known, *card_backs(hand)]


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
