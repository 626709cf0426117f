"""The table, and how each event changes it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from google.protobuf.message import Message

from match_api.cosplay_battle.v1 import cosplay_battle_pb2 as pb
from match_domain.engine.decks import spelled_out
from match_domain.engine.game import other
from match_domain.engine.pile import Pile
from match_domain.games.cosplay_battle.cards import Card, Catalogue

TEAM_SIZE = 4
HAND_SIZE = 7


class Phase(Enum):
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
    # CB18, CB19: kept apart from the printed HP, as it is public and stays when the card is replaced.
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
    # G6: the next Active's slot while the other seat is still choosing; 0 for a viewer who may not see it.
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


@dataclass(slots=True)
class State:
    cards: Catalogue
    rules: HouseRules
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

    def apply(self, event: Message) -> None:
        match event:
            case pb.CardPlayed():
                self.sides[event.seat].hand.take(event.card)
                self.turn.played.append(event.card)
                self.turn.acted = True
            case pb.CardAttached():
                side = self.sides[event.seat]
                side.hand.give(side.attached, event.card)
                self.turn.acted = True
            case pb.CardsDrawn():
                side = self.sides[event.seat]
                side.deck.give_several(side.hand, event.count, event.cards)
                if self.phase is Phase.DRAWING:
                    self.phase = Phase.PLAYING
            case pb.TurnBegan():
                self.phase, self.turn = Phase.DRAWING, Turn(event.turn, event.seat)
                self.effects = [lasting for lasting in self.effects if lasting.owner != event.seat]
            case pb.TurnEnded():
                for card in self.turn.played:
                    self.sides[event.seat].discards.add(card)
                self.phase, self.turn = Phase.BETWEEN_TURNS, Turn(self.turn.number, event.seat)
            case pb.DrawSkipped():
                self.phase = Phase.PLAYING
            case pb.DiscardDue():
                self.phase = Phase.DISCARDING
            case pb.CardDiscarded():
                side = self.sides[event.seat]
                side.hand.give(side.discards, event.card)
            case pb.DeckRestocked():
                side = self.sides[event.seat]
                side.discards.give_all(side.deck)
            case _:
                self._apply_to_fight(event)

    def _apply_to_fight(self, event: Message) -> None:
        match event:
            case pb.DefenseChanged():
                self.sides[event.seat].defense = event.defense
            case pb.HpMarked():
                for number in event.slots:
                    self.sides[event.seat].team[number].hp_marked += event.amount
            case pb.HpSettled():
                for change in event.changes:
                    slot = self.sides[change.seat].team[change.slot]
                    slot.hp_change += change.amount
                    slot.hp_marked = 0
            case pb.HealthLossReadied():
                self.turn.health_loss = event.total
            case pb.HealthLossDealt():
                self._hit(other(event.seat), event.amount)
            case pb.AttackMade():
                target = self._hit(other(event.seat), event.damage)
                target.defense = target.exposure = 0
            case pb.DieRolled():
                if event.face in (pb.DIE_FACE_ATTACK_SWAP, pb.DIE_FACE_POWER_ATTACK):
                    self.turn.attack_face = event.face
            case pb.ActiveExposed():
                self.sides[event.seat].exposure = event.exposure
            case pb.AttackBorrowed():
                self._turn_up(event.seat, event.slot, event.card)
                self.turn.donor = event.slot
            case pb.AbilityUsed():
                side = self.sides[event.seat]
                side.team[side.active].ability_used = self.turn.acted = True
            case pb.CostPaid() | pb.CardsDetached():
                side = self.sides[event.seat]
                side.attached.give_several(side.discards, len(event.cards), event.cards)
            case pb.EffectBegan():
                new = event.lasting
                self.effects.append(Lasting(new.owner, new.seat, new.source, new.effect, new.amount))
            case _:
                self._apply_to_teams(event)

    def _apply_to_teams(self, event: Message) -> None:
        match event:
            case pb.PlayerCardDrawn():
                self.phase, self.turn.drawn = Phase.REPLACING, event.card or None
                self.sides[event.seat].player_pile.take(self.turn.drawn)
            case pb.BenchKept():
                self._shuffle_back(event.seat, self.turn.drawn)
            case pb.BenchReplaced():
                slot = self.sides[event.seat].team[event.slot]
                replaced, slot.card = slot.card, self.turn.drawn
                self._shuffle_back(event.seat, replaced)
            case pb.ActiveChosen():
                self.sides[event.seat].chosen = event.slot
            case pb.ActiveEntered() | pb.ActiveSwitched():
                self._turn_up(event.seat, event.slot, event.card)
                self._set_active(event.seat, event.slot)
            case pb.CardDefeated():
                self._turn_up(event.seat, event.slot, event.card).defeated = True
                if self.sides[event.seat].active == event.slot:
                    self._set_active(event.seat, 0)
            case pb.CardRevealed():
                self._turn_up(event.seat, event.slot, event.card)
            case pb.DeckPresented():
                cards = tuple(spelled_out(event.cards))
                self.deck_lists[event.seat] = DeckList(event.player_cards, event.action_cards, cards)
            case pb.RoundBegan():
                self.round, self.turn, self.effects = event.round, Turn(), []
                self.sides = {seat: self._fresh_side(listed) for seat, listed in self.deck_lists.items()}
            case pb.TeamDealt():
                self._deal(self.sides[event.seat], event.cards or [None] * TEAM_SIZE)
            case pb.RoundEnded():
                self.phase = Phase.BETWEEN_TURNS
                self.round_winners.append(event.winner)

    def _hit(self, seat: int, amount: int) -> Side:
        side = self.sides[seat]
        side.team[side.active].hp_marked -= amount
        self.turn.health_loss = 0
        return side

    def _shuffle_back(self, seat: int, card: str | None) -> None:
        self.sides[seat].player_pile.add(card)
        self.phase, self.turn.drawn = Phase.PLAYING, None

    def _turn_up(self, seat: int, number: int, card: str) -> Slot:
        slot = self.sides[seat].team[number]
        slot.card, slot.face_up = card, True
        return slot

    def _set_active(self, seat: int, number: int) -> None:
        side = self.sides[seat]
        side.attached.give_all(side.discards)
        side.active, side.chosen, side.defense, side.exposure = number, None, 0, 0

    def _fresh_side(self, listed: DeckList) -> Side:
        players = [name for name in listed.cards if self.cards[name].kind == pb.CARD_KIND_PLAYER]
        actions = [name for name in listed.cards if self.cards[name].kind != pb.CARD_KIND_PLAYER]
        return Side(
            player_pile=Pile(players, unknown=listed.player_cards - len(players)),
            deck=Pile(actions, unknown=listed.action_cards - len(actions)),
        )

    def _deal(self, side: Side, cards: Iterable[str | None]) -> None:
        for number, card in enumerate(cards, 1):
            side.player_pile.take(card)
            side.team[number] = Slot(card)
