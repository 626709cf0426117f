"""Says which rule stands against an action that is not legal. It reads nothing that the seat cannot see."""

from google.protobuf.message import Message

from match_api.cosplay_battle.v1 import cosplay_battle_pb2 as pb
from match_domain.engine.errors import MatchError, illegal
from match_domain.engine.hands import not_held
from match_domain.engine.text import either
from match_domain.games.cosplay_battle.attacks import basic_attack, special_attack, too_early
from match_domain.games.cosplay_battle.card_text import cost_text, kind_name
from match_domain.games.cosplay_battle.cards import ONCE_A_TURN, Attack, Effect
from match_domain.games.cosplay_battle.costs import unpaid
from match_domain.games.cosplay_battle.drawing import drawn_hp
from match_domain.games.cosplay_battle.state import Phase, Side, State


def objection(state: State, seat: int, action: Message) -> MatchError:
    side = state.sides[seat]
    match state.phase:
        case Phase.BETWEEN_TURNS:
            rule = "CB17" if state.turn.number else "CB2"
            return illegal(rule, f"An Active must be chosen now, from slot {either(side.living())}.")
        case Phase.DRAWING:
            return illegal("CB3", "The turn starts with a card from the Action Deck or the Player pile.")
        case Phase.REPLACING if isinstance(action, pb.Replace):
            return _against_replacing(state, seat, action.slot)
        case Phase.REPLACING:
            return illegal("CB18", "The Player Card just drawn must first replace a face-down one, or go back.")
        case Phase.DISCARDING:
            refusal = not_held(side.hand, action.card, "CB8") if isinstance(action, pb.Discard) else None
            return refusal or illegal("CB8", "A turn with no attack and no switch ends with a discard.")
        case Phase.PLAYING:
            return _against_play(state, seat, action)


def _against_play(state: State, seat: int, action: Message) -> MatchError:
    side = state.sides[seat]
    match action:
        case pb.Attach():
            never = illegal("CB5", "A Dice Roll or an Event pays for nothing. Play it instead.")
            return not_held(side.hand, action.card, "CB5") or never
        case pb.Play():
            return not_held(side.hand, action.card, "CB5") or _against_playing(state, action.card)
        case pb.SwapAttack():
            return not_held(side.hand, action.card, "CB12") or _against_swap(state, side, action)
        case pb.UseAbility() if side.team[side.active].ability_used:
            return illegal("CB6", f"{state.active_card(seat).name} has used its ability in this round.")
        case pb.UseAbility():
            blocked = _blocked(state, seat, pb.EFFECT_BLOCK_ABILITY, "abilities")
            return blocked or _against_cost(state, seat, state.active_card(seat).effect)
        case pb.BasicAttack() | pb.SpecialAttack() if too_early(state):
            return illegal("CB4", "Nobody attacks in a round's first turn.")
        case pb.EndTurn():
            return illegal("CB15", "After a 5 on the die, the turn must end with the opposing Active's basic attack.")
        case pb.BasicAttack():
            return _against_cost(state, seat, basic_attack(state, seat))
        case pb.SpecialAttack() if state.turn.attack_face == pb.DIE_FACE_ATTACK_SWAP:
            return illegal("CB15", "After a 5 on the die, the only attack is the opposing Active's basic one.")
        case pb.SpecialAttack():
            blocked = _blocked(state, seat, pb.EFFECT_BLOCK_SPECIAL, "special attacks")
            return blocked or _against_cost(state, seat, special_attack(state, seat))
        case pb.Switch() | pb.ChooseActive() if state.turn.acted:
            return illegal("CB16", "A switch takes the whole turn, so nothing may be done before it.")
        case pb.Switch():
            return _blocked(state, seat, pb.EFFECT_BLOCK_SWITCH, "switching") or _not_benched(side, "CB16")
        case pb.ChooseActive():
            return illegal("CB16", "The seat has an Active. Only a switch can change it.")
        case pb.Replace() | pb.KeepBench():
            return illegal("CB18", "The bench can change only right after a draw from the Player pile.")
        case pb.Discard():
            return illegal("CB8", "A card is discarded only after ending a turn with no attack.")
    return illegal("CB3", "This turn's draw is over. Attach, play, use the ability, attack or end the turn.")


def _against_replacing(state: State, seat: int, number: int) -> MatchError:
    face_down = state.sides[seat].face_down()
    if number not in face_down:
        return illegal("CB18", f"Only a face-down card can be replaced: slot {either(face_down)}.")
    hp = drawn_hp(state, seat, number)
    return illegal("CB18", f"Slot {number}'s losses would leave the new card {hp} HP. It needs at least 1.")


def _against_playing(state: State, name: str) -> MatchError:
    kind = state.cards[name].kind
    if kind in ONCE_A_TURN:
        return illegal("CB13", f"A seat plays one {kind_name(kind)} in a turn, and this turn has had it.")
    if kind == pb.CARD_KIND_ATTACK_SWAP:
        return illegal("CB12", "An Attack Swap is played with SwapAttack, which names a benched card.")
    return illegal("CB5", "A Power Attack has no effect of its own. Attach it instead.")


def _against_swap(state: State, side: Side, action: pb.SwapAttack) -> MatchError:
    if state.cards[action.card].kind != pb.CARD_KIND_ATTACK_SWAP:
        return illegal("CB12", f"Borrowing an attack takes an Attack Swap card, not {action.card}.")
    return _not_benched(side, "CB12")


def _not_benched(side: Side, rule: str) -> MatchError:
    choice = f"slot {either(side.bench())}" if side.bench() else "none is left"
    return illegal(rule, f"That takes a living card on the bench: {choice}.")


def _blocked(state: State, seat: int, block: pb.Effect.ValueType, what: str) -> MatchError | None:
    source = state.blocked_by(seat, block)
    return illegal("CB13", f"{source} rules out {what} in this turn.") if source else None


def _against_cost(state: State, seat: int, move: Attack | Effect) -> MatchError:
    lacking = cost_text(unpaid(state, seat, move.cost))
    return illegal("CB5", f"{move.name} costs {cost_text(move.cost)}. Attach another {lacking} first.")
