"""The two teams, with the tracking table's figures on their cards."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from match_api.cosplay_battle.v1 import cosplay_battle_pb2 as pb
from match_domain.games.cosplay_battle.card_text import full_text
from match_domain.games.cosplay_battle.scene.taps import DRAWN_PIECE, hand_piece, slot_piece
from match_domain.games.cosplay_battle.scene.words import copies, lasting_text
from match_domain.games.cosplay_battle.state import Phase, Side, State
from match_domain.scenes.parts import CardRow, Counters, Face, Part
from match_domain.scenes.wording import Values, card_backs

_UNSEEN = "A Player Card. It is turned up when it becomes Active, lends its attack or is defeated."
_FACES = {
    pb.DIE_FACE_ATTACK_SWAP: "5 (opposing basic attack only)",
    pb.DIE_FACE_POWER_ATTACK: "6 (free special attack)",
}


def table(state: State, name: Callable[[int], str]) -> list[Part]:
    parts: list[Part] = []
    if state.round_winners and state.rules.best_of > 1:
        winners: Values = [
            (f"{number}:", name(winner) if winner else "drawn") for number, winner in enumerate(state.round_winners, 1)
        ]
        parts.append(Counters("Rounds", winners))
    if state.turn.number:
        parts.append(Counters(f"{name(state.turn.seat)}'s turn", _turn(state)))
    for seat, side in state.sides.items():
        parts += _side(state, seat, side)
    return parts


def _turn(state: State) -> Values:
    turn = state.turn
    values: Values = [("Round", state.round)] if state.rules.best_of > 1 else []
    values.append(("Turn", turn.number))
    if turn.health_loss:
        values.append(("Health Loss", turn.health_loss))
    if turn.donor:
        values.append(("Basic attack from slot", turn.donor))
    if turn.attack_face:
        values.append(("Die", _FACES[turn.attack_face]))
    return values


def _side(state: State, seat: int, side: Side) -> Iterator[Part]:
    yield CardRow("Active", [_member(state, seat, side.active)] if side.active else [], seat)
    if side.attached:
        yield CardRow("Attached", _stacks(state, side.attached.known), seat)
    effects: Values = [
        (on.source, f"({lasting_text(on.effect, on.amount)})") for on in state.effects if on.seat == seat
    ]
    if effects:
        yield Counters("Under", effects, seat)
    yield CardRow("Bench", [_member(state, seat, number) for number in side.team if number != side.active], seat)
    if seat == state.turn.seat and state.phase is Phase.REPLACING:
        yield CardRow("Drawn", [replace(_face(state, state.turn.drawn, face_down=True), piece=DRAWN_PIECE)], seat)
    if seat == state.turn.seat and state.turn.played:
        yield CardRow("Played", _stacks(state, state.turn.played), seat)
    known = [_stack(state, name, count, hand_piece(seat, name)) for name, count in Counter(side.hand.known).items()]
    yield CardRow("Hand", known + card_backs(side.hand), seat)
    piles: Values = [
        ("Action Deck", len(side.deck)),
        ("Player pile", len(side.player_pile)),
        ("Discards", len(side.discards)),
    ]
    yield Counters("Piles", piles, seat)


def _member(state: State, seat: int, number: int) -> Face:
    side = state.sides[seat]
    slot = side.team[number]
    notes = [f"#{number}"]
    if slot.defeated:
        notes.append("defeated")
    elif slot.card:
        notes.append(f"HP {state.hp(slot)}")
    elif slot.hp_change:
        notes.append(f"HP {'up' if slot.hp_change > 0 else 'down'} {abs(slot.hp_change)}")
    if slot.hp_marked:
        notes.append(f"{slot.hp_marked:+} due")
    if number == side.active:
        notes += [f"defense {side.defense}"] * bool(side.defense) + [f"exposed {side.exposure}"] * bool(side.exposure)
    if slot.ability_used and not slot.defeated:
        notes.append("ability used")
    face = _face(state, slot.card, ", ".join(notes), not slot.face_up)
    return replace(face, fallen=slot.defeated, piece=slot_piece(seat, number))


def _face(state: State, card: str | None, note: str = "", face_down: bool = False) -> Face:
    return Face(card or "", note, full_text(state.cards[card], state.version) if card else _UNSEEN, face_down)


def _stacks(state: State, names: Iterable[str]) -> list[Face]:
    return [_stack(state, name, count) for name, count in Counter(names).items()]


def _stack(state: State, name: str, count: int, piece: str = "") -> Face:
    """Copies share one face, so that a long row still fits."""
    return Face(copies(name, count), text=full_text(state.cards[name], state.version), copies=count, piece=piece)
