"""Drawing from either pile, and what becomes of a drawn Player Card."""

from google.protobuf.message import Message

from match_api.cosplay_battle.v1 import cosplay_battle_pb2 as pb
from match_domain.engine.game import Game
from match_domain.engine.hands import draw_batches
from match_domain.engine.messages import shared
from match_domain.games.cosplay_battle.state import Side, State

_EITHER_PILE = (pb.DrawActionCard(), pb.DrawPlayerCard())
_KEEP_BENCH = pb.KeepBench()
_replace = shared(pb.Replace)


def has_action_card_to_draw(side: Side) -> bool:
    return bool(side.deck or side.discards)


def piles(state: State, seat: int) -> tuple[Message, ...]:
    return _EITHER_PILE


def draw_for_turn(game: Game[State], seat: int) -> None:
    """Make the turn's draw, unless both piles could give a card and the seat must choose (CB3)."""
    side = game.state.sides[seat]
    if has_action_card_to_draw(side):
        if not side.player_pile:
            draw(game, seat, 1)
    elif side.player_pile:
        draw_player_card(game, seat)
    else:
        game.emit(pb.DrawSkipped(seat=seat))


def draw(game: Game[State], seat: int, count: int) -> None:
    """Draw Action Cards, restocking an empty deck. With no discards either, the seat draws short (CB20)."""
    side = game.state.sides[seat]

    def restock() -> Message | None:
        return pb.DeckRestocked(seat=seat) if side.discards else None

    for drawn in draw_batches(game, "card", side.deck, count, restock):
        game.emit_private(pb.CardsDrawn(seat=seat, count=len(drawn)), pb.CardsDrawn(cards=drawn), to=[seat])


def draw_player_card(game: Game[State], seat: int) -> None:
    """Draw a Player Card. With no face-down card to replace, it goes straight back (CB18)."""
    side = game.state.sides[seat]
    card = game.chance.choose("player card", side.player_pile.known)
    game.emit_private(pb.PlayerCardDrawn(seat=seat), pb.PlayerCardDrawn(card=card), to=[seat])
    if not side.face_down():
        game.emit(pb.BenchKept(seat=seat))


def drawn_hp(state: State, seat: int, number: int) -> int:
    """The HP that the Player Card just drawn would have in a slot (CB18)."""
    assert state.turn.drawn is not None
    return state.cards[state.turn.drawn].hp + state.sides[seat].team[number].hp_change


def replacements(state: State, seat: int) -> list[Message]:
    slots = [number for number in state.sides[seat].face_down() if drawn_hp(state, seat, number) > 0]
    return [_KEEP_BENCH, *(_replace(slot=number) for number in slots)]
