"""Field Actions: moves, additions, clashes and zones, and the wins that they bring."""

from functools import cache, lru_cache

from google.protobuf.message import Message

from match_api.royal_four_ces.v1 import royal_four_ces_pb2 as pb
from match_domain.engine.events import Emitted, partly_secret
from match_domain.engine.game import Game, other
from match_domain.engine.playing_cards import ACE, TEN, Card, card_of
from match_domain.games.royal_four_ces.board import ZONES, Board
from match_domain.games.royal_four_ces.events import recurring
from match_domain.games.royal_four_ces.state import HIGH_ACE, State


def attack_value(card: Card) -> int:
    """What a card counts when attacking: its rank, or 14 for an Ace. Defending, every card counts its rank (RF14)."""
    return HIGH_ACE if card.rank == ACE else card.rank


@lru_cache(maxsize=32)
def _steps(board: Board) -> dict[str, list[tuple[str, pb.Move]]]:
    """From each space, its neighbours and the moves that lead there."""
    return {
        origin: [(target, pb.Move(origin=origin, target=target)) for target in targets]
        for origin, targets in board.neighbours.items()
    }


@cache
def _add(card: Card, space: str) -> pb.Add:
    return pb.Add(card=card.shown, space=space)


def field_actions(state: State, seat: int) -> list[Message]:
    """The moves, attacks and additions that a Field Action can be spent on (RF2, RF7 to RF9, RF15, RF24)."""
    if not state.actions_left:
        return []
    grid, locked, steps = state.grid, state.locked, _steps(state.board)
    own = [space for space, unit in grid.items() if unit.seat == seat]
    closed = locked.union(own)
    actions: list[Message] = []
    for origin in own:
        if origin in locked:
            continue
        spent = state.rules.one_clash_a_card and grid[origin].attacked_in_turn == state.turn
        for target, step in steps[origin]:
            if target not in closed and not (spent and target in grid):
                actions.append(step)
    reserves = [card for card in state.sides[seat].hand.known if card.rank < TEN]
    if reserves:
        actions += [_add(card, space) for space in state.empty_marks(seat) for card in reserves]
    return actions


def add(game: Game[State], seat: int, action: pb.Add) -> None:
    game.emit_recurring(_added(seat, card_of(action.card), action.space))


@recurring
def _added(seat: int, card: Card, space: str) -> Emitted:
    return partly_secret(pb.CardAdded(seat=seat, space=space), pb.CardAdded(card=card.shown), [seat])


@recurring
def _moved(seat: int, origin: str, target: str, after_clash: bool) -> pb.CardMoved:
    return pb.CardMoved(seat=seat, origin=origin, target=target, after_clash=after_clash)


def move(game: Game[State], seat: int, action: pb.Move) -> None:
    origin, target = action.origin, action.target
    if target in game.state.grid:
        _clash(game, seat, origin, target)
        check_win(game)
    elif _enter(game, seat, origin, target, after_clash=False):
        check_win(game)


def _clash(game: Game[State], seat: int, origin: str, target: str) -> None:
    """Fight a clash: the lower card loses 1 HP, equals both. Only a survivor's kill takes the space (RF11 to RF13)."""
    grid = game.state.grid
    attacker, defender = grid[origin].known, grid[target].known
    attack, defence = attack_value(attacker), defender.rank
    game.emit(
        pb.FieldClash(
            attacker=pb.Fighter(seat=seat, space=origin, card=attacker.shown, value=attack),
            defender=pb.Fighter(seat=other(seat), space=target, card=defender.shown, value=defence),
        )
    )
    if attack >= defence:
        wound(game, target, 1)
    if defence >= attack:
        wound(game, origin, 1)
    if origin in grid and target not in grid:
        _enter(game, seat, origin, target, after_clash=True)


def _enter(game: Game[State], seat: int, origin: str, target: str, *, after_clash: bool) -> bool:
    """Move a card onto a space, and say whether that locked an enemy zone (RF24)."""
    game.emit_recurring(_moved(seat, origin, target, after_clash))
    zone = game.state.board.zones.get(target)
    if zone is None or zone.owner == seat:
        return False
    game.emit(pb.ZoneLocked(seat=seat, space=target, zone=zone.number))
    return True


def wound(game: Game[State], space: str, points: int) -> None:
    state = game.state
    unit = state.grid[space]
    hp = state.sides[unit.seat].hp(unit.known) - points
    if hp > 0:
        game.emit(pb.CardWounded(seat=unit.seat, space=space, card=unit.known.shown, hp=hp))
        return
    game.emit(pb.CardFell(seat=unit.seat, space=space, card=unit.known.shown))
    if state.rules.lock_lifts and space in state.locked:
        zone = state.board.zones[space]
        game.emit(pb.ZoneReopened(seat=zone.owner, space=space, zone=zone.number))


def check_win(game: Game[State]) -> None:
    """End the match if a side's Royals have all fallen, or its zones are all locked (RF28)."""
    state = game.state
    beaten = [seat for seat, side in state.sides.items() if not any(side.markers.values())]
    if len(beaten) == len(game.seats):
        game.finish_drawn(beaten, "royals_felled")
    elif beaten:
        game.finish([other(beaten[0])], "royals_felled")
    elif state.zones_locked_by(state.active) == len(ZONES):
        game.finish([state.active], "zones_locked")
