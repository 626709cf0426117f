"""Decks, the setup of a round, and its end."""

from collections.abc import Mapping, Sequence
from math import ceil

from match_api.cards.v1.deck_pb2 import Deck
from match_api.friends.v1 import friends_pb2 as pb
from match_api.v1.games_pb2 import Ending
from match_domain.engine.decks import deck_for, spelled_out
from match_domain.engine.events import Emitted, partly_secret
from match_domain.engine.game import Game
from match_domain.games.friends.calculation import calculate_finally, recalculate
from match_domain.games.friends.cards import DECK_SIZE
from match_domain.games.friends.effects import choices
from match_domain.games.friends.events import recurring
from match_domain.games.friends.plays import bring_into_play, turn_began
from match_domain.games.friends.state import Spot, State, spot_at
from match_domain.games.friends.swaps import offer_swaps

EXTRA_ROUNDS = 3

# A deck's name, cards and sideboard, with one name for each copy.
Spelled = tuple[str, tuple[str, ...], tuple[str, ...]]

_round_began = recurring(lambda number: pb.RoundBegan(round=number))
_turned_up = recurring(lambda seat, card: pb.FriendPlayed(seat=seat, card=card, opener=True))
_called = recurring(lambda seat: pb.OpenerCalled(seat=seat))
_first_player = recurring(lambda seat, by_coin: pb.FirstPlayerDecided(seat=seat, by_coin=by_coin))


def ready_decks(card_set: pb.CardSet) -> list[Spelled]:
    return [_spelled(deck) for deck in card_set.decks]


def _spelled(deck: Deck) -> Spelled:
    return deck.name, tuple(spelled_out(deck.cards)), tuple(spelled_out(deck.sideboard))


def take_decks(game: Game[State], brought: Mapping[int, Deck], ready: Sequence[Spelled]) -> None:
    """Give each seat its own deck, else a ready one, else one dealt from the set (FR1)."""
    for seat in game.seats:
        if seat in brought:
            game.emit_private(*_deck_taken(seat, *_spelled(brought[seat])), to=[seat])
        elif deck := deck_for(seat, {}, ready):
            game.emit_recurring(_ready_deck_taken(seat, deck))
        else:
            game.emit_private(*_deck_taken(seat, "", *_deal(game)), to=[seat])


def _deck_taken(
    seat: int, name: str, cards: Sequence[str], sideboard: Sequence[str]
) -> tuple[pb.DeckTaken, pb.DeckTaken]:
    """The public part, and the secret one."""
    public = pb.DeckTaken(seat=seat, sideboard_size=len(sideboard))
    return public, pb.DeckTaken(name=name, cards=cards, sideboard=sideboard)


@recurring
def _ready_deck_taken(seat: int, deck: Spelled) -> Emitted:
    return partly_secret(*_deck_taken(seat, *deck), [seat])


def _deal(game: Game[State]) -> tuple[list[str], list[str]]:
    """A deck and a sideboard, from as few copies of the whole set as are enough."""
    names, wanted = list(game.state.cards), 2 * DECK_SIZE
    dealt = game.chance.choose_several("deal", sorted(names * ceil(wanted / len(names))), wanted)
    return sorted(dealt[:DECK_SIZE]), sorted(dealt[DECK_SIZE:])


def begin_round(game: Game[State]) -> None:
    """Turn up each seat's opener. All are on the table before any of them acts (FR3)."""
    state = game.state
    game.emit_recurring(_round_began(state.round + 1))
    for seat in state.playing:
        opener = game.chance.choose("opener", state.sides[seat].stack.known)
        game.emit_recurring(_turned_up(seat, opener))
    game.emit_recurring(_called(state.playing[0]))


def opener_choices(state: State) -> Sequence[Spot | None]:
    opener = spot_at(state.active, 1)
    return choices(state, opener, state.card_at(opener).on_play)


def resolve_opener(game: Game[State], chosen: Spot | None) -> None:
    bring_into_play(game, spot_at(game.state.active, 1), chosen)
    call_next_opener(game)


def call_next_opener(game: Game[State]) -> None:
    """Call on the next opener to act. After the last of them, the largest stack starts (FR3)."""
    state = game.state
    if (following := state.seat_after(state.active)) > state.active:
        game.emit_recurring(_called(following))
        return
    most = max(state.stack_sizes())
    largest = [seat for seat in state.playing if state.sides[seat].stack.size == most]
    tied = len(largest) > 1
    first = game.chance.choose("coin", largest) if tied else largest[0]
    game.emit_recurring(_first_player(first, tied))
    recalculate(game)
    game.emit_recurring(turn_began(first))


def end_round(game: Game[State]) -> None:
    """Score the round. Once the agreed rounds are played a sole leader wins, and a tie gets up to three more (FR16)."""
    state = game.state
    leader, gain = calculate_finally(game)
    best = max(state.sides[seat].lasting_prestige for seat in state.playing)
    leaders = [seat for seat in state.playing if state.sides[seat].lasting_prestige == best]
    if state.round >= state.rounds and len(leaders) == 1:
        game.finish(leaders, "lasting_prestige")
    elif state.round >= state.rounds + EXTRA_ROUNDS:
        game.finish_drawn(leaders, "round_limit", Ending.ENDING_CAP)
    else:
        offer_swaps(game, leader, gain)
