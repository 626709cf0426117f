"""Paying for attacks and abilities with attached cards (CB5)."""

from match_api.cosplay_battle.v1 import cosplay_battle_pb2 as pb
from match_domain.engine.game import Game
from match_domain.games.cosplay_battle.cards import Cost, Kind
from match_domain.games.cosplay_battle.state import State


def unpaid(state: State, seat: int, cost: Cost) -> list[Kind]:
    """The kinds of card that the Active still lacks for a cost."""
    return state.cards.lacking(cost, state.sides[seat].attached.known)


def pay(game: Game[State], seat: int, cost: Cost) -> None:
    """Cards of one kind differ in name only, so the seat is not asked which to give up."""
    state = game.state
    if not cost or not state.rules.costs_consumed:
        return
    attached, paid = list(state.sides[seat].attached.known), []
    for kind in cost:
        paid.append(next(name for name in attached if state.cards[name].kind == kind))
        attached.remove(paid[-1])
    game.emit(pb.CostPaid(seat=seat, cards=paid))
