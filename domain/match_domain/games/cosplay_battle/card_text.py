"""What players read on a card, made from its figures and effects."""

from collections import Counter
from collections.abc import Iterable

from match_api.cosplay_battle.v1 import cosplay_battle_pb2 as pb
from match_domain.engine.card_checks import word
from match_domain.games.cosplay_battle.cards import LASTING, Attack, Card, Effect, Kind, card_of
from match_domain.games.cosplay_battle.versions import Version

_PLAIN = {
    pb.CARD_KIND_POWER_ATTACK: "Attach it to pay for attacks and abilities.",
    pb.CARD_KIND_ATTACK_SWAP: "This turn, your basic attack is that of a benched card, at that card's cost.",
    pb.CARD_KIND_DEFENSE_GAIN: "Your Active gains 10 defense against the next attack.",
    pb.CARD_KIND_DEFENSE_BREAK: "The opposing Active loses 10 defense.",
    pb.CARD_KIND_HEALTH_GAIN: "Your Active gains 10 HP.",
    pb.CARD_KIND_HEALTH_LOSS: "This turn's attack does 10 more. {alone}, the opposing Active loses 10 HP.",
    pb.CARD_KIND_DICE_ROLL: "Roll the game die.",
}
_EFFECTS = {
    pb.EFFECT_HEAL: "{active} gains {amount} HP",
    pb.EFFECT_HEAL_TEAM: "{team} gains {amount} HP",
    pb.EFFECT_HURT: "{active} loses {amount} HP",
    pb.EFFECT_HURT_TEAM: "{team} loses {amount} HP",
    pb.EFFECT_DEFEND: "{active} gains {amount} defense",
    pb.EFFECT_BREAK_DEFENSE: "{active} loses {amount} defense",
    pb.EFFECT_DRAW: "{draws} {amount} Action Card{s}",
    pb.EFFECT_DETACH: "{active} loses {amount} attached card{s} at random",
    pb.EFFECT_BOOST: "{active} attacks for {amount} more",
    pb.EFFECT_WEAKEN: "{active} attacks for {amount} less",
    pb.EFFECT_BLOCK_SPECIAL: "{active} is barred from special attacks",
    pb.EFFECT_BLOCK_ABILITY: "{active} is barred from using its ability",
    pb.EFFECT_BLOCK_SWITCH: "{active} is barred from switching out",
}
_TARGETS = {
    pb.TARGET_SELF: {"active": "your Active", "team": "each of your living cards", "draws": "you draw"},
    pb.TARGET_OPPONENT: {
        "active": "the opposing Active",
        "team": "each living opposing card",
        "draws": "your opponent draws",
    },
    pb.TARGET_BOTH: {"active": "each Active", "team": "every living card", "draws": "each player draws"},
}


def kind_name(kind: Kind) -> str:
    return word(pb.CardKind, kind).replace("_", " ").title()


def cost_text(cost: Iterable[Kind]) -> str:
    return " + ".join(f"{count} {kind_name(kind)}" for kind, count in Counter(cost).items()) or "free"


def attack_text(attack: Attack) -> str:
    return f"{attack.name} {attack.damage} ({cost_text(attack.cost)})"


def effect_text(effect: Effect) -> str:
    """A clause with no capital and no full stop."""
    plural = "s" * (effect.amount != 1)
    clause = _EFFECTS[effect.word].format(amount=effect.amount, s=plural, **_TARGETS[effect.target])
    return f"{clause} until your next turn" if effect.word in LASTING else clause


def rules_text(card: Card, version: Version) -> str:
    if card.kind == pb.CARD_KIND_EVENT:
        return f"Event: {effect_text(card.effect)}."
    if card.kind != pb.CARD_KIND_PLAYER:
        return _PLAIN[card.kind].format(
            alone="With no attack" if version.health_loss_by_choice else "If you cannot attack"
        )
    return (
        f"HP {card.hp}. Basic: {attack_text(card.basic)}. Special: {attack_text(card.special)}."
        f" Ability: {card.effect.name} ({cost_text(card.effect.cost)}): {effect_text(card.effect)}."
    )


def full_text(card: Card, version: Version) -> str:
    printed = card.printed
    photo = printed.photo and f"Photo: {printed.photo}"
    return " ".join(filter(None, [rules_text(card, version), printed.bio, printed.handle, photo]))


def card_text(version: Version, card: pb.Card) -> str:
    return full_text(card_of(card), version)
