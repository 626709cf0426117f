"""Guesses at the other seats' decks, sideboards, hands and unmade swaps."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from math import ceil
from random import Random

from google.protobuf.message import Message

from match_api.cards.v1.deck_pb2 import Deck
from match_api.friends.v1 import friends_pb2 as pb
from match_api.v1.games_pb2 import SeatLeft
from match_domain.engine.decks import deck_for, spelled_out
from match_domain.engine.game import Game, GameSetup
from match_domain.engine.lookahead import FillIn
from match_domain.engine.pile import Pile
from match_domain.games.friends.cards import DECK_SIZE
from match_domain.games.friends.lookahead.deck_history import UNNAMED, DeckHistory, Lists, Period
from match_domain.games.friends.state import Side, State

# How many sets of swaps are tried: once for each list that a seat may have begun with, and then for each guess.
_FIRST_TRIES = 200
_LATER_TRIES = 8


def guesser(game: Game[State], setup: GameSetup, viewer: int, sent: Iterable[Message]) -> FillIn[State]:
    periods, unmade = _read(game.seats, sent)
    guessers = {
        seat: _SideGuesser(seat, setup.materials, periods[seat], side.sideboard.size)
        for seat, side in game.state.sides.items()
        if seat != viewer
    }

    def fill_in(state: State, rng: Random) -> None:
        for seat, one in guessers.items():
            lists = one.guess(rng)
            _deal(state.sides[seat], lists, rng)
            _choose_swaps(state.sides[seat], lists, unmade[seat], rng)

    return fill_in


def _read(seats: Sequence[int], sent: Iterable[Message]) -> tuple[dict[int, list[Period]], Counter[int]]:
    """What each seat has shown between its swaps, and how many swaps it has chosen that are not yet made."""
    periods = {seat: [Period(0, Counter())] for seat in seats}
    played: Counter[tuple[int, str]] = Counter()
    unmade: Counter[int] = Counter()
    for event in sent:
        if isinstance(event, pb.FriendPlayed):
            played[event.seat, event.card] += 1
            shown = periods[event.seat][-1].shown
            shown[event.card] = max(shown[event.card], played[event.seat, event.card])
        elif isinstance(event, pb.RoundBegan):
            played.clear()
            unmade.clear()
        elif isinstance(event, pb.SwapChosen):
            unmade[event.seat] += 1
        elif isinstance(event, SeatLeft):
            unmade[event.seat] = 0
        elif isinstance(event, pb.CardsSwapped) and event.count:
            periods[event.seat].append(Period(event.count, Counter()))
    return periods, unmade


class _SideGuesser:
    """One seat's deck and sideboard. They began as a ready deck if one fits, and else as any cards of the set."""

    def __init__(self, seat: int, card_set: pb.CardSet, periods: Sequence[Period], spare: int) -> None:
        owned: Counter[str] = Counter()
        for period in periods:
            owned |= period.shown
        rng = Random(0)
        histories = _histories(_ready_lists(seat, card_set.decks, owned, spare), periods, owned, spare)
        self._history, self._found = next(
            (history, found) for history in histories if (found := history.follow(rng, _FIRST_TRIES))
        )
        # As in a deal, a card comes twice only if the set is small (FR1).
        names = [card.name for card in card_set.cards]
        self._unseen = list((Counter(names * ceil(2 * DECK_SIZE / len(names))) - owned).elements())

    def guess(self, rng: Random) -> Lists:
        deck, sideboard = self._history.follow(rng, _LATER_TRIES) or self._found
        names = rng.sample(self._unseen, deck.count(UNNAMED) + sideboard.count(UNNAMED))
        return Lists([name or names.pop() for name in deck], [name or names.pop() for name in sideboard])


def _ready_lists(seat: int, ready: Sequence[Deck], owned: Counter[str], spare: int) -> Iterator[Lists]:
    """The ready decks that have all these cards, the one that the seat would be given first."""
    given = deck_for(seat, {}, ready)
    for deck in sorted(ready, key=lambda deck: deck != given):
        lists = Lists(spelled_out(deck.cards), spelled_out(deck.sideboard))
        if len(lists.sideboard) == spare and owned <= Counter(lists.deck + lists.sideboard):
            yield lists


def _histories(
    ready: Iterable[Lists], periods: Sequence[Period], owned: Counter[str], spare: int
) -> Iterator[DeckHistory]:
    """The likeliest first. If no way through all the swaps is found, the oldest are left out: the last always fits."""
    for deck, sideboard in ready:
        yield DeckHistory(periods, deck + sideboard, first_deck_known=True)
    cards = [*owned.elements(), *[UNNAMED] * (DECK_SIZE + spare - owned.total())]
    count = len(periods)
    while count:
        yield DeckHistory(periods[-count:], cards, first_deck_known=False)
        count //= 2


def _deal(side: Side, lists: Lists, rng: Random) -> None:
    """Any card of the deck that is not in the line is as likely to be in the hand as any other."""
    rest, held = lists.deck.copy(), side.hand.size
    for card in side.line:
        rest.remove(card.name)
    rng.shuffle(rest)
    side.hand, side.stack, side.sideboard = Pile(rest[:held]), Pile(rest[held:]), Pile(lists.sideboard)


def _choose_swaps(side: Side, lists: Lists, count: int, rng: Random) -> None:
    deck, sideboard = lists.deck.copy(), lists.sideboard.copy()
    for _ in range(count):
        pairs = [(old, new) for old in deck for new in sideboard]
        leaving, entering = rng.choice([(old, new) for old, new in pairs if old != new] or pairs)
        deck.remove(leaving)
        sideboard.remove(entering)
        side.leaving.append(leaving)
        side.entering.append(entering)
