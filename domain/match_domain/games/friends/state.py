"""The table as it stands, in full or as one viewer knows it. Only events.py changes it."""

from bisect import bisect_left
from dataclasses import dataclass, field
from enum import auto
from functools import cache, lru_cache
from typing import NamedTuple, Self

from match_api.friends.v1 import friends_pb2 as pb
from match_domain.engine.copying import quickly, shallow_copy
from match_domain.engine.messages import shared
from match_domain.engine.pile import Pile
from match_domain.engine.questions import GamePhase
from match_domain.games.friends.cards import Ability, Card, Figures


class Phase(GamePhase):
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
spot_at = lru_cache(maxsize=64)(Spot)


def spot_of(message: pb.Spot) -> Spot:
    return spot_at(message.seat, message.position)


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
        return _shown_effect(self.source, self.idea, self.chosen)


def effect_of(message: pb.LastingEffect) -> tuple[Spot, bool, Spot | None]:
    """Its source, whether it is that Friend's idea, and the Friend that was chosen for it."""
    return spot_of(message.source), message.idea, spot_if_given(message.chosen)


@shared
def _shown_effect(source: Spot, idea: bool, chosen: Spot | None) -> pb.LastingEffect:
    return pb.LastingEffect(source=source.shown, idea=idea, chosen=chosen.shown if chosen else None)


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

    def copy(self) -> Self:
        copy = shallow_copy(self)
        copy.stack = self.stack.copy()
        copy.hand = self.hand.copy()
        copy.sideboard = self.sideboard.copy()
        copy.line = self.line.copy()
        copy.leaving = self.leaving.copy()
        copy.entering = self.entering.copy()
        return copy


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
    # Every Friend in play, as its card has it and as of the latest calculation.
    as_printed: dict[Spot, Figures] = field(default_factory=dict)
    figures: dict[Spot, Figures] = field(default_factory=dict)
    counters: dict[Spot, int] = field(default_factory=dict)
    abandoned: set[Spot] = field(default_factory=set)
    # The seats that were offered swaps after this round.
    swappers: list[int] = field(default_factory=list)

    def card_at(self, spot: Spot) -> Card:
        return self.sides[spot.seat].line[spot.position - 1]

    def next_spot(self, seat: int) -> Spot:
        return spot_at(seat, len(self.sides[seat].line) + 1)

    def stack_sizes(self) -> list[int]:
        return [self.sides[seat].stack.size for seat in self.playing]

    def printed(self) -> dict[Spot, Figures]:
        return self.as_printed.copy()

    def seats_from(self, first: int) -> list[int]:
        """The playing seats in turn order, from `first` or else the next one that is playing."""
        place = bisect_left(self.playing, first)
        return self.playing[place:] + self.playing[:place]

    def seat_after(self, seat: int) -> int:
        for later in self.playing:
            if later > seat:
                return later
        return self.playing[0]

    def lasting_of(self, message: pb.LastingEffect) -> Lasting:
        return self.lasting(*effect_of(message))

    def lasting(self, source: Spot, idea: bool, chosen: Spot | None) -> Lasting:
        card = self.card_at(source)
        ability = card.idea if idea else card.on_play
        if ability is None:
            raise ValueError(f"{card.name} has no such effect")
        return quickly(Lasting, (source, idea, ability, chosen))

    def copy(self) -> Self:
        copy = shallow_copy(self)
        copy.playing = self.playing.copy()
        copy.effects = self.effects.copy()
        copy.ideas_used = self.ideas_used.copy()
        copy.as_printed = self.as_printed.copy()
        copy.figures = self.figures.copy()
        copy.counters = self.counters.copy()
        copy.abandoned = self.abandoned.copy()
        copy.swappers = self.swappers.copy()
        copy.sides = {seat: side.copy() for seat, side in self.sides.items()}
        return copy


def figures_of(message: pb.Figures) -> Figures:
    return quickly(Figures, (message.prestige, message.strike, message.resilience, message.target))


@shared
def shown_figures(spot: Spot, figures: Figures) -> pb.Figures:
    prestige, strike, resilience, target = figures
    return pb.Figures(spot=spot.shown, prestige=prestige, strike=strike, resilience=resilience, target=target)
