"""Says which rule stands against an action that is not legal. It reads nothing that the seat cannot see."""

from collections.abc import Sequence

from google.protobuf.message import Message

from match_api.cards.v1.playing_card_pb2 import PlayingCard, Rank
from match_api.royal_four_ces.v1 import royal_four_ces_pb2 as pb
from match_domain.engine.errors import MatchError, illegal, quoted
from match_domain.engine.playing_cards import TEN, card_if_shown, card_of, rank_name
from match_domain.games.royal_four_ces.payments import grid_payers
from match_domain.games.royal_four_ces.state import ROYALS, Phase, State
from match_domain.games.royal_four_ces.strikes import range_points

_EXPECTED: dict[Phase, tuple[tuple[type[Message], ...], str, str]] = {
    Phase.SUITS: ((pb.ChooseSuit,), "RF4", "A suit must be chosen first."),
    Phase.PLACING: ((pb.Place,), "RF5", "All twelve cards must be placed first."),
    Phase.TURN: (
        (pb.Move, pb.Add, pb.StrikeFromHand, pb.StrikeFromGrid, pb.Refresh, pb.EndTurn),
        "RF6",
        "In its turn a seat may move, add, strike, refresh or end the turn.",
    ),
    Phase.PLEDGING: ((pb.Pledge,), "RF16", "This strike must be paid in full from the grid first."),
    Phase.COUNTERING: ((pb.Counter, pb.Decline), "RF22", "The standing roll must be countered or let stand."),
    Phase.AIMING: ((pb.Aim,), "RF20", "The strike must be aimed first."),
    Phase.SPREADING: ((pb.Spread,), "RF20", "The strike's points must be spread first."),
    Phase.DISCARDING: ((pb.Discard,), "RF10", "The hand must be brought down to five cards first."),
}


def objection(state: State, seat: int, action: Message) -> MatchError:
    kinds, rule, reminder = _EXPECTED[state.phase]
    match action:
        case _ if not isinstance(action, kinds):
            pass
        case pb.ChooseSuit():
            return illegal("RF4", "A seat must choose one of the suits that the other has not taken.")
        case pb.Place():
            next_mark = illegal("RF5", f"The next Symbol Mark to fill is {state.empty_marks(seat)[0]}.")
            return _not_held(state, seat, [action.card], "RF4") or next_mark
        case pb.Move() | pb.Add() if not state.actions_left:
            return illegal("RF7", "No Field Action is left in this turn.")
        case pb.Move():
            return _against_move(state, seat, action)
        case pb.Add():
            return _not_held(state, seat, [action.card], "RF9") or _against_add(state, seat, action)
        case pb.StrikeFromHand():
            wrong_sum = illegal("RF16", f"Those cards do not add and subtract to {action.striker}.")
            return (
                _against_striker(state, seat, action.striker)
                or _not_held(state, seat, action.cards, "RF16")
                or wrong_sum
            )
        case pb.StrikeFromGrid():
            no_sum = illegal("RF17", f"The cards on the grid that may pay cannot make {action.striker}.")
            return _against_striker(state, seat, action.striker) or no_sum
        case pb.Pledge():
            return _against_pledge(state, seat, action)
        case pb.Counter():
            too_low = illegal("RF22", f"A counter needs a card above the standing roll, {state.strike.standing_roll}.")
            return _not_held(state, seat, [action.card], "RF22") or too_low
        case pb.Aim():
            return illegal("RF20", f"{quoted(action.space)} is a gap, or is not on the grid.")
        case pb.Spread():
            return illegal(
                "RF20",
                f"All {range_points(state)} points must go on neighbouring spaces of one row or column, listed from"
                f" {state.strike.aimed_at} on, with at least one on each and no gap between.",
            )
        case pb.Refresh() if state.refreshed:
            return illegal("RF26", "A seat may refresh only once in a turn.")
        case pb.Refresh():
            return _not_held(state, seat, action.cards, "RF26") or illegal("RF26", "A Refresh needs at least one card.")
        case pb.Discard():
            return _not_held(state, seat, [action.card], "RF10") or illegal(rule, reminder)
    return illegal(rule, reminder)


def _not_held(state: State, seat: int, named: Sequence[PlayingCard], rule: str) -> MatchError | None:
    for message in named:
        card = card_if_shown(message)
        if card not in state.sides[seat].hand.known:
            return illegal(
                rule, f"The {card} is not in this seat's hand." if card else "A card needs a rank and a suit."
            )
    cards = [card_of(message) for message in named]
    if cards != sorted(set(cards)):
        return illegal(rule, "Name each card once, in order of rank and then suit.")
    return None


def _against_move(state: State, seat: int, action: pb.Move) -> MatchError:
    unit, occupant = state.grid.get(action.origin), state.grid.get(action.target)
    if unit is None or unit.seat != seat:
        return illegal("RF2", f"This seat has no card on {quoted(action.origin)}.")
    if action.origin in state.locked:
        return illegal("RF24", f"The card on {action.origin} locks a zone and never moves again.")
    if action.target not in state.board.rays:
        return illegal("RF1", f"{quoted(action.target)} is a gap, or is not on the grid.")
    if action.target not in state.board.neighbours[action.origin]:
        return illegal("RF2", "A card moves one space at a time, forward, back or sideways.")
    if action.target in state.locked:
        return illegal("RF24", f"The zone on {action.target} is locked.")
    if occupant is not None and occupant.seat == seat:
        return illegal("RF8", f"This seat already has a card on {action.target}.")
    return illegal("RF15", "In this match a card attacks only once in a turn.")


def _against_add(state: State, seat: int, action: pb.Add) -> MatchError:
    if action.card.rank >= TEN:
        return illegal("RF9", "Only an Ace to 9 can be added to the grid.")
    if action.space in state.board.marks[seat]:
        return illegal("RF9", f"The Symbol Mark on {action.space} is occupied.")
    return illegal("RF9", f"{quoted(action.space)} is not one of this seat's Symbol Marks.")


def _against_striker(state: State, seat: int, striker: Rank.ValueType) -> MatchError | None:
    if state.refreshed:
        return illegal("RF26", "A seat cannot strike in the rest of a turn in which it refreshed.")
    if striker not in ROYALS:
        return illegal("RF18", "Only a 10, Jack, Queen or King can strike.")
    if not state.sides[seat].markers[striker]:
        return illegal("RF18", f"This seat's {rank_name(striker)} has fallen.")
    if striker in state.struck:
        return illegal("RF18", f"The {rank_name(striker)} has already struck in this turn.")
    return None


def _against_pledge(state: State, seat: int, action: pb.Pledge) -> MatchError:
    strike = state.strike
    if action.space not in grid_payers(state, seat, strike.striker):
        return illegal(
            "RF17",
            "A strike is paid with the seat's own cards, but not the striker or one that locks a zone.",
        )
    if action.space in strike.pledged:
        return illegal("RF16", f"The card on {action.space} is already part of the payment.")
    if action.last:
        return illegal("RF16", f"With that card the payment does not make {strike.striker}.")
    return illegal("RF16", f"After that card no further ones could make {strike.striker}.")
