"""Each legal action in words, with the Prestige that it leads to."""

from google.protobuf.message import Message

from match_api.friends.v1 import friends_pb2 as pb
from match_domain.games.friends.calculation import prestige_after
from match_domain.games.friends.card_text import ability_text
from match_domain.games.friends.scene.words import Words, against, brief
from match_domain.games.friends.state import Spot, State, spot_if_given, spot_of
from match_domain.scenes.parts import counted


def offer(words: Words, seat: int, action: Message) -> tuple[str, str]:
    state = words.state
    match action:
        case pb.PlayFriend():
            friend = _described(words, action.card, state.next_spot(seat), spot_if_given(action.chosen))
            return "Play a Friend", friend + _leads_to(state, seat, action)
        case pb.ImplementIdea():
            spot = Spot(seat, action.position)
            idea = state.card_at(spot).idea
            assert idea is not None
            does = words.ability(spot, idea, spot_if_given(action.chosen))
            return "Implement an idea", f"{words.own(spot)}, cost {idea.cost}: {does}{_leads_to(state, seat, action)}"
        case pb.ChooseFriend():
            opener = state.card_at(Spot(seat, 1))
            assert opener.on_play is not None
            does = words.ability(Spot(seat, 1), opener.on_play, spot_of(action.chosen))
            return f"Choose a Friend for {opener.name}", does
        case pb.DrawCard():
            return "Draw a card", f"leaving {len(state.sides[seat].stack) - 1} to pay with"
        case pb.Swap():
            return (
                f"Swap out {action.leaving} ({_figures(state, action.leaving)})",
                f"for {_described(words, action.entering, Spot(seat, 0), None)}",
            )
        case pb.ConfirmSwaps():
            chosen_swaps = len(state.sides[seat].leaving)
            return (
                "Finish swapping",
                f"make {counted(chosen_swaps, 'swap')}" if chosen_swaps else "keep the deck",
            )
    if state.passes == len(state.playing) - 1:
        return "Pass", f"and end the round{_leads_to(state, seat, action)}"
    return "Pass", "the round ends if all do in a row"


def _leads_to(state: State, seat: int, action: Message) -> str:
    return f" → {against(prestige_after(state, seat, action), seat)}"


def _figures(state: State, name: str) -> str:
    card = state.cards[name]
    return f"{brief(card.printed)}, cost {card.cost}"


def _described(words: Words, name: str, spot: Spot, chosen: Spot | None) -> str:
    card = words.state.cards[name]
    text = f"{name} ({_figures(words.state, name)})"
    if card.on_play:
        text += f"; on play: {words.ability(spot, card.on_play, chosen)}"
    if card.idea:
        text += f"; idea for {card.idea.cost}: {ability_text(card.idea)}"
    return text
