"""What players read on a card. It is made from the card's data, so the two cannot disagree."""

from match_api.friends.v1 import friends_pb2 as pb
from match_domain.games.friends.cards import Ability, Card, card_of

STAT_NAMES = {pb.STAT_PRESTIGE: "Prestige", pb.STAT_STRIKE: "Strike", pb.STAT_RESILIENCE: "Resilience"}

_FRIENDS = {
    pb.WHOM_ITSELF: "itself",
    pb.WHOM_NEIGHBOURS: "its neighbours",
    pb.WHOM_ONE_OWN: "one of your Friends",
    pb.WHOM_ALL_OWN: "all your Friends",
    pb.WHOM_ONE_OPPOSING: "one opposing Friend",
    pb.WHOM_ALL_OPPOSING: "all opposing Friends",
    pb.WHOM_ALL_FRIENDS: "all Friends",
}


def card_text(card: pb.Card) -> str:
    return text_of(card_of(card))


def text_of(card: Card) -> str:
    prestige, strike, resilience, target = card.printed
    text = (
        f"Cost {card.cost}. Prestige {prestige}, Strike {strike}, Resilience {resilience}."
        f" Targets the {target_name(target)}."
    )
    if card.on_play:
        text += f" On play: {ability_text(card.on_play)}."
    if card.idea:
        text += f" Idea (cost {card.idea.cost}): {ability_text(card.idea)}."
    return text


def target_name(target: pb.Target.ValueType) -> str:
    _, end, stat = pb.Target.Name(target).split("_")
    return f"{end.lower()} {stat.title()}"


def ability_text(ability: Ability, friends: str = "") -> str:
    """`friends` names those that a lasting effect acts on, in place of the card's own words for them."""
    friends = friends or _FRIENDS.get(ability.whom, "")
    stat, amount = STAT_NAMES.get(ability.stat), ability.amount
    noun = "card" if amount == 1 else "cards"
    match ability.effect, ability.whom:
        case pb.EFFECT_RAISE, _:
            return f"+{amount} {stat} for {friends}"
        case pb.EFFECT_LOWER, _:
            return f"-{amount} {stat} for {friends}"
        case pb.EFFECT_SET, _:
            return f"{stat} set to {amount} for {friends}"
        case pb.EFFECT_FLIP, _:
            return f"Prestige and Strike exchanged for {friends}"
        case pb.EFFECT_AIM, _:
            return f"target changed to the {target_name(ability.target)} for {friends}"
        case pb.EFFECT_DRAW, pb.WHOM_YOU:
            return f"draw {amount} {noun}"
        case pb.EFFECT_DRAW, _:
            return f"each opponent draws {amount} {noun}"
        case pb.EFFECT_RETURN, pb.WHOM_YOU:
            return f"return {amount} random {noun} from hand to stack"
    return f"each opponent returns {amount} random {noun} from hand to stack"
