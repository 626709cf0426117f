"""Each legal action in words: what it does, and what it costs."""

from google.protobuf.message import Message

from match_api.cosplay_battle.v1 import cosplay_battle_pb2 as pb
from match_domain.engine.game import other
from match_domain.games.cosplay_battle import attacks
from match_domain.games.cosplay_battle.card_text import attack_text, cost_text, effect_text, rules_text
from match_domain.games.cosplay_battle.cards import POINTS, Attack, Card, Cost
from match_domain.games.cosplay_battle.costs import unpaid
from match_domain.games.cosplay_battle.drawing import drawn_hp
from match_domain.games.cosplay_battle.scene.words import damage_text
from match_domain.games.cosplay_battle.state import State
from match_domain.scenes.parts import counted, listed


def offer(state: State, seat: int, action: Message) -> tuple[str, str]:
    side = state.sides[seat]
    match action:
        case pb.ChooseActive():
            return "Send in", _candidate(state, seat, action.slot)
        case pb.Switch():
            lost = [counted(len(side.attached), "attached card")] * bool(side.attached)
            lost += [f"{side.defense} defense"] * bool(side.defense)
            return f"Switch (costs {listed(['the turn', *lost])})", _candidate(state, seat, action.slot)
        case pb.DrawActionCard():
            return "Draw", "an Action Card, to attach or play"
        case pb.DrawPlayerCard():
            use = "may replace a face-down one" if side.face_down() else "goes back, as none is face down"
            return "Draw", f"a Player Card instead, which {use}"
        case pb.Replace():
            old, hp = _candidate(state, seat, action.slot), drawn_hp(state, seat, action.slot)
            return f"Bench {state.turn.drawn}", f"with {hp} HP, in place of {old}"
        case pb.KeepBench() if state.turn.drawn:
            drawn = state.cards[state.turn.drawn]
            return "Keep the bench", f"shuffle back {drawn.name} ({drawn.hp} HP): {_moves(drawn)}"
        case pb.Attach():
            return "Attach (to pay costs)", _attachment(state, seat, action.card)
        case pb.Play():
            return "Play (spends the card)", _play(state, seat, state.cards[action.card])
        case pb.SwapAttack():
            donor = side.team[action.slot]
            lent = f"{attack_text(state.cards[donor.known].basic)} from {donor.card} in slot {action.slot}"
            return f"Play {action.card} (this turn)", f"borrow {lent}{'' if donor.face_up else ', turning it up'}"
        case pb.UseAbility():
            ability = state.active_card(seat).effect
            return (
                "Use the ability (once a round)",
                f"{ability.name}: {effect_text(ability)}{_spent(state, ability.cost)}",
            )
        case pb.BasicAttack():
            return _attack(state, seat, attacks.basic_attack(state, seat))
        case pb.SpecialAttack():
            return _attack(state, seat, attacks.special_attack(state, seat))
        case pb.Discard():
            return "Discard", f"{action.card} ({rules_text(state.cards[action.card], state.version).removesuffix('.')})"
    return "End the turn", _ending(state, seat)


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
    kind, paid, helps = state.cards[name].kind, [], []
    for move, cost in costs:
        lacking = unpaid(state, seat, cost)
        if lacking == [kind]:
            paid.append(move)
        elif kind in lacking:
            lacking.remove(kind)
            helps.append(f"{move} will still need {cost_text(lacking)}")
    uses = [f"pays for {listed(paid)}"] * bool(paid) + helps
    return f"{name}: {'; '.join(uses) or f'{active.name} has no need of it'}"


def _play(state: State, seat: int, card: Card) -> str:
    once = " (one a turn)" * state.rules.plays_limited
    match card.kind:
        case pb.CARD_KIND_DICE_ROLL:
            return f"{card.name}{once}, 1 in 6 each: {'; '.join(die_results(state, seat))}"
        case pb.CARD_KIND_EVENT:
            return f"{card.name}, an Event{once}: {effect_text(card.effect)}"
        case pb.CARD_KIND_HEALTH_LOSS if attacks.too_early(state):
            return f"{card.name}: the opposing Active loses {POINTS} HP"
        case pb.CARD_KIND_DEFENSE_BREAK if not state.sides[other(seat)].defense:
            return f"{card.name}: does nothing, as the opposing Active has no defense"
    text = rules_text(card, state.version).removesuffix(".")
    return f"{card.name}: {text[0].lower()}{text[1:]}"


def die_results(state: State, seat: int) -> list[str]:
    """What each face would do for this seat, from 1 to 6."""
    five, six = "nothing", "nothing"
    if not attacks.too_early(state):
        damage = state.active_card(other(seat)).basic.damage
        five = f"{'must' if state.version.five_forces_attack else 'can only'} copy their basic attack ({damage})"
        six = "free special attack" + ", though barred" * bool(state.blocked_by(seat, pb.EFFECT_BLOCK_SPECIAL))
    three = f"-{POINTS} defense" if state.sides[seat].defense else f"next hit on you +{POINTS}"
    return [f"your team +{POINTS} HP", f"theirs -{POINTS} HP", three, f"+{POINTS} defense", five, six]


def _attack(state: State, seat: int, move: Attack) -> tuple[str, str]:
    made, target = attacks.damage_sum(state, seat, move), state.sides[other(seat)]
    slot = target.team[target.active]
    left = state.hp(slot) + slot.hp_marked - made.damage
    outcome = f"leaves {slot.card} {left} HP" if left > 0 else f"defeats {slot.card}"
    sort = "special" if move.special else "basic"
    return "Attack (ends the turn)", f"{move.name} ({sort}): {damage_text(made)}, {outcome}{_spent(state, move.cost)}"


def _spent(state: State, cost: Cost) -> str:
    return f"; uses up {cost_text(cost)}" if cost and state.rules.costs_consumed else ""


def _ending(state: State, seat: int) -> str:
    words = "with no attack" + ", and discard a card" * bool(state.sides[seat].hand)
    if not state.turn.health_loss:
        return words
    works = attacks.health_loss_works_alone(state, seat)
    return f"{words}; your Health Loss " + (f"takes {state.turn.health_loss} HP" if works else "is wasted")
