"""Why an event came about, where its sentence does not say. The state is as it was before the event."""

from collections.abc import Callable

from google.protobuf.message import Message

from match_api.cosplay_battle.v1 import cosplay_battle_pb2 as pb
from match_domain.engine.game import other
from match_domain.games.cosplay_battle import attacks
from match_domain.games.cosplay_battle.costs import unpaid
from match_domain.games.cosplay_battle.state import State

_FIRST_TURN = "Nobody attacks in the first turn."


def reason(state: State, name: Callable[[int], str], event: Message) -> str:
    match event:
        case pb.DieRolled() if event.face in (pb.DIE_FACE_ATTACK_SWAP, pb.DIE_FACE_POWER_ATTACK):
            return _attack_face(state, name, event)
        case pb.CardDiscarded():
            return f"{_why_no_attack(state, event.seat)} A turn with no attack costs a card.".lstrip()
        case pb.HealthLossDealt():
            why = "the turn had no attack" if state.version.health_loss_by_choice else "no attack could be made"
            return f"It works on its own, as {why}."
        case pb.TurnEnded() if state.turn.health_loss:
            return "It works on its own only when no attack can be made, and one could."
        case pb.AttackMade():
            return _attack(state, event)
        case pb.BenchKept() if not state.sides[event.seat].face_down():
            return "No card is face down for it to replace."
        case pb.ActiveEntered() if len(state.sides[event.seat].living()) == 1:
            return "It is the team's last card."
        case pb.DeckRestocked():
            return "A card was due, and the deck was empty."
        case pb.CardsRanOut():
            return "That ends the round, and the team with more HP wins it."
    return ""


def _attack_face(state: State, name: Callable[[int], str], event: pb.DieRolled) -> str:
    if attacks.too_early(state):
        return "That does nothing, as nobody attacks in the first turn."
    if event.face == pb.DIE_FACE_ATTACK_SWAP:
        return f"{name(event.seat)} has to make it." * state.version.five_forces_attack
    source = state.blocked_by(event.seat, pb.EFFECT_BLOCK_SPECIAL)
    return source and f"{source} still rules it out."


def _why_no_attack(state: State, seat: int) -> str:
    if attacks.too_early(state):
        return _FIRST_TURN
    return "" if attacks.attacks(state, seat) else "The attached cards paid for no attack that was open."


def _attack(state: State, event: pb.AttackMade) -> str:
    reasons = []
    if event.special and unpaid(state, event.seat, state.active_card(event.seat).special.cost):
        reasons.append("The 6 waived its cost.")
    if event.exposure:
        reasons.append(f"A 3 on the die left {state.active_card(other(event.seat)).name} exposed.")
    return " ".join(reasons)
