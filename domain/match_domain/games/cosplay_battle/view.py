"""A viewer's state as the typed message that clients get."""

from match_api.cosplay_battle.v1 import cosplay_battle_pb2 as pb
from match_domain.games.cosplay_battle.state import Slot, State, Turn


def view(state: State, card_set: pb.CardSet) -> pb.View:
    message = pb.View(
        card_set=card_set,
        round=state.round,
        round_winners=state.round_winners,
        turn=_turn(state.turn) if state.turn.number else None,
        effects=[pb.LastingEffect(**lasting._asdict()) for lasting in state.effects],
    )
    for seat, side in state.sides.items():
        message.sides.add(
            seat=seat,
            team=[_slot(state, slot) for slot in side.team.values()],
            active_slot=side.active,
            chosen_slot=side.chosen,
            attached=side.attached.known,
            defense=side.defense,
            exposure=side.exposure,
            hand_size=len(side.hand),
            hand=side.hand.known,
            action_deck_size=len(side.deck),
            player_pile_size=len(side.player_pile),
            discards=side.discards.known,
        )
    return message


def _turn(turn: Turn) -> pb.Turn:
    return pb.Turn(
        number=turn.number,
        seat=turn.seat,
        acted=turn.acted,
        played=turn.played,
        health_loss=turn.health_loss,
        donor_slot=turn.donor,
        attack_face=turn.attack_face,
        drawn=turn.drawn or "",
    )


def _slot(state: State, slot: Slot) -> pb.Slot:
    return pb.Slot(
        card=slot.card or "",
        face_up=slot.face_up,
        hp=state.hp(slot) if slot.card else None,
        hp_change=slot.hp_change,
        hp_marked=slot.hp_marked,
        ability_used=slot.ability_used,
        defeated=slot.defeated,
    )
