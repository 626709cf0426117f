"""How each event changes the state."""

from operator import attrgetter

from match_api.friends.v1 import friends_pb2 as pb
from match_api.v1.games_pb2 import SeatLeft
from match_domain.engine.events import EventHandlers
from match_domain.engine.pile import Pile
from match_domain.games.friends.cards import DECK_SIZE, Figures
from match_domain.games.friends.state import Phase, Side, Spot, State, effect_of, figures_of, spot_at, spot_of

HANDLERS = EventHandlers[State]()
on, on_reading, recurring = HANDLERS.on, HANDLERS.on_reading, HANDLERS.recurring

HANDLERS.changes_nothing(pb.CalculationEnded)


# Setup


def _piles_taken(event: pb.DeckTaken) -> tuple[int, Pile[str], Pile[str]]:
    cards, sideboard = event.cards[:], event.sideboard[:]
    return event.seat, Pile(cards, DECK_SIZE - len(cards)), Pile(sideboard, event.sideboard_size - len(sideboard))


@on_reading(pb.DeckTaken, _piles_taken)
def _deck_taken(state: State, taken: tuple[int, Pile[str], Pile[str]]) -> None:
    seat, stack, sideboard = taken
    side = state.sides[seat]
    side.stack, side.sideboard = stack.copy(), sideboard.copy()


@on(pb.RoundBegan)
def _round_began(state: State, event: pb.RoundBegan) -> None:
    state.phase, state.round, state.swappers = Phase.OPENING, event.round, []


@on(pb.FirstPlayerDecided)
def _first_player_decided(state: State, event: pb.FirstPlayerDecided) -> None:
    state.phase, state.active = Phase.TURNS, event.seat


# Turns


@on_reading(pb.OpenerCalled, attrgetter("seat"))
@on_reading(pb.TurnBegan, attrgetter("seat"))
def _seat_called(state: State, seat: int) -> None:
    state.active = seat


@on_reading(pb.FriendPlayed, attrgetter("seat", "card", "opener"))
def _friend_played(state: State, played: tuple[int, str, bool]) -> None:
    seat, name, opener = played
    side, card = state.sides[seat], state.cards[name]
    (side.stack if opener else side.hand).take(name)
    side.line.append(card)
    spot = spot_at(seat, len(side.line))
    state.as_printed[spot] = state.figures[spot] = card.printed
    state.counters[spot] = state.passes = 0


@on_reading(pb.IdeaImplemented, lambda event: spot_at(event.seat, event.position))
def _idea_implemented(state: State, spot: Spot) -> None:
    state.ideas_used.add(spot)
    state.passes = 0


@on_reading(pb.EffectListed, lambda event: effect_of(event.effect))
def _effect_listed(state: State, effect: tuple[Spot, bool, Spot | None]) -> None:
    state.effects.insert(0, state.lasting(*effect))


@on_reading(pb.CardsDrawn, lambda event: (event.seat, event.count, event.cards[:]))
def _cards_drawn(state: State, drawn: tuple[int, int, list[str]]) -> None:
    seat, count, cards = drawn
    side = state.sides[seat]
    side.stack.give_several(side.hand, count, cards)
    state.passes = 0


@on(pb.CardsReturned)
def _cards_returned(state: State, event: pb.CardsReturned) -> None:
    side = state.sides[event.seat]
    side.hand.give_several(side.stack, event.count, event.cards)


@on(pb.Passed)
def _passed(state: State, event: pb.Passed) -> None:
    state.passes += 1


# Calculations


@on(pb.CalculationBegan)
def _calculation_began(state: State, event: pb.CalculationBegan) -> None:
    if len(state.figures) != len(state.as_printed):
        raise ValueError("an effect acted on a Friend that is not in play")
    state.figures, state.counters = state.as_printed.copy(), dict.fromkeys(state.figures, 0)


def _new_figures(event: pb.EffectApplied) -> dict[Spot, Figures]:
    return {spot_of(new.spot): figures_of(new) for new in event.results[:]}


@on_reading(pb.EffectApplied, _new_figures)
def _effect_applied(state: State, new_figures: dict[Spot, Figures]) -> None:
    state.figures |= new_figures


def _new_counters(event: pb.FriendStruck) -> list[tuple[Spot, int]]:
    return [(spot_of(target), event.counters) for target in event.targets[:]]


@on_reading(pb.FriendStruck, _new_counters)
def _friend_struck(state: State, new_counters: list[tuple[Spot, int]]) -> None:
    for spot, counters in new_counters:
        state.counters[spot] += counters


@on_reading(pb.FriendsAbandoned, lambda event: [*map(spot_of, event.friends[:])])
def _friends_abandoned(state: State, friends: list[Spot]) -> None:
    state.abandoned = set(friends)


@on_reading(pb.RoundScored, attrgetter("leader", "gain"))
def _round_scored(state: State, scored: tuple[int, int]) -> None:
    leader, gain = scored
    state.phase, state.active, state.passes = Phase.BETWEEN_ROUNDS, 0, 0
    if leader:
        state.sides[leader].lasting_prestige += gain


# Between rounds


@on(pb.SwapsOffered)
def _swaps_offered(state: State, event: pb.SwapsOffered) -> None:
    state.swappers.append(event.seat)
    state.sides[event.seat].swaps_left = event.limit


def _swap_shown(event: pb.SwapChosen) -> tuple[int, tuple[str, str] | None]:
    swap = event.swap
    return event.seat, (swap.leaving, swap.entering) if event.HasField("swap") else None


@on_reading(pb.SwapChosen, _swap_shown)
def _swap_chosen(state: State, chosen: tuple[int, tuple[str, str] | None]) -> None:
    seat, swap = chosen
    side = state.sides[seat]
    side.swaps_left -= 1
    if swap:
        side.leaving.append(swap[0])
        side.entering.append(swap[1])


@on(pb.SwapsConfirmed)
def _swaps_confirmed(state: State, event: pb.SwapsConfirmed) -> None:
    state.sides[event.seat].swaps_left = 0


@on(pb.CardsGathered)
def _cards_gathered(state: State, event: pb.CardsGathered) -> None:
    for side in state.sides.values():
        _gather(side)
    state.effects, state.as_printed, state.figures, state.counters = [], {}, {}, {}
    state.ideas_used, state.abandoned = set(), set()


def _gather(side: Side) -> None:
    side.hand.give_all(side.stack)
    for card in side.line:
        side.stack.add(card.name)
    side.line = []


@on_reading(pb.CardsSwapped, lambda event: (event.seat, event.count, event.leaving[:], event.entering[:]))
def _cards_swapped(state: State, swapped: tuple[int, int, list[str], list[str]]) -> None:
    seat, count, leaving, entering = swapped
    side = state.sides[seat]
    side.stack.give_several(side.sideboard, count, leaving)
    side.sideboard.give_several(side.stack, count, entering)
    side.leaving, side.entering = [], []


# Seats that resign


@on(SeatLeft)
def _seat_left(state: State, event: SeatLeft) -> None:
    """Take the seat's Friends away, with their effects and those that were chosen for them (G1)."""
    seat, side = event.seat, state.sides[event.seat]
    gone = {spot for spot in state.figures if spot.seat == seat}
    state.effects = [effect for effect in state.effects if gone.isdisjoint((effect.source, effect.chosen))]
    for spot in gone:
        del state.as_printed[spot], state.figures[spot], state.counters[spot]
    state.ideas_used -= gone
    state.abandoned -= gone
    _gather(side)
    side.swaps_left, side.leaving, side.entering = 0, [], []
    state.swappers = [swapper for swapper in state.swappers if swapper != seat]
    state.playing.remove(seat)
    state.passes = 0
