"""What a guess at the other seats' cards must remember and respect."""

from collections import Counter
from itertools import combinations, permutations
from random import Random

import pytest

from match_api.friends.v1 import friends_pb2 as pb
from match_domain.analysis.knowledge import Knowledge, asked_in
from match_domain.analysis.position import Position
from match_domain.engine.decks import spelled_out
from match_domain.games.friends.cards import house_set
from match_domain.games.friends.lookahead.deck_history import UNNAMED, DeckHistory, Period
from match_domain.games.friends.state import Phase
from match_domain.match.opening import draft_opening
from tests.domain.games.friends.judge import check_knowledge, deck_of
from tests.domain.games.friends.table import TEST_CARDS, Table, deck, friend, swap
from tests.support.matches import plan_for

OWN = deck("Two Three Four Four Seven Jab Punch Slam", "Muse Host")
WINNING = deck("Seven " * 9)


def dealt(decks=None, seed=0, **plan):
    return Position.dealt(draft_opening(plan_for("friends", **plan)), decks or {}, bytes([seed]))


def step(position, rng):
    seat = asked_in(position.game)[0]
    position.apply(seat, rng.choice(position.game.legal_actions(seat)))


def guesses(known, seat, count=10):
    guess = known.guesser()
    return [guess(Random(seed)).state.sides[seat] for seed in range(count)]


def owned(side):
    return sorted(deck_of(side) + side.sideboard.known)


def could_have_been(side, seat, events):
    """Whether any swaps lead to these lists, found by undoing each in every way."""
    cards, decks, played = Counter(owned(side)), {tuple(sorted(deck_of(side)))}, Counter()
    for event in reversed(events):
        if isinstance(event, pb.RoundBegan):
            decks, played = {one for one in decks if played <= Counter(one)}, Counter()
        elif isinstance(event, pb.FriendPlayed) and event.seat == seat:
            played[event.card] += 1
        elif isinstance(event, pb.CardsSwapped) and event.seat == seat:
            decks = {before for one in decks for before in undone(Counter(one), cards, event.count)}
    return bool(decks)


def undone(after, cards, count):
    for entered in set(combinations(after.elements(), count)):
        for left in set(permutations((cards - after).elements(), count)):
            if all(old != new for old, new in zip(left, entered, strict=True)):
                yield tuple(sorted([*(after - Counter(entered)).elements(), *left]))


@pytest.mark.parametrize("seed", range(3))
def test_a_guess_at_an_own_deck_fits_every_round_and_the_number_of_swaps_between_them(seed):
    position, rng = dealt({1: WINNING, 2: OWN}, seed, materials=TEST_CARDS, rounds=4), Random(seed)
    while position.game.result is None:
        step(position, rng)
    known = position.seen_by(1)
    events = list(known.sent())
    assert any(event.count for event in events if isinstance(event, pb.CardsSwapped))
    for side in guesses(known, 2, 4):
        assert could_have_been(side, 2, events)
        assert (len(deck_of(side)), len(side.sideboard.known)) == (9, 2)


def test_a_seat_is_taken_to_have_its_ready_deck_through_all_its_swaps():
    position, rng = dealt(rounds=6), Random(0)
    while position.game.result is None:
        step(position, rng)
    for seat, truth in position.game.state.sides.items():
        assert all(owned(side) == owned(truth) for side in guesses(position.seen_by(0), seat))


def test_another_ready_deck_is_recognised_and_only_its_hand_is_in_doubt():
    road_trip = house_set().decks[3]
    sides = guesses(dealt({2: road_trip}, seed=2).seen_by(1), 2)
    assert all(sorted(deck_of(side)) == spelled_out(road_trip.cards) for side in sides)
    assert len({tuple(side.hand.known) for side in sides}) > 1


def test_a_deck_that_no_ready_one_fits_is_made_up_around_what_was_shown():
    sides = guesses(dealt({2: deck("A " * 9)}, materials=with_ready_deck()).seen_by(1), 2)
    assert all(side.line[0].name == "A" and not side.sideboard for side in sides)
    assert len({tuple(owned(side)) for side in sides}) > 1


def with_ready_deck():
    ready = deck("B " * 9)
    ready.name = "Ready"
    return pb.CardSet(name="Few", cards=[friend(name, cost=1) for name in "ABC"], decks=[ready])


def test_a_card_shown_before_and_after_the_whole_deck_is_swapped_is_owned_twice():
    periods = [Period(0, Counter("AB")), Period(9, Counter("A"))]
    history = DeckHistory(periods, ["A", "B", *[UNNAMED] * 16], first_deck_known=False)
    cards, sideboard = history.follow(Random(0), 1)
    assert (sorted(filter(None, cards)), sorted(filter(None, sideboard))) == (["A"], ["A", "B"])


def test_a_first_deck_is_given_up_if_too_few_swaps_were_made():
    cards = [*"ABCDEFGHI", *"XY"]
    found = [
        DeckHistory([Period(0, Counter("A")), Period(swaps, Counter("XY"))], cards, first_deck_known=True).follow(
            Random(0), 20
        )
        for swaps in (1, 2)
    ]
    assert found[0] is None
    assert {"X", "Y"} < set(found[1].deck)


def test_a_set_of_one_card_is_enough():
    position = dealt(materials=pb.CardSet(name="One", cards=[friend("Only", cost=1)]), seats=4)
    assert Position.sample(position.seen_by(0), Random(0)).game.state == position.game.state


class Watched(Table):
    """Three seats, after a first round that seat 1 has won. It keeps all that seat 1 is sent."""

    def __init__(self):
        self.sent = []
        super().__init__(3)
        self.begin({1: WINNING, 2: OWN, 3: OWN})
        while self.state.phase is not Phase.BETWEEN_ROUNDS:
            # Seat 1 plays its Friends, and the others only draw and pass.
            seat = self.state.active
            self.do(seat, self.legal(seat)[0 if seat == 1 else -1])

    def play(self, cause, **dice):
        events = super().play(cause, **dice)
        self.sent += self.seen_by(1)
        return events

    def known(self):
        spec, setup = self.match.spec, self.match.setup
        game = spec.game_class(setup)
        for event in self.sent:
            game.apply(event)
        return Knowledge(spec, setup, 1, game, lambda: self.sent)


def test_swaps_that_are_chosen_but_not_made_are_invented():
    table = Watched()
    table.do(2, swap("Two", "Muse"))
    table.do(2, swap("Jab", "Host"))
    for side in guesses(table.known(), 2):
        assert len(side.leaving) == len(side.entering) == 2
        assert Counter(side.leaving) <= Counter(deck_of(side))
        assert Counter(side.entering) <= Counter(side.sideboard.known)
        assert all(old != new for old, new in zip(side.leaving, side.entering, strict=True))


def test_a_seat_that_resigns_keeps_the_cards_that_it_showed_and_drops_its_swaps():
    table = Watched()
    shown = Counter(card.name for card in table.state.sides[2].line)
    table.do(2, swap("Two", "Muse"))
    table.resign(2)
    known = table.known()
    check_knowledge(known.guesser()(Random(0)), known.game, 1)
    for side in guesses(known, 2):
        assert shown <= Counter(side.stack.known)
        assert (len(side.stack.known), side.leaving) == (9, [])
