"""What a seat's open play has told of its deck, in this round and in earlier ones."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from google.protobuf.message import Message

from match_api.cosplay_battle.v1 import cosplay_battle_pb2 as pb
from match_domain.games.cosplay_battle.events import HANDLERS
from match_domain.games.cosplay_battle.state import TEAM_SIZE, State

_LEAVING_THE_HAND = frozenset((pb.CardPlayed, pb.CardAttached, pb.CardDiscarded))
_TURNING_UP = frozenset((pb.ActiveEntered, pb.ActiveSwitched, pb.AttackBorrowed, pb.CardDefeated, pb.CardRevealed))


@dataclass(slots=True)
class Member:
    """One Player Card that has lain in a slot."""

    card: str | None = None
    # Its printed HP is above this, or it would have been turned up (CB7).
    survived: int = 0


class Holding(NamedTuple):
    """The deck list has all these Action Cards, but for at most `doubtful` of them."""

    cards: Counter[str]
    doubtful: int


@dataclass(slots=True)
class Memory:
    # Each holds Player Cards that are different cards: a team by slot, and then any card that it had just replaced.
    line_ups: list[list[Member]] = field(default_factory=list)
    holdings: list[Holding] = field(default_factory=list)
    # The Action Cards that have lain open in this round and since the deck's last restock, and those restocked (CB20).
    open: Counter[str] = field(default_factory=Counter)
    restocked: Counter[str] = field(default_factory=Counter)
    drawn_since: int = 0

    def note(self, before: State, seat: int, event: Message) -> None:
        kind = type(event)
        if kind in _LEAVING_THE_HAND:
            self.open[event.card] += 1  # type: ignore[attr-defined]
        elif kind in _TURNING_UP:
            self.line_ups[-1][event.slot - 1].card = event.card  # type: ignore[attr-defined]
        elif isinstance(event, pb.CardsDrawn):
            self.note_restocked_hand()
            self.drawn_since += event.count
        elif isinstance(event, pb.DeckRestocked):
            self.note_open_cards()
            self.restocked, self.drawn_since = Counter(before.sides[seat].discards.known), 0
            self.open -= self.restocked
        elif isinstance(event, pb.TeamDealt):
            self.note_open_cards()
            self.open, self.restocked = Counter(), Counter()
            self.line_ups.append([Member() for _ in range(TEAM_SIZE)])
        elif isinstance(event, pb.BenchReplaced):
            team = self.line_ups[-1][:TEAM_SIZE]
            self.line_ups.append([*team, team[event.slot - 1]])
            self.line_ups[-1][event.slot - 1] = Member(survived=-before.sides[seat].team[event.slot].hp_change)

    def note_losses(self, state: State, seat: int) -> None:
        for member, slot in zip(self.line_ups[-1], state.sides[seat].team.values(), strict=False):
            member.survived = max(member.survived, -slot.hp_change)

    def note_open_cards(self) -> None:
        self.holdings.append(Holding(self.open.copy(), 0))
        self.note_restocked_hand()

    def note_restocked_hand(self) -> None:
        """A card shown since a restock is not one of those restocked, unless it was drawn again."""
        if self.restocked:
            self.holdings.append(Holding(self.open + self.restocked, self.drawn_since))


def memories(known: State, seats: Iterable[int], sent: Iterable[Message]) -> dict[int, Memory]:
    state, of_seat = State(known.cards, known.rules, known.version), {seat: Memory() for seat in seats}
    for event in sent:
        seat = getattr(event, "seat", 0)
        if seat in of_seat:
            of_seat[seat].note(state, seat, event)
        if type(event) in HANDLERS:
            HANDLERS[type(event)](state, event)
        if isinstance(event, pb.HpSettled):
            for seat, memory in of_seat.items():
                memory.note_losses(state, seat)
    for memory in of_seat.values():
        memory.note_open_cards()
    return of_seat
