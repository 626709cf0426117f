"""What players read on a card, made from its figures and its effect."""

from match_api.rex.v1 import rex_pb2 as pb

_TARGETS = {
    pb.TARGET_SELF: "yourself",
    pb.TARGET_FIGHTER: "either fighter",
    pb.TARGET_FOE: "a fighter other than you",
    pb.TARGET_RIVAL: "another player in the exchange",
    pb.TARGET_MONSTER: "the monster being fought",
}
_SPELLS = {
    pb.EFFECT_KIND_DAMAGE: "Deal {amount} damage to {whom}, ignoring armour.",
    pb.EFFECT_KIND_HEAL: "Restore {amount} HP to {whom}.",
    pb.EFFECT_KIND_INSTANT_KILL: "Kill {whom}. If it is another player's, you must have cleared your own.",
    pb.EFFECT_KIND_STRENGTHEN: "Give {whom} +{amount} attack in this exchange.",
    pb.EFFECT_KIND_WEAKEN: "Give {whom} -{amount} attack in this exchange.",
    pb.EFFECT_KIND_WARD: "Ward {whom} against {amount} damage from this exchange's blow.",
    pb.EFFECT_KIND_FORCE_ATTACK: "Make {whom} attack, whatever the die shows.",
    pb.EFFECT_KIND_FORCE_MISS: "Make {whom} miss, whatever the die shows.",
    pb.EFFECT_KIND_REROLL: "Make {whom} roll again.",
    pb.EFFECT_KIND_STEAL_GOLD: "Take {amount} gold from {whom}.",
}
_CURSES = {
    pb.EFFECT_KIND_DAMAGE: "Your killer loses {amount} HP{when}, but never the last.",
    pb.EFFECT_KIND_WEAKEN: "Your killer has -{amount} attack {until}.",
    pb.EFFECT_KIND_CORRODE: "Your killer has -{amount} block {until}.",
    pb.EFFECT_KIND_SILENCE: "Your killer casts no spell {until}.",
    pb.EFFECT_KIND_LOSE_GOLD: "Your killer loses {amount} gold.",
}


def card_text(card: pb.Card) -> str:
    effect = card.effect
    match card.kind:
        case pb.CARD_KIND_WEAPON:
            return f"Attack {card.attack}."
        case pb.CARD_KIND_ARMOUR:
            return f"Block {card.block}."
        case pb.CARD_KIND_MONSTER:
            return f"{card.hp} HP, attack {card.attack}."
        case pb.CARD_KIND_UPGRADE:
            uses = {"attack on a weapon": card.attack, "block on an armour": card.block}
            return ", or ".join(f"+{amount} {use}" for use, amount in uses.items() if amount) + "."
        case pb.CARD_KIND_SPELL:
            return _SPELLS[effect.kind].format(amount=effect.amount, whom=_TARGETS[effect.target])
    turns = "their next turn" if effect.turns == 1 else f"their next {effect.turns} turns"
    when = f" at the start of {'each of ' * (effect.turns > 1)}{turns}" if effect.turns else ""
    return _CURSES[effect.kind].format(amount=effect.amount, when=when, until=f"until the end of {turns}")
