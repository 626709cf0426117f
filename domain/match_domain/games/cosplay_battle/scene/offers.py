"""Each legal action in words."""

from google.protobuf.message import Message

from match_api.cosplay_battle.v1 import cosplay_battle_pb2 as pb
from match_domain.games.cosplay_battle import attacks
from match_domain.games.cosplay_battle.card_text import attack_text, cost_text, effect_text, rules_text
from match_domain.games.cosplay_battle.cards import Attack, Card
from match_domain.games.cosplay_battle.costs import unpaid
from match_domain.games.cosplay_battle.drawing import drawn_hp
from match_domain.games.cosplay_battle.scene.words import damage_text
from match_domain.games.cosplay_battle.state import State


def offer(state: State, seat: int, action: Message) -> tuple[str, str]:
    side = state.sides[seat]
    match action:
        case pb.ChooseActive():
            return "Choose the Active", _candidate(state, seat, action.slot)
        case pb.Switch():
            return "Switch, as the whole turn", _candidate(state, seat, action.slot)
        case pb.DrawActionCard():
            return "Draw", "an Action Card"
        case pb.DrawPlayerCard():
            use = "may replace a face-down one" if side.face_down() else "goes back, as none is face down"
            return "Draw", f"a Player Card, which {use}"
        case pb.Replace():
            old, hp = _candidate(state, seat, action.slot), drawn_hp(state, seat, action.slot)
            return f"Bench {state.turn.drawn}", f"with {hp} HP, in place of {old}"
        case pb.KeepBench() if state.turn.drawn:
            drawn = state.cards[state.turn.drawn]
            return "Keep the bench", f"shuffle back {drawn.name} ({drawn.hp} HP): {_moves(drawn)}"
        case pb.Attach():
            return f"Attach to {state.active_card(seat).name}", _attachment(state, seat, action.card)
        case pb.Play():
            return (
                "Play",
                f"{action.card}: {rules_text(state.cards[action.card], state.version).removeprefix('Event: ')}",
            )
        case pb.SwapAttack():
            donor = side.team[action.slot]
            lent = f"{attack_text(state.cards[donor.known].basic)} from {donor.card} in slot {action.slot}"
            return f"Play {action.card}", f"borrow {lent}{'' if donor.face_up else ', turning it up'}"
        case pb.UseAbility():
            ability = state.active_card(seat).effect
            return "Use the ability, once a round", f"{ability.name}: {effect_text(ability)}"
        case pb.BasicAttack():
            return _attack(state, seat, attacks.basic_attack(state, seat))
        case pb.SpecialAttack():
            return _attack(state, seat, attacks.special_attack(state, seat))
        case pb.Discard():
            return "Discard", action.card
    return "End the turn", "with no attack" + ", and discard a card" * bool(side.hand)


def _candidate(state: State, seat: int, number: int) -> str:
    slot = state.sides[seat].team[number]
    card = state.cards[slot.known]
    return f"{card.name} (slot {number}, {state.hp(slot)} HP): {_moves(card)}"


def _moves(card: Card) -> str:
    return f"{attack_text(card.basic)}, {attack_text(card.special)}"


def _attachment(state: State, seat: int, name: str) -> str:
    side, active = state.sides[seat], state.active_card(seat)
    moves = [attacks.basic_attack(state, seat), active.special]
    costs = [(move.name, move.cost) for move in moves]
    if not side.team[side.active].ability_used:
        costs.append((active.effect.name, active.effect.cost))
    helps = [
        f"{move} lacks {cost_text(lacking)}"
        for move, cost in costs
        if state.cards[name].kind in (lacking := unpaid(state, seat, cost))
    ]
    return f"{name} ({'; '.join(helps) or 'not needed now'})"


def _attack(state: State, seat: int, move: Attack) -> tuple[str, str]:
    sort = "special" if move.special else "basic"
    spent = f", using up {cost_text(move.cost)}" if move.cost and state.rules.costs_consumed else ""
    return (
        "Attack and end the turn",
        f"{move.name} ({sort}): {damage_text(attacks.damage_sum(state, seat, move))}{spent}",
    )
