"""What the totals bring: fallen units, damage, the wins, and the spies and commanders that follow."""

from collections.abc import Iterable, Sequence

from google.protobuf.message import Message

from match_api.four789.v1 import four789_pb2 as pb
from match_domain.engine.game import Game
from match_domain.engine.playing_cards import KING, TEN, Card, naming_a_card
from match_domain.games.four789.dealing import possible_spies, total
from match_domain.games.four789.declining import optional
from match_domain.games.four789.lanes import FRONT, lane_of, row_cells, row_of
from match_domain.games.four789.reinforcing import appointing, check_nines
from match_domain.games.four789.state import ROYALS, SEVEN, SEVENS, SIX, Engagement, Phase, State

KINGS_TO_SLAY = 3
BATTLEMENTS_TO_DESTROY = 2

_keep_spy = naming_a_card(pb.KeepSpy)


def decide(game: Game[State]) -> None:
    """Compare the totals, and fell the units or damage the wall. A draw does neither (SV15, SV16, SV18)."""
    state = game.state
    engagement = state.engagements[0]
    royals, sevens = total(state.sides[ROYALS], engagement), total(state.sides[SEVENS], engagement)
    winner = ROYALS if royals.points > sevens.points else SEVENS if sevens.points > royals.points else 0
    game.emit(pb.EngagementDecided(royals=royals, sevens=sevens, winner=winner))
    if winner == SEVENS:
        _fell(game, engagement.cells)
    elif winner == ROYALS:
        _damage(game, besieged(state, engagement))


def besieged(state: State, engagement: Engagement) -> list[str]:
    """The battlements that are damaged if the Royals win (SV16)."""
    if state.rules.any_range:
        return engagement.battlements
    lanes = [lane_of(cell) for cell in engagement.cells if row_of(cell) == FRONT]
    return [lane for lane in lanes if state.wall[lane]]


def storm(game: Game[State]) -> None:
    """After the engagements, hit the wall with the front-row units that fought in none (SV17)."""
    cells = hitting(game.state, game.state.units.keys() - game.state.fought)
    game.emit(pb.WallStormed(cells=cells))
    _damage(game, [lane_of(cell) for cell in cells])


def charge(game: Game[State]) -> None:
    """After the advance, hit the wall with the units that have just come up to it (SV17)."""
    cells = hitting(game.state, game.state.moved)
    game.emit(pb.WallCharged(cells=cells))
    _damage(game, [lane_of(cell) for cell in cells])


def hitting(state: State, cells: set[str]) -> list[str]:
    """Those of the cells that face a battlement which can be hit."""
    return [cell for cell in row_cells(FRONT) if cell in cells and can_be_hit(state, lane_of(cell))]


def can_be_hit(state: State, lane: str) -> bool:
    """Whether a battlement is manned, and has had neither its one damage of the turn nor a draw (SV17, SV18)."""
    return bool(state.wall[lane]) and lane not in state.damaged and lane not in state.spared


def _fell(game: Game[State], cells: Iterable[str]) -> None:
    """Fell the beaten units, Kings first, so that a 10 beaten with its King does not return (SV15, SV25, SV30)."""
    state = game.state
    for cell in sorted(cells, key=lambda cell: -state.units[cell].rank):
        card = state.units[cell]
        game.emit(pb.UnitFell(cell=cell, card=card.shown, returns=returns(state, card)))
    if len(state.slain_kings) >= KINGS_TO_SLAY:
        game.finish([SEVENS], "kings_slain")


def returns(state: State, unit: Card) -> bool:
    """Whether a beaten unit goes back to the supply, as a 10 does while its King lives (SV15)."""
    return unit.rank == TEN and Card(KING, unit.suit) not in state.slain_kings


def _damage(game: Game[State], battlements: Sequence[str]) -> None:
    """Take the top unit off each battlement. Two destroyed battlements end the match (SV4, SV5, SV30)."""
    state = game.state
    for lane in battlements:
        stack = state.wall[lane]
        game.emit(pb.BattlementDamaged(battlement=lane, card=stack[-1].shown, destroyed=len(stack) == 1))
    if len(state.destroyed) >= BATTLEMENTS_TO_DESTROY:
        game.finish([ROYALS], "battlements_destroyed")
    elif battlements:
        check_nines(game)


def spies(state: State, seat: int) -> list[Message]:
    """The 6s that the Royals may keep as a spy after a draw (SV29)."""
    sixes = possible_spies(state.sides[seat], SIX) if state.drawn else []
    return optional(state, seat, pb.OFFER_SPY, [_keep_spy(six) for six in sixes])


def royal_commanders(state: State, seat: int) -> list[Message]:
    """Who may take command of the Royals after a loss (SV25, SV26).

    Once a King is slain, any fallen King or 10 may. A 10 lost on its own can only fill an empty post.
    """
    side = state.sides[seat]
    if any(card.rank == KING for card in state.losses):
        fallen = [card for card in side.lost.known if card.rank in (TEN, KING) and card != side.commander]
    else:
        fallen = [card for card in state.losses if card.rank == TEN and side.commander is None]
    return optional(state, seat, pb.OFFER_COMMANDER, _appointments(fallen))


def seven_commanders(state: State, seat: int) -> list[Message]:
    """Who may command the Sevens after damage: one arrives if none has yet, and may then be exchanged (SV24, SV26)."""
    side = state.sides[seat]
    if not any(card.rank < TEN for card in state.losses):
        return []
    if side.commander is None:
        return _appointments(card for card in side.supply.known if card.rank == SEVEN)
    others = [*side.lost.known, *(card for stack in state.wall.values() for card in stack)]
    return optional(state, seat, pb.OFFER_COMMANDER, _appointments(one for one in others if one.rank == SEVEN))


def _appointments(cards: Iterable[Card]) -> list[Message]:
    return [appointing(card) for card in sorted(cards)]


def appointment(state: State, seat: int) -> pb.Appointment.ValueType:
    if state.phase is Phase.REINFORCE:
        return pb.APPOINTMENT_DEPLOYED
    if seat == SEVENS and state.sides[seat].commander is None:
        return pb.APPOINTMENT_ROUSED
    return pb.APPOINTMENT_AFTER_LOSS
