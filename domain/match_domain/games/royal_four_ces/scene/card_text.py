"""What each card can do from where it lies."""

from match_domain.engine.playing_cards import ACE, Card
from match_domain.games.royal_four_ces.field import attack_value
from match_domain.games.royal_four_ces.state import HIGH_ACE, ROYALS, Phase, State
from match_domain.games.royal_four_ces.strikes import CRITICAL, MISS


def grid_text(state: State, space: str) -> str:
    unit = state.grid[space]
    fixed = " It locks this zone, and cannot move or be attacked." * (space in state.locked)
    if unit.card is None:
        return f"Face down. A clash or a hit turns it up.{fixed}"
    return _fighter(state, unit.seat, unit.card) + fixed


def hand_text(state: State, seat: int, card: Card) -> str:
    if state.phase is Phase.PLACING:
        return _fighter(state, seat, card)
    use = "Stays off the grid." if card.rank in ROYALS else f"Can be added to an empty Symbol Mark. {_level(card)}."
    worth = f"1 or {HIGH_ACE}" if card.rank == ACE else card.rank
    highest = min(attack_value(card), CRITICAL) - 1
    counters = f"a roll of {highest}" + " or less" * (highest > MISS + 1)
    return f"{use} Pays {worth} toward a strike, or counters {counters}."


def _fighter(state: State, seat: int, card: Card) -> str:
    hp = state.sides[seat].hp(card)
    if card.rank not in ROYALS:
        return f"{_level(card)}, {hp} HP."
    strike = f"Once a turn it can strike any space for {hp} damage, for cards that add or subtract to {card.rank}."
    return f"A Royal: level {card.rank}, {hp} HP. {strike}"


def _level(card: Card) -> str:
    return f"Level {HIGH_ACE} attacking and 1 attacked" if card.rank == ACE else f"Level {card.rank}"
