"""Guesses at the face-down cards, hands and decks that a viewer has not seen."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from random import Random

from google.protobuf.message import Message

from match_api.cards.v1.playing_card_pb2 import PlayingCard
from match_api.royal_four_ces.v1 import royal_four_ces_pb2 as pb
from match_domain.engine.game import Game, GameSetup, other
from match_domain.engine.lookahead import FillIn
from match_domain.engine.pile import Pile
from match_domain.engine.playing_cards import PACK, TEN, Card, card_of
from match_domain.games.royal_four_ces.field import attack_value
from match_domain.games.royal_four_ces.payments import can_complete, grid_payers
from match_domain.games.royal_four_ces.state import Phase, State

# Seats lead with their strong cards. One that is a rank higher is so much likelier to have moved first.
_LEADS = 1.25
# The most guesses at a payment under way. The first nearly always fits, and the true cards do.
_TRIES = 10_000


def guesser(game: Game[State], setup: GameSetup, viewer: int, sent: Iterable[Message]) -> FillIn[State]:
    histories = {seat: _History() for seat in game.seats if seat != viewer}
    for event in sent:
        for told in (event.attacker, event.defender) if isinstance(event, pb.FieldClash) else (event,):
            if history := histories.get(getattr(told, "seat", 0)):
                history.note(told)
    unseen = [_Unseen(game.state, seat, history) for seat, history in histories.items()]

    def fill_in(state: State, rng: Random) -> None:
        for cards in unseen:
            cards.fill_in(state, rng)

    return fill_in


@dataclass(eq=False)
class _Change:
    """Cards that entered or left the hand."""

    count: int
    # Which deck they were drawn from: 0 until the first restock, and so on. None for a card that is still face down.
    deck: int | None


@dataclass
class _History:
    """What everyone saw of one seat's cards. Discards are public, so all know what a restocked deck holds (RF27)."""

    restocks: int = 0
    # The last deck that each card went into, unless that is the first.
    decks: dict[Card, int] = field(default_factory=dict)
    discards: list[Card] = field(default_factory=list)
    hand: list[_Change] = field(default_factory=list)
    # By where they stand: the face-down cards that were added, and those that have moved, with which moved first.
    added: dict[str, _Change] = field(default_factory=dict)
    moved: dict[str, int] = field(default_factory=dict)
    moves: int = 0

    def note(self, event: Message) -> None:
        match event:
            case pb.CardMoved():
                self.moves += 1
                self.moved[event.target] = self.moved.pop(event.origin, self.moves)
                if event.origin in self.added:
                    self.added[event.target] = self.added.pop(event.origin)
            case pb.CardsDrawn():
                self.hand.append(_Change(event.count, self.restocks))
            case pb.CardPlaced():
                # Every card that was drawn before this is placed.
                self.hand.clear()
            case pb.CardAdded():
                self.added[event.space] = _Change(-1, None)
                self.hand.append(self.added[event.space])
            case pb.Fighter() | pb.CardWounded():
                self._shown(event.card, event.space)
            case pb.CardFell():
                self._discarded(event.card, event.space)
            case pb.StrikePaid():
                for term in event.terms:
                    self._discarded(term.card, term.space)
            case pb.CounterRolled() | pb.CardDiscarded():
                self._discarded(event.card)
            case pb.HandRefreshed():
                for card in event.cards:
                    self._discarded(card)
            case pb.DeckRestocked():
                self.restocks += 1
                self.decks |= dict.fromkeys(self.discards, self.restocks)
                self.discards.clear()

    def deck_of(self, card: Card) -> int:
        return self.decks.get(card, 0)

    def _shown(self, card: PlayingCard, space: str) -> None:
        if space in self.added:
            self.added.pop(space).deck = self.deck_of(card_of(card))

    def _discarded(self, card: PlayingCard, space: str = "") -> None:
        self.discards.append(card_of(card))
        if space:
            self._shown(card, space)
            self.moved.pop(space, None)
        else:
            self.hand.append(_Change(-1, self.deck_of(card_of(card))))

    def additions(self) -> list[tuple[str, Counter[int]]]:
        """Each face-down card that was added, oldest first, with how many of those so far can be from each deck."""
        spaces = {change: space for space, change in self.added.items()}
        held = Counter[int]()
        for change in self.hand:
            if change.deck is not None:
                held[change.deck] += change.count
        # A card that was later seen to leave the hand was not free to be added.
        spare, additions = held.copy(), []
        for change in reversed(self.hand):
            if change.deck is None:
                additions.append((spaces[change], spare.copy()))
            else:
                held[change.deck] -= change.count
                spare[change.deck] = min(spare[change.deck], held[change.deck])
        return additions[::-1]


class _Unseen:
    """One seat's unseen cards, and where each may be."""

    def __init__(self, state: State, seat: int, history: _History) -> None:
        side, lent = state.sides[seat], state.sides[other(seat)].suit
        units = {space: unit.card for space, unit in state.grid.items() if unit.seat == seat}
        seen = {*side.discards.known, *units.values()}
        dealt = state.phase is not Phase.SUITS
        cards = [card for card in PACK if card not in seen and (card.rank < TEN or (dealt and card.suit != lent))]
        self._seat, self._history, self._additions = seat, history, history.additions()
        self._royals = [card for card in cards if card.suit == side.suit and side.markers.get(card.rank)]
        self._others = [card for card in cards if card not in self._royals]
        placed = [space for space, card in units.items() if card is None and space not in history.added]
        self._placed = sorted(placed, key=lambda space: history.moved.get(space, history.moves + 1))
        self._leaders = sum(space in history.moved for space in placed)

    def fill_in(self, state: State, rng: Random) -> None:
        for _ in range(_TRIES):
            self._deal(state, rng)
            if state.phase is not Phase.PLEDGING or state.active != self._seat or _can_pay(state):
                return

    def _deal(self, state: State, rng: Random) -> None:
        side, deck_of = state.sides[self._seat], self._history.deck_of
        left = sorted(self._others, key=lambda _: rng.random())
        # Until the first turn, the hand holds the rest of the cards that are to be placed.
        wanted = len(self._placed) + (0 if state.turn else len(side.hand)) - len(self._royals)
        reserves = [card for card in left if card.rank < TEN and not deck_of(card)][:wanted]
        starting = self._in_order(self._royals + reserves, rng)
        for space, card in zip(self._placed, starting, strict=False):
            state.grid[space].card = card
        # Passing over a card must not make it likelier to come next.
        left = sorted((card for card in left if card not in reserves), key=lambda _: rng.random())
        taken = Counter[int]()
        for space, most in self._additions:
            card = rng.choice([one for one in left if one.rank < TEN and taken[deck_of(one)] < most[deck_of(one)]])
            state.grid[space].card = card
            left.remove(card)
            taken[deck_of(card)] += 1
        if self._history.restocks:
            # What the last restock did not take in can only be in the hand.
            left.sort(key=lambda card: deck_of(card) != self._history.restocks)
        in_deck = len(side.deck)
        side.deck, side.hand = Pile(left[:in_deck]), Pile(left[in_deck:] + starting[len(self._placed) :])

    def _in_order(self, cards: list[Card], rng: Random) -> list[Card]:
        """Shuffled, but with the strong ones likelier to be those that have moved."""
        cards, leaders = sorted(cards, key=lambda _: rng.random()), []
        for _ in range(self._leaders):
            leaders += rng.choices(cards, [_LEADS ** attack_value(card) for card in cards])
            cards.remove(leaders[-1])
        return leaders + cards


def _can_pay(state: State) -> bool:
    """Whether the payment from the grid can be finished, as it must be for its pledges to have been offered."""
    strike = state.strike
    payers = grid_payers(state, state.active, strike.striker)
    if not all(space in payers for space in strike.pledged):
        return False
    pledged = [payers.pop(space) for space in strike.pledged]
    return can_complete(strike.striker, pledged, payers.values())
