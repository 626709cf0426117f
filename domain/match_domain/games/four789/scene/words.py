"""Phrases that the sentences, the offers and the table share."""

from collections.abc import Iterable, Sequence

from match_api.cards.v1.playing_card_pb2 import PlayingCard
from match_api.four789.v1 import four789_pb2 as pb
from match_domain.games.four789.lanes import FRONT, lane_of, row_cells, row_of
from match_domain.games.four789.state import CLUBS, DIAMONDS, HEARTS, SPADES, State
from match_domain.scenes.parts import listed, short
from match_domain.scenes.wording import card_name

EFFECTS = {
    CLUBS: "+1 point for each card",
    DIAMONDS: "three redraws a turn",
    HEARTS: "+1 reinforcement, +2 points for each engaged battlement",
    SPADES: "+1 card for each engaged battlement",
}


def named(message: PlayingCard) -> str:
    return card_name(message, hidden="a unit")


def with_effect(message: PlayingCard) -> str:
    return f"{named(message)} ({EFFECTS[message.suit]})"


def units_on(state: State, cells: Iterable[str]) -> str:
    return listed([f"{short(state.units[cell])} on {cell}" for cell in cells])


def battlements(lanes: Sequence[str]) -> str:
    return f"battlement{'s' * (len(lanes) > 1)} {listed(lanes)}"


def shielded(state: State) -> list[str]:
    """The battlements that only a draw keeps from an unfought unit's hit (SV18)."""
    unfought = state.units.keys() - state.fought
    return [lane_of(cell) for cell in row_cells(FRONT) if cell in unfought and lane_of(cell) in state.spared]


def target(state: State, kind: pb.Target.ValueType, cells: Sequence[str]) -> str:
    if kind == pb.TARGET_UNIT:
        return units_on(state, cells)
    return f"lane {cells[0][0]}" if kind == pb.TARGET_LANE else f"row {row_of(cells[0])}"
