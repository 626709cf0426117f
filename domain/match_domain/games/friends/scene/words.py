"""Phrases that the sentences, the offers and the table share."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from match_api.friends.v1 import friends_pb2 as pb
from match_domain.games.friends.card_text import STAT_NAMES, ability_text
from match_domain.games.friends.cards import TARGETS, Ability, Figures
from match_domain.games.friends.state import Lasting, Spot, State

_WHOM = {
    pb.WHOM_ITSELF: "itself",
    pb.WHOM_NEIGHBOURS: "neighbours",
    pb.WHOM_ALL_OWN: "own line",
    pb.WHOM_ALL_OPPOSING: "other lines",
    pb.WHOM_ALL_FRIENDS: "all",
}


def brief(figures: Figures) -> str:
    """A Friend's figures and target, such as "P3 S1 R2 ↑S"."""
    return f"P{figures.prestige} S{figures.strike} R{figures.resilience} {_aim(figures.target)}"


def _aim(target: pb.Target.ValueType) -> str:
    stat, end = TARGETS[target]
    return ("↑" if end is max else "↓") + STAT_NAMES[stat][0]


def against(totals: Mapping[int, int], seat: int) -> str:
    """A seat's Prestige beside that of its best rival."""
    return f"{totals[seat]} Prestige against {max(total for other, total in totals.items() if other != seat)}"


class Words(NamedTuple):
    state: State
    name: Callable[[int], str]

    def own(self, spot: Spot) -> str:
        """A Friend's name, with its place if its line has another of that name."""
        card = self.state.card_at(spot)
        return card.name + f" #{spot.position}" * (self.state.sides[spot.seat].line.count(card) > 1)

    def friend(self, spot: Spot) -> str:
        return f"{self.name(spot.seat)}'s {self.own(spot)}"

    def among(self, spot: Spot) -> str:
        """A Friend's name, with its owner's if another line has one of that name."""
        card = self.state.card_at(spot)
        shared = any(card in side.line for seat, side in self.state.sides.items() if seat != spot.seat)
        return self.friend(spot) if shared else self.own(spot)

    def effect(self, effect: Lasting) -> str:
        return self.ability(effect.source, effect.ability, effect.chosen)

    def brief_effect(self, effect: Lasting) -> str:
        """An effect in the marks that the line uses, such as "+1 R own line"."""
        ability, chosen = effect.ability, effect.chosen
        stat = STAT_NAMES.get(ability.stat, " ")[0]
        match ability.effect:
            case pb.EFFECT_RAISE:
                change = f"+{ability.amount} {stat}"
            case pb.EFFECT_LOWER:
                change = f"-{ability.amount} {stat}"
            case pb.EFFECT_SET:
                change = f"{stat}={ability.amount}"
            case pb.EFFECT_FLIP:
                change = "P↔S"
            case _:
                change = _aim(ability.target)
        if chosen:
            return f"{change} {'itself' if chosen == effect.source else self.among(chosen)}"
        return f"{change} {_WHOM[ability.whom]}"

    def ability(self, source: Spot, ability: Ability, chosen: Spot | None) -> str:
        if chosen:
            return ability_text(ability, "itself" if chosen == source else self.friend(chosen))
        whole_line = f"all of {self.name(source.seat)}'s Friends"
        return ability_text(ability, whole_line if ability.whom == pb.WHOM_ALL_OWN else "")
