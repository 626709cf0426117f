"""What an open decision is about, and why it may leave no choice."""

from match_api.cosplay_battle.v1 import cosplay_battle_pb2 as pb
from match_domain.engine.game import other
from match_domain.games.cosplay_battle import attacks
from match_domain.games.cosplay_battle.card_text import cost_text
from match_domain.games.cosplay_battle.costs import unpaid
from match_domain.games.cosplay_battle.state import Phase, State

# The characters that a situation may take.
_ROOM = 150


def situation(state: State, seat: int) -> str:
    match state.phase:
        case Phase.BETWEEN_TURNS if not state.sides[other(seat)].active:
            return "Each attack shows its damage, and the cards to attach for it."
        case Phase.BETWEEN_TURNS:
            return f"It will face {_active(state, other(seat))}."
        case Phase.REPLACING if state.turn.drawn:
            card = state.cards[state.turn.drawn]
            return f"You drew {card.name}: {card.hp} HP, attacks of {card.basic.damage} and {card.special.damage}."
        case Phase.PLAYING | Phase.DRAWING:
            actives = f"{_active(state, seat)} faces {_active(state, other(seat))}."
            whole = actives + _about_attacking(state, seat)
            return whole if len(whole) <= _ROOM else actives
    return "A turn with no attack costs one."


def why_no_choice(state: State, seat: int) -> str:
    if state.phase is Phase.REPLACING:
        return "Each face-down slot has lost so much HP that the new card would have none."
    cards = "You have no card that can be used" if state.sides[seat].hand else "Your hand is empty"
    attack = "nobody attacks in the first turn" if attacks.too_early(state) else "no attack is open and paid for"
    return f"{cards}, {attack}, and neither the ability nor a switch is open to you."


def _active(state: State, seat: int) -> str:
    side = state.sides[seat]
    slot = side.team[side.active]
    due = f", {slot.hp_marked:+} due" * bool(slot.hp_marked)
    return f"{slot.card} ({state.hp(slot)} HP{due})"


def _about_attacking(state: State, seat: int) -> str:
    if attacks.too_early(state):
        return " No attack in turn 1."
    if attacks.must_attack(state):
        return " After a 5 you must attack."
    if state.phase is Phase.DRAWING:
        return ""
    if not attacks.attacks(state, seat):
        return f" To attack, attach {cost_text(unpaid(state, seat, attacks.basic_attack(state, seat).cost))}."
    special = attacks.special_attack(state, seat)
    if source := state.blocked_by(seat, pb.EFFECT_BLOCK_SPECIAL):
        return f" {source} bars your special attack."
    lacking = not attacks.special_is_barred(state, seat) and unpaid(state, seat, special.cost)
    return f" For the special attack ({special.damage}), attach {cost_text(lacking)}." if lacking else ""
