"""Phrases that the sentences, the offers and the table share."""

from collections import Counter
from collections.abc import Iterable

from match_api.cosplay_battle.v1 import cosplay_battle_pb2 as pb
from match_domain.scenes.parts import listed

_LASTING = {
    pb.EFFECT_BOOST: "deals {} more damage",
    pb.EFFECT_WEAKEN: "deals {} less damage",
    pb.EFFECT_BLOCK_SPECIAL: "cannot make a special attack",
    pb.EFFECT_BLOCK_ABILITY: "cannot use an ability",
    pb.EFFECT_BLOCK_SWITCH: "cannot switch",
}


def copies(name: str, count: int) -> str:
    return name if count == 1 else f"{name} x{count}"


def stacked(names: Iterable[str]) -> list[str]:
    return [copies(name, count) for name, count in sorted(Counter(names).items())]


def card_list(names: Iterable[str]) -> str:
    return listed(stacked(names))


def lasting_text(effect: pb.Effect.ValueType, amount: int) -> str:
    return _LASTING[effect].format(amount)


def damage_text(attack: pb.AttackMade) -> str:
    """The damage, with its sum if anything changed it."""
    terms = [
        (attack.health_loss, "Health Loss"),
        (attack.effects, "boosted" if attack.effects > 0 else "weakened"),
        (attack.exposure, "exposed"),
        (-attack.defense, "defense"),
    ]
    working = "".join(f" {'+' if amount > 0 else '-'} {abs(amount)} {why}" for amount, why in terms if amount)
    floor = ", but never below 0" * (attack.printed + sum(amount for amount, _ in terms) < 0)
    return f"{attack.damage} damage" + (working and f" ({attack.printed}{working}{floor})")
