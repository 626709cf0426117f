"""How each event changes the state."""

from match_api.friends.v1 import friends_pb2 as pb
from match_api.v1.games_pb2 import SeatLeft
from match_domain.engine.events import EventHandlers
from match_domain.engine.pile import Pile
from match_domain.games.friends.cards import DECK_SIZE, Figures
from match_domain.games.friends.state import Phase, Side, Spot, State, figures_of, spot_at, spot_of

HANDLERS = EventHandlers[State]()
on, recurring = HANDLERS.on, HANDLERS.recurring

HANDLERS.changes_nothing(pb.CalculationEnded)


# Setup


@on(pb.DeckTaken)
def _deck_taken(state: State, event: pb.DeckTaken) -> None:
    side = state.sides[event.seat]
    side.stack = Pile(event.cards, DECK_SIZE - len(event.cards))
    side.sideboard = Pile(event.sideboard, event.sideboard_size - len(event.sideboard))


@on(pb.RoundBegan)
def _round_began(state: State, event: pb.RoundBegan) -> None:
    state.phase, state.round, state.swappers = Phase.OPENING, event.round, []


@on(pb.FirstPlayerDecided)
def _first_player_decided(state: State, event: pb.FirstPlayerDecided) -> None:
    state.phase, state.active = Phase.TURNS, event.seat


# Turns


@on(pb.OpenerCalled)
@on(pb.TurnBegan)
def _seat_called(state: State, event: pb.OpenerCalled | pb.TurnBegan) -> None:
    state.active = event.seat


@on(pb.FriendPlayed)
def _friend_played(state: State, event: pb.FriendPlayed) -> None:
    seat = event.seat
    side, card, spot = state.sides[seat], state.cards[event.card], state.next_spot(seat)
    (side.stack if event.opener else side.hand).take(card.name)
    side.line.append(card)
    state.figures[spot], state.counters[spot], state.passes = card.printed, 0, 0


@on(pb.IdeaImplemented)
def _idea_implemented(state: State, event: pb.IdeaImplemented) -> None:
    state.ideas_used.add(spot_at(event.seat, event.position))
    state.passes = 0


@on(pb.EffectListed)
def _effect_listed(state: State, event: pb.EffectListed) -> None:
    state.effects.insert(0, state.lasting_of(event.effect))


@on(pb.CardsDrawn)
def _cards_drawn(state: State, event: pb.CardsDrawn) -> None:
    side = state.sides[event.seat]
    side.stack.give_several(side.hand, event.count, event.cards)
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
    state.figures, state.counters = state.printed(), dict.fromkeys(state.figures, 0)


def _new_figures(event: pb.EffectApplied) -> dict[Spot, Figures]:
    return {spot_of(new.spot): figures_of(new) for new in event.results[:]}


@HANDLERS.on_reading(pb.EffectApplied, _new_figures)
def _effect_applied(state: State, new_figures: dict[Spot, Figures]) -> None:
    state.figures.update(new_figures)


def _new_counters(event: pb.FriendStruck) -> list[tuple[Spot, int]]:
    return [(spot_of(target), event.counters) for target in event.targets[:]]


@HANDLERS.on_reading(pb.FriendStruck, _new_counters)
def _friend_struck(state: State, new_counters: list[tuple[Spot, int]]) -> None:
    for spot, counters in new_counters:
        state.counters[spot] += counters


@on(pb.FriendsAbandoned)
def _friends_abandoned(state: State, event: pb.FriendsAbandoned) -> None:
    state.abandoned = {spot_of(friend) for friend in event.friends[:]}


@on(pb.RoundScored)
def _round_scored(state: State, event: pb.RoundScored) -> None:
    state.phase, state.active, state.passes = Phase.BETWEEN_ROUNDS, 0, 0
    if event.leader:
        state.sides[event.leader].lasting_prestige += event.gain


# Between rounds


@on(pb.SwapsOffered)
def _swaps_offered(state: State, event: pb.SwapsOffered) -> None:
    state.swappers.append(event.seat)
    state.sides[event.seat].swaps_left = event.limit


@on(pb.SwapChosen)
def _swap_chosen(state: State, event: pb.SwapChosen) -> None:
    side = state.sides[event.seat]
    side.swaps_left -= 1
    if event.HasField("swap"):
        side.leaving.append(event.swap.leaving)
        side.entering.append(event.swap.entering)


@on(pb.SwapsConfirmed)
def _swaps_confirmed(state: State, event: pb.SwapsConfirmed) -> None:
    state.sides[event.seat].swaps_left = 0


@on(pb.CardsGathered)
def _cards_gathered(state: State, event: pb.CardsGathered) -> None:
    for side in state.sides.values():
        _gather(side)
    state.effects, state.figures, state.counters = [], {}, {}
    state.ideas_used, state.abandoned = set(), set()


def _gather(side: Side) -> None:
    side.hand.give_all(side.stack)
    for card in side.line:
        side.stack.add(card.name)
    side.line = []


@on(pb.CardsSwapped)
def _cards_swapped(state: State, event: pb.CardsSwapped) -> None:
    side = state.sides[event.seat]
    side.stack.give_several(side.sideboard, event.count, event.leaving)
    side.sideboard.give_several(side.stack, event.count, event.entering)
    side.leaving, side.entering = [], []


# Seats that resign


@on(SeatLeft)
def _seat_left(state: State, event: SeatLeft) -> None:
    """Take the seat's Friends away, with their effects and those that were chosen for them (G1)."""
    seat, side = event.seat, state.sides[event.seat]
    gone = {spot for spot in state.figures if spot.seat == seat}
    state.effects = [effect for effect in state.effects if gone.isdisjoint((effect.source, effect.chosen))]
    for spot in gone:
        del state.figures[spot], state.counters[spot]
    state.ideas_used -= gone
    state.abandoned -= gone
    _gather(side)
    side.swaps_left, side.leaving, side.entering = 0, [], []
    state.swappers = [swapper for swapper in state.swappers if swapper != seat]
    state.playing.remove(seat)
    state.passes = 0
