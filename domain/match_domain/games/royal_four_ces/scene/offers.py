"""Each legal action in words."""

from collections.abc import Callable

from google.protobuf.message import Message

from match_api.royal_four_ces.v1 import royal_four_ces_pb2 as pb
from match_domain.engine.playing_cards import card_of, rank_name, suit_name
from match_domain.games.royal_four_ces.payments import signed_values
from match_domain.games.royal_four_ces.scene.words import card_list, card_on, shares_text, sum_text
from match_domain.games.royal_four_ces.state import State
from match_domain.scenes.parts import counted
from match_domain.scenes.wording import card_name


def offer(state: State, name: Callable[[int], str], seat: int, action: Message) -> tuple[str, str]:
    match action:
        case pb.ChooseSuit():
            return "Pick a suit", suit_name(action.suit)
        case pb.Place():
            return f"Place on {action.space}", card_name(action.card)
        case pb.Move() if action.target in state.grid:
            target = f"{card_on(state, action.target)} on {action.target}"
            return "Attack", f"{card_on(state, action.origin)} on {action.origin} against {target}"
        case pb.Move():
            return "Move", f"{card_on(state, action.origin)} {action.origin} → {action.target}"
        case pb.Add():
            return "Add a card", f"{card_name(action.card)} on {action.space}"
        case pb.StrikeFromHand():
            total = sum_text(signed_values(action.striker, [card_of(card).rank for card in reversed(action.cards)]))
            return "Strike", f"{rank_name(action.striker)}, paying {card_list(action.cards)} ({total})"
        case pb.StrikeFromGrid():
            return "Strike", f"{rank_name(action.striker)}, paying from the grid"
        case pb.Pledge():
            return (
                "Pay and roll" if action.last else "Pay, then more",
                f"{card_on(state, action.space)} on {action.space}",
            )
        case pb.Counter():
            return "Counter", f"give up {card_name(action.card)}"
        case pb.Decline():
            return "Decline", f"let the {state.strike.standing_roll} stand"
        case pb.Aim():
            unit = state.grid.get(action.space)
            if unit is None:
                return "Aim at an empty space", action.space
            return f"Aim at {name(unit.seat)}", f"{card_on(state, action.space)} on {action.space}"
        case pb.Spread():
            return "Spread the strike", shares_text(action.shares)
        case pb.Refresh():
            return "Refresh", f"discard {card_list(action.cards)}"
        case pb.Discard():
            return "Discard", card_name(action.card)
    return "End the turn", f"with {counted(state.actions_left, 'Field Action')} left"
