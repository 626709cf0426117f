"""The table as it stands, in full or as one viewer knows it. Only events.py changes it."""

from dataclasses import dataclass, field
from enum import auto
from typing import NamedTuple, Self

from match_api.cosplay_battle.v1 import cosplay_battle_pb2 as pb
from match_domain.engine.copying import shallow_copy
from match_domain.engine.pile import Pile
from match_domain.engine.questions import GamePhase
from match_domain.games.cosplay_battle.cards import Card, Catalogue
from match_domain.games.cosplay_battle.versions import Version

TEAM_SIZE = 4
HAND_SIZE = 7


class Phase(GamePhase):
    # Before a round's first turn and after each turn: the time for choosing Actives.
    BETWEEN_TURNS = auto()
    DRAWING = auto()
    REPLACING = auto()
    PLAYING = auto()
    DISCARDING = auto()


class HouseRules(NamedTuple):
    costs_consumed: bool
    best_of: int
    max_turns: int
    plays_limited: bool


class DeckList(NamedTuple):
    """`cards` is empty for a viewer who may not see them."""

    player_cards: int
    action_cards: int
    cards: tuple[str, ...]


class Lasting(NamedTuple):
    owner: int
    seat: int
    source: str
    effect: pb.Effect.ValueType
    amount: int


@dataclass(slots=True)
class Slot:
    """A row of the tracking table. `card` is None for a viewer who has not seen it."""

    card: str | None
    face_up: bool = False
    # Kept apart from the printed HP, as it is public and stays when the card is replaced (CB18, CB19).
    hp_change: int = 0
    hp_marked: int = 0
    ability_used: bool = False
    defeated: bool = False

    @property
    def known(self) -> str:
        """The card, where the rules may count on knowing it: face up, in the full state, and for its owner."""
        assert self.card is not None
        return self.card


@dataclass(slots=True)
class Side:
    player_pile: Pile[str] = field(default_factory=Pile)
    deck: Pile[str] = field(default_factory=Pile)
    hand: Pile[str] = field(default_factory=Pile)
    attached: Pile[str] = field(default_factory=Pile)
    discards: Pile[str] = field(default_factory=Pile)
    team: dict[int, Slot] = field(default_factory=dict)
    # The Active's slot; 0 while there is none.
    active: int = 0
    # The next Active's slot while the other seat is still choosing (G6); 0 for a viewer who may not see it.
    chosen: int | None = None
    defense: int = 0
    exposure: int = 0

    def living(self) -> list[int]:
        return [number for number, slot in self.team.items() if not slot.defeated]

    def bench(self) -> list[int]:
        """The living cards other than the Active."""
        return [number for number, slot in self.team.items() if not slot.defeated and number != self.active]

    def face_down(self) -> list[int]:
        return [number for number, slot in self.team.items() if not slot.face_up]

    def copy(self) -> Self:
        copy = shallow_copy(self)
        copy.player_pile = self.player_pile.copy()
        copy.deck = self.deck.copy()
        copy.hand = self.hand.copy()
        copy.attached = self.attached.copy()
        copy.discards = self.discards.copy()
        copy.team = {number: shallow_copy(slot) for number, slot in self.team.items()}
        return copy


@dataclass(slots=True)
class Turn:
    number: int = 0
    seat: int = 0
    acted: bool = False
    played: list[str] = field(default_factory=list)
    health_loss: int = 0
    donor: int = 0
    attack_face: pb.DieFace.ValueType = pb.DIE_FACE_UNSPECIFIED
    # The Player Card in the seat's hand while it is REPLACING, if the viewer knows it.
    drawn: str | None = None

    def copy(self) -> Self:
        copy = shallow_copy(self)
        copy.played = self.played.copy()
        return copy


@dataclass(slots=True)
class State:
    cards: Catalogue
    rules: HouseRules
    version: Version
    deck_lists: dict[int, DeckList] = field(default_factory=dict)
    sides: dict[int, Side] = field(default_factory=lambda: {1: Side(), 2: Side()})
    round: int = 0
    # 0 for a drawn round.
    round_winners: list[int] = field(default_factory=list)
    phase: Phase = Phase.BETWEEN_TURNS
    turn: Turn = field(default_factory=Turn)
    effects: list[Lasting] = field(default_factory=list)

    def active_card(self, seat: int) -> Card:
        side = self.sides[seat]
        return self.cards[side.team[side.active].known]

    def hp(self, slot: Slot) -> int:
        return max(0, self.cards[slot.known].hp + slot.hp_change)

    def blocked_by(self, seat: int, block: pb.Effect.ValueType) -> str:
        """The name of an Event or ability that has put this block on the seat, or ""."""
        for lasting in self.effects:
            if lasting.effect == block and lasting.seat == seat:
                return lasting.source
        return ""

    def copy(self) -> Self:
        copy = shallow_copy(self)
        copy.deck_lists = self.deck_lists.copy()
        copy.round_winners = self.round_winners.copy()
        copy.turn = self.turn.copy()
        copy.effects = self.effects.copy()
        copy.sides = {seat: side.copy() for seat, side in self.sides.items()}
        return copy
