"""Decks, the setup of a round, and its end."""

from collections.abc import Mapping, Sequence
from math import ceil

from match_api.cards.v1.deck_pb2 import Deck
from match_api.friends.v1 import friends_pb2 as pb
from match_api.v1.games_pb2 import Ending
from match_domain.engine.decks import deck_for, spelled_out
from match_domain.engine.game import Game
from match_domain.games.friends.calculation import calculate_finally, recalculate
from match_domain.games.friends.cards import DECK_SIZE
from match_domain.games.friends.effects import choices
from match_domain.games.friends.plays import bring_into_play
from match_domain.games.friends.state import Spot, State, spot_at
from match_domain.games.friends.swaps import offer_swaps

EXTRA_ROUNDS = 3


def take_decks(game: Game[State], brought: Mapping[int, Deck], ready: Sequence[Deck]) -> None:
    """Give each seat its own deck, else a ready one, else one dealt from the set (FR1)."""
    for seat in game.seats:
        deck = deck_for(seat, brought, ready)
        if deck is None:
            name, (cards, sideboard) = "", _deal(game)
        else:
            name, cards, sideboard = deck.name, spelled_out(deck.cards), spelled_out(deck.sideboard)
        secret = pb.DeckTaken(name=name, cards=cards, sideboard=sideboard)
        game.emit_private(pb.DeckTaken(seat=seat, sideboard_size=len(sideboard)), secret, to=[seat])


def _deal(game: Game[State]) -> tuple[list[str], list[str]]:
    """A deck and a sideboard, from as few copies of the whole set as are enough."""
    names, wanted = list(game.state.cards), 2 * DECK_SIZE
    dealt = game.chance.choose_several("deal", sorted(names * ceil(wanted / len(names))), wanted)
    return sorted(dealt[:DECK_SIZE]), sorted(dealt[DECK_SIZE:])


def begin_round(game: Game[State]) -> None:
    """Turn up each seat's opener. All are on the table before any of them acts (FR3)."""
    state = game.state
    game.emit(pb.RoundBegan(round=state.round + 1))
    for seat in state.playing:
        opener = game.chance.choose("opener", state.sides[seat].stack.known)
        game.emit(pb.FriendPlayed(seat=seat, card=opener, opener=True))
    game.emit(pb.OpenerCalled(seat=state.playing[0]))


def opener_choices(state: State) -> Sequence[Spot | None]:
    opener = spot_at(state.active, 1)
    return choices(state, opener, state.card_at(opener).on_play)


def resolve_opener(game: Game[State], chosen: Spot | None) -> None:
    bring_into_play(game, spot_at(game.state.active, 1), chosen)
    call_next_opener(game)


def call_next_opener(game: Game[State]) -> None:
    """Call on the next opener to act. After the last of them, the largest stack starts (FR3)."""
    state = game.state
    if later := [seat for seat in state.playing if seat > state.active]:
        game.emit(pb.OpenerCalled(seat=later[0]))
        return
    most = max(len(state.sides[seat].stack) for seat in state.playing)
    largest = [seat for seat in state.playing if len(state.sides[seat].stack) == most]
    tied = len(largest) > 1
    first = game.chance.choose("coin", largest) if tied else largest[0]
    game.emit(pb.FirstPlayerDecided(seat=first, by_coin=tied))
    recalculate(game)
    game.emit(pb.TurnBegan(seat=first))


def end_round(game: Game[State]) -> None:
    """Score the round. Once the agreed rounds are played a sole leader wins, and a tie gets up to three more (FR16)."""
    state = game.state
    scored = calculate_finally(game)
    best = max(state.sides[seat].lasting_prestige for seat in state.playing)
    leaders = [seat for seat in state.playing if state.sides[seat].lasting_prestige == best]
    if state.round >= state.rounds and len(leaders) == 1:
        game.finish(leaders, "lasting_prestige")
    elif state.round >= state.rounds + EXTRA_ROUNDS:
        game.finish_drawn(leaders, "round_limit", Ending.ENDING_CAP)
    else:
        offer_swaps(game, scored.leader, scored.gain)
