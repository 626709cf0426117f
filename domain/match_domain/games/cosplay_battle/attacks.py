"""Which attacks the Active has in this turn, and what they do."""

from google.protobuf.message import Message

from match_api.cosplay_battle.v1 import cosplay_battle_pb2 as pb
from match_domain.engine.game import Game, other
from match_domain.games.cosplay_battle.cards import Attack
from match_domain.games.cosplay_battle.costs import pay, unpaid
from match_domain.games.cosplay_battle.state import State

_BASIC = pb.BasicAttack()
_SPECIAL = pb.SpecialAttack()
SIGNS = {pb.EFFECT_BOOST: 1, pb.EFFECT_WEAKEN: -1}


def basic_attack(state: State, seat: int) -> Attack:
    """This turn's basic attack: after a 5 the opposing Active's, free (CB15), else a donor's (CB12) or its own."""
    if state.turn.attack_face == pb.DIE_FACE_ATTACK_SWAP:
        return state.active_card(other(seat)).basic._replace(cost=())
    side = state.sides[seat]
    return state.cards[side.team[state.turn.donor or side.active].known].basic


def special_attack(state: State, seat: int) -> Attack:
    """The Active's special attack, which is free after a 6 (CB14)."""
    special = state.active_card(seat).special
    return special._replace(cost=()) if state.turn.attack_face == pb.DIE_FACE_POWER_ATTACK else special


def special_is_barred(state: State, seat: int) -> bool:
    return state.turn.attack_face == pb.DIE_FACE_ATTACK_SWAP or bool(state.blocked_by(seat, pb.EFFECT_BLOCK_SPECIAL))


def too_early(state: State) -> bool:
    """Whether this is a round's first turn, in a version that allows no attack in it (CB4)."""
    return state.turn.number == 1 and not state.version.attack_in_first_turn


def must_attack(state: State) -> bool:
    """Whether a 5 on the die leaves the attack as the only way to end the turn (CB15)."""
    rolled_five = state.turn.attack_face == pb.DIE_FACE_ATTACK_SWAP
    return rolled_five and state.version.five_forces_attack and not too_early(state)


def health_loss_works_alone(state: State, seat: int) -> bool:
    """Whether the turn's Health Loss cards would take HP if it ended here, with no attack (CB11)."""
    return state.version.health_loss_by_choice or not attacks(state, seat)


def attacks(state: State, seat: int) -> list[Message]:
    legal: list[Message] = []
    if too_early(state):
        return legal
    if not unpaid(state, seat, basic_attack(state, seat).cost):
        legal.append(_BASIC)
    if not special_is_barred(state, seat) and not unpaid(state, seat, special_attack(state, seat).cost):
        legal.append(_SPECIAL)
    return legal


def damage_sum(state: State, seat: int, move: Attack) -> pb.AttackMade:
    """Sum up all that adds to an attack and all that blocks it (CB9, CB11, CB13, CB15)."""
    target = state.sides[other(seat)]
    effects = sum(SIGNS.get(on.effect, 0) * on.amount for on in state.effects if on.seat == seat)
    total = move.damage + state.turn.health_loss + effects + target.exposure - target.defense
    return pb.AttackMade(
        seat=seat,
        card=move.card,
        special=move.special,
        printed=move.damage,
        health_loss=state.turn.health_loss,
        effects=effects,
        exposure=target.exposure,
        defense=target.defense,
        damage=max(0, total),
    )


def attack(game: Game[State], seat: int, move: Attack) -> None:
    """Make the turn's one attack (CB4)."""
    game.emit(damage_sum(game.state, seat, move))
    pay(game, seat, move.cost)
