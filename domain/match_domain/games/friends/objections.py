"""Says which rule stands against an action that is not legal. It reads nothing that the seat cannot see."""

from google.protobuf.message import Message

from match_api.friends.v1 import friends_pb2 as pb
from match_domain.engine.errors import MatchError, illegal, quoted
from match_domain.engine.hands import not_held
from match_domain.games.friends.cards import Ability
from match_domain.games.friends.effects import choices
from match_domain.games.friends.plays import may_play_or_draw
from match_domain.games.friends.state import Phase, Side, Spot, State
from match_domain.games.friends.swaps import may_enter, may_leave


def objection(state: State, seat: int, action: Message) -> MatchError:
    match state.phase, action:
        case Phase.OPENING, pb.ChooseFriend():
            return _against_choice(state, Spot(seat, 1), state.card_at(Spot(seat, 1)).on_play)
        case Phase.OPENING, _:
            return illegal("FR3", "A Friend must first be chosen for the opener's on-play action.")
        case Phase.BETWEEN_ROUNDS, pb.Swap() as swap:
            return _against_swap(state.sides[seat], swap)
        case Phase.BETWEEN_ROUNDS, _:
            return illegal("FR15", "Between rounds a seat may only swap a card or confirm its swaps.")
        case _, pb.PassTurn():
            return illegal("FR5", "A seat with one of the largest stacks must play, implement an idea or draw.")
        case _, pb.PlayFriend() | pb.DrawCard() if not may_play_or_draw(state, seat):
            return illegal("FR5", "A seat with one of the smallest stacks may only implement an idea or pass.")
        case _, pb.DrawCard():
            return illegal("FR5", "An empty stack has no card to draw. The seat may pass.")
        case _, pb.PlayFriend() as play:
            return _against_play(state, seat, play)
        case _, pb.ImplementIdea() as idea:
            return _against_idea(state, Spot(seat, idea.position))
    return illegal("FR4", "In its turn a seat plays a Friend, implements an idea, draws or passes.")


def _against_play(state: State, seat: int, action: pb.PlayFriend) -> MatchError:
    side = state.sides[seat]
    if refusal := not_held(side.hand, action.card, "FR2"):
        return refusal
    card = state.cards[action.card]
    too_dear = _against_cost(side, card.name, card.cost)
    return too_dear or _against_choice(state, state.next_spot(seat), card.on_play)


def _against_idea(state: State, spot: Spot) -> MatchError:
    side = state.sides[spot.seat]
    if spot not in state.figures:
        return illegal("FR8", f"An idea needs a Friend of the seat's own line: position 1 to {len(side.line)}.")
    card = state.card_at(spot)
    if card.idea is None:
        return illegal("FR8", f"{card.name} has no idea.")
    if spot in state.ideas_used:
        return illegal("FR8", f"The idea of {card.name} has been used, and comes back in the next round.")
    too_dear = _against_cost(side, f"The idea of {card.name}", card.idea.cost)
    return too_dear or _against_choice(state, spot, card.idea)


def _against_cost(side: Side, what: str, cost: int) -> MatchError | None:
    if cost <= len(side.stack):
        return None
    return illegal("FR6", f"{what} costs {cost}, and the stack can pay at most {len(side.stack)}.")


def _against_choice(state: State, source: Spot, ability: Ability | None) -> MatchError:
    spots = [f"seat {spot.seat} position {spot.position}" for spot in choices(state, source, ability) if spot]
    if not spots:
        return illegal("FR10", "No Friend is chosen for this action. Leave the choice out.")
    return illegal("FR10", f"The chosen Friend must be one of these: {', '.join(spots)}.")


def _against_swap(side: Side, action: pb.Swap) -> MatchError:
    for name, allowed, move in (
        (action.leaving, may_leave(side), "leave"),
        (action.entering, may_enter(side), "enter"),
    ):
        if name not in allowed:
            return illegal("FR15", f"{quoted(name)} cannot {move} the deck. These can: {', '.join(allowed)}.")
    return illegal("FR15", "A card must be swapped for one with another name.")
