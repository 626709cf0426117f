"""The table, and how each event changes it."""

from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cache, lru_cache
from typing import NamedTuple

from google.protobuf.message import Message

from match_api.friends.v1 import friends_pb2 as pb
from match_api.v1.games_pb2 import SeatLeft
from match_domain.engine.pile import Pile
from match_domain.games.friends.cards import DECK_SIZE, Ability, Card, Figures


class Phase(Enum):
    OPENING = auto()
    TURNS = auto()
    BETWEEN_ROUNDS = auto()


class Spot(NamedTuple):
    seat: int
    position: int

    @property
    def shown(self) -> pb.Spot:
        return _shown(self)


@cache
def _shown(spot: Spot) -> pb.Spot:
    return pb.Spot(seat=spot.seat, position=spot.position)


# Every step of a calculation names some of these, and finding one is quicker than making it.
_spot = lru_cache(maxsize=64)(Spot)
_figures = lru_cache(maxsize=4096)(Figures)


def spot_of(message: pb.Spot) -> Spot:
    return _spot(message.seat, message.position)


def spot_if_given(message: pb.Spot) -> Spot | None:
    return spot_of(message) if message.seat else None


class Lasting(NamedTuple):
    """An entry of the list of lasting effects."""

    source: Spot
    idea: bool
    ability: Ability
    chosen: Spot | None

    @property
    def shown(self) -> pb.LastingEffect:
        chosen = self.chosen.shown if self.chosen else None
        return pb.LastingEffect(source=self.source.shown, idea=self.idea, chosen=chosen)


@dataclass(slots=True)
class Side:
    stack: Pile[str] = field(default_factory=Pile)
    hand: Pile[str] = field(default_factory=Pile)
    sideboard: Pile[str] = field(default_factory=Pile)
    line: list[Card] = field(default_factory=list)
    lasting_prestige: int = 0
    swaps_left: int = 0
    # The swaps that it has chosen and that are not yet made. Only the seat itself knows them.
    leaving: list[str] = field(default_factory=list)
    entering: list[str] = field(default_factory=list)

    def gather(self) -> None:
        self.hand.give_all(self.stack)
        for card in self.line:
            self.stack.add(card.name)
        self.line = []


@dataclass(slots=True)
class State:
    cards: dict[str, Card]
    rounds: int
    sides: dict[int, Side]
    # The seats that have not resigned, in order.
    playing: list[int]
    phase: Phase = Phase.OPENING
    round: int = 0
    # Whose turn it is, or during setup whose opener is being resolved.
    active: int = 0
    passes: int = 0
    # Newest first.
    effects: list[Lasting] = field(default_factory=list)
    ideas_used: set[Spot] = field(default_factory=set)
    # Every Friend in play, as of the latest calculation.
    figures: dict[Spot, Figures] = field(default_factory=dict)
    counters: dict[Spot, int] = field(default_factory=dict)
    abandoned: set[Spot] = field(default_factory=set)
    # The seats that were offered swaps after this round.
    swappers: list[int] = field(default_factory=list)

    def card_at(self, spot: Spot) -> Card:
        return self.sides[spot.seat].line[spot.position - 1]

    def next_spot(self, seat: int) -> Spot:
        return _spot(seat, len(self.sides[seat].line) + 1)

    def stack_sizes(self) -> list[int]:
        return [self.sides[seat].stack.size for seat in self.playing]

    def printed(self) -> dict[Spot, Figures]:
        sides = self.sides
        return {spot: sides[spot.seat].line[spot.position - 1].printed for spot in self.figures}

    def seats_from(self, first: int) -> list[int]:
        """The playing seats in turn order, from `first` or else the next one that is playing."""
        return sorted(self.playing, key=lambda seat: seat < first)

    def lasting_of(self, message: pb.LastingEffect) -> Lasting:
        source = spot_of(message.source)
        card = self.card_at(source)
        ability = card.idea if message.idea else card.on_play
        if ability is None:
            raise ValueError(f"{card.name} has no such effect")
        return Lasting(source, message.idea, ability, spot_if_given(message.chosen))

    def apply(self, event: Message) -> None:
        match event:
            case pb.FriendStruck():
                for target in event.targets:
                    self.counters[spot_of(target)] += event.counters
            case pb.EffectApplied():
                for new in event.results:
                    self.figures[spot_of(new.spot)] = figures_of(new)
            case pb.TurnBegan():
                self.active = event.seat
            case pb.CardsDrawn():
                side = self.sides[event.seat]
                side.stack.give_several(side.hand, event.count, event.cards)
                self.passes = 0
            case pb.CalculationBegan():
                self.figures, self.counters = self.printed(), dict.fromkeys(self.figures, 0)
            case pb.CalculationEnded():
                pass
            case pb.Passed():
                self.passes += 1
            case pb.FriendPlayed():
                self._play(event)
            case pb.EffectListed():
                self.effects.insert(0, self.lasting_of(event.effect))
            case pb.IdeaImplemented():
                self.ideas_used.add(Spot(event.seat, event.position))
                self.passes = 0
            case pb.CardsReturned():
                side = self.sides[event.seat]
                side.hand.give_several(side.stack, event.count, event.cards)
            case _:
                self._apply_around_turns(event)

    def _apply_around_turns(self, event: Message) -> None:
        match event:
            case pb.OpenerCalled():
                self.active = event.seat
            case pb.RoundBegan():
                self.phase, self.round, self.swappers = Phase.OPENING, event.round, []
            case pb.FirstPlayerDecided():
                self.phase, self.active = Phase.TURNS, event.seat
            case pb.FriendsAbandoned():
                self.abandoned = {spot_of(friend) for friend in event.friends}
            case pb.RoundScored():
                self.phase, self.active, self.passes = Phase.BETWEEN_ROUNDS, 0, 0
                if event.leader:
                    self.sides[event.leader].lasting_prestige += event.gain
            case pb.SwapsOffered():
                self.swappers.append(event.seat)
                self.sides[event.seat].swaps_left = event.limit
            case pb.SwapChosen():
                side = self.sides[event.seat]
                side.swaps_left -= 1
                if event.HasField("swap"):
                    side.leaving.append(event.swap.leaving)
                    side.entering.append(event.swap.entering)
            case pb.SwapsConfirmed():
                self.sides[event.seat].swaps_left = 0
            case pb.CardsGathered():
                for side in self.sides.values():
                    side.gather()
                self.effects, self.figures, self.counters = [], {}, {}
                self.ideas_used, self.abandoned = set(), set()
            case pb.CardsSwapped():
                side = self.sides[event.seat]
                side.stack.give_several(side.sideboard, event.count, event.leaving)
                side.sideboard.give_several(side.stack, event.count, event.entering)
                side.leaving, side.entering = [], []
            case pb.DeckTaken():
                side = self.sides[event.seat]
                side.stack = Pile(event.cards, DECK_SIZE - len(event.cards))
                side.sideboard = Pile(event.sideboard, event.sideboard_size - len(event.sideboard))
            case SeatLeft():
                self._leave(event.seat)

    def _play(self, event: pb.FriendPlayed) -> None:
        side, card, spot = self.sides[event.seat], self.cards[event.card], self.next_spot(event.seat)
        (side.stack if event.opener else side.hand).take(card.name)
        side.line.append(card)
        self.figures[spot], self.counters[spot], self.passes = card.printed, 0, 0

    def _leave(self, seat: int) -> None:
        """G1: its Friends go, with their effects and those that were chosen for them."""
        side = self.sides[seat]
        gone = {spot for spot in self.figures if spot.seat == seat}
        self.effects = [effect for effect in self.effects if gone.isdisjoint((effect.source, effect.chosen))]
        for spot in gone:
            del self.figures[spot], self.counters[spot]
        self.ideas_used -= gone
        self.abandoned -= gone
        side.gather()
        side.swaps_left, side.leaving, side.entering = 0, [], []
        self.swappers = [swapper for swapper in self.swappers if swapper != seat]
        self.playing.remove(seat)
        self.passes = 0


def figures_of(message: pb.Figures) -> Figures:
    return _figures(message.prestige, message.strike, message.resilience, message.target)


def shown_figures(spot: Spot, figures: Figures) -> pb.Figures:
    prestige, strike, resilience, target = figures
    return pb.Figures(spot=spot.shown, prestige=prestige, strike=strike, resilience=resilience, target=target)
