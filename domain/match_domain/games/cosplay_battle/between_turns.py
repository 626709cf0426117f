"""How a turn ends, who is Active after it, and how the next begins."""

from match_api.cosplay_battle.v1 import cosplay_battle_pb2 as pb
from match_domain.engine.game import Game, other
from match_domain.engine.messages import shared
from match_domain.games.cosplay_battle import attacks, rounds
from match_domain.games.cosplay_battle.cards import Attack
from match_domain.games.cosplay_battle.drawing import draw, draw_for_turn
from match_domain.games.cosplay_battle.state import HAND_SIZE, State

_choose_active = shared(pb.ChooseActive)
_switch = shared(pb.Switch)
_discard = shared(pb.Discard)


def choosers(state: State) -> list[int]:
    """The seats that have yet to name an Active. One with a single card left is not asked."""
    return [
        seat for seat, side in state.sides.items() if not side.active and side.chosen is None and len(side.living()) > 1
    ]


def candidates(state: State, seat: int) -> list[pb.ChooseActive]:
    return [_choose_active(slot=number) for number in state.sides[seat].living()]


def choose_active(game: Game[State], seat: int, number: int) -> None:
    """Name the next Active (CB2, CB17). While the other seat is choosing too, the choice stays hidden (G6)."""
    if other(seat) in choosers(game.state):
        game.emit_private(pb.ActiveChosen(seat=seat), pb.ActiveChosen(slot=number), to=[seat])
    else:
        _begin_next_turn(game, {seat: number})


def _begin_next_turn(game: Game[State], just_chosen: dict[int, int]) -> None:
    state = game.state
    for seat, side in state.sides.items():
        if not side.active:
            number = just_chosen.get(seat) or side.chosen or side.living()[0]
            game.emit(pb.ActiveEntered(seat=seat, slot=number, card=side.team[number].known))
    seat = other(state.turn.seat) if state.turn.number else rounds.decide_first_player(game)
    game.emit(pb.TurnBegan(seat=seat, turn=state.turn.number + 1))
    if state.turn.number > state.version.turns_before_running_out and not cards_left(state, seat):
        game.emit(pb.CardsRanOut(seat=seat))
        rounds.end_on_hp(game, pb.ROUND_ENDING_RAN_OUT)
    else:
        draw_for_turn(game, seat)


def cards_left(state: State, seat: int) -> int:
    """The cards that keep a seat from running out. Any card in hand has a use, so sizes alone decide (CB22)."""
    side = state.sides[seat]
    players = len(side.player_pile) if state.version.player_pile_counts else 0
    return len(side.hand) + len(side.deck) + len(side.discards) + players


def switches(state: State, seat: int) -> list[pb.Switch]:
    """The switches on offer, which is only before anything else is done (CB16)."""
    if state.turn.acted or state.blocked_by(seat, pb.EFFECT_BLOCK_SWITCH):
        return []
    return [_switch(slot=number) for number in state.sides[seat].bench()]


def switch(game: Game[State], seat: int, number: int) -> None:
    game.emit(pb.ActiveSwitched(seat=seat, slot=number, card=game.state.sides[seat].team[number].known))
    close_turn(game, seat)


def end_with_attack(game: Game[State], seat: int, move: Attack) -> None:
    attacks.attack(game, seat, move)
    close_turn(game, seat)


def end_without_attack(game: Game[State], seat: int) -> None:
    """End the turn at the cost of a card (CB8). With one card in hand there is nothing to ask."""
    hand = game.state.sides[seat].hand
    if len(hand) > 1:
        game.emit(pb.DiscardDue(seat=seat))
    elif hand:
        discard(game, seat, hand.known[0])
    else:
        close_turn(game, seat)


def discards(state: State, seat: int) -> list[pb.Discard]:
    return [_discard(card=name) for name in state.sides[seat].hand.distinct()]


def discard(game: Game[State], seat: int, card: str) -> None:
    game.emit(pb.CardDiscarded(seat=seat, card=card))
    close_turn(game, seat)


def close_turn(game: Game[State], seat: int) -> None:
    """Close a turn: leftover Health Loss (CB11), HP and defeats (CB7), the refill (CB3), then promotions (CB17)."""
    state = game.state
    if state.turn.health_loss and attacks.health_loss_works_alone(state, seat):
        game.emit(pb.HealthLossDealt(seat=seat, amount=state.turn.health_loss))
    game.emit(pb.TurnEnded(seat=seat))
    _settle_hp(game)
    if not all(side.living() for side in state.sides.values()):
        rounds.end_by_defeat(game)
    elif state.turn.number >= state.rules.max_turns:
        rounds.end_on_hp(game, pb.ROUND_ENDING_TURN_LIMIT)
    else:
        draw(game, seat, HAND_SIZE - len(state.sides[seat].hand))
        if not choosers(state):
            _begin_next_turn(game, {})


def _settle_hp(game: Game[State]) -> None:
    state = game.state
    changes = [
        pb.HpChange(seat=seat, slot=number, amount=slot.hp_marked)
        for seat, side in state.sides.items()
        for number, slot in side.team.items()
        if slot.hp_marked
    ]
    if changes:
        game.emit(pb.HpSettled(changes=changes))
    for change in changes:
        slot = state.sides[change.seat].team[change.slot]
        if not state.hp(slot):
            game.emit(pb.CardDefeated(seat=change.seat, slot=change.slot, card=slot.known))
