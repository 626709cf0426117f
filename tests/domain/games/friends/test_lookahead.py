"""The search, the analysis and the win chances in plain positions."""

from random import Random

import pytest

from match_api.friends.v1 import friends_pb2 as pb
from match_domain.analysis.knowledge import Knowledge
from match_domain.analysis.mistakes import judge
from match_domain.analysis.search import search
from match_domain.analysis.win_chances import win_chances
from match_domain.engine.pile import Pile
from match_domain.games.friends.greedy import greedy
from match_domain.games.friends.lookahead.shortlist import puts_off
from tests.domain.games.friends.table import Table, deck, friend, play, swap
from tests.support.scenario import Scenario

READY = deck("Rival " + "Dud " * 8)
READY.name = "Ready"
CARDS = pb.CardSet(
    name="Last cards",
    cards=[
        friend("Dud", cost=8),
        friend("Rival", p=8),
        friend("Opener", p=4),
        friend("Small", cost=1, p=3),
        friend("Other", cost=1, p=3),
        friend("Pair", cost=2, p=3),
        friend("Big", cost=3, p=5),
    ],
    decks=[READY],
)


class LastRound(Table):
    """Seat 1 is to move, with 4 Prestige against 8. Seat 2 can do nothing more, and the scores are level."""

    def __init__(self, hand, stack):
        Scenario.__init__(self, "friends", materials=CARDS)
        self.begin(opener=["Rival", "Rival"])
        self.state.round = 3
        self.arrange("Opener", "Rival", hand="Dud " * 8, sideboard="")
        self.state.sides[1].hand, self.state.sides[1].stack = Pile(hand.split()), Pile(stack.split())
        self.rearranged()

    def known(self):
        shown = [pb.FriendPlayed(seat=2, card="Rival")]
        return Knowledge(self.match.spec, self.match.setup, 1, self.game, lambda: shown)

    def chance(self):
        return win_chances(self.match.spec).of(self.game)[0]


def test_the_search_spends_its_last_cards_on_a_win_that_the_greedy_bot_misses():
    table = LastRound("Small Big", "Dud Dud Dud")
    assert greedy(table.game, 1, table.legal(1), Random(0)) == play("Small")
    assert search(table.known(), 1, Random(0)) == play("Big")


def test_throwing_a_win_away_is_charged_in_full():
    known = LastRound("Small Big", "Dud Dud Dud").known()
    assert judge(known, play("Small"), Random(0)) == (play("Big"), pytest.approx(1, abs=0.02))
    assert judge(known, play("Big"), Random(0)).loss == 0


def test_playing_for_the_one_card_that_wins_is_no_mistake_when_it_does_not_come():
    table = LastRound("Small Pair", "Other Dud")
    assert judge(table.known(), play("Pair"), Random(0)) == (play("Small"), pytest.approx(0.5, abs=0.05))
    assert judge(table.known(), play("Small"), Random(0)).loss == 0
    table.do(1, play("Small"), card="Dud")
    while table.result is None:
        table.do(table.state.active, *table.legal(table.state.active))
    assert table.result.winners == [2]


def test_a_hand_that_the_stack_can_pay_for_counts_before_it_is_played():
    assert LastRound("Big Small", "Dud Dud Dud Dud").chance() > LastRound("Dud Dud", "Dud Dud Dud Dud").chance()


def test_a_lead_counts_for_more_the_fewer_rounds_are_left():
    table, chances = LastRound("Big Small", "Dud Dud Dud Dud"), []
    table.state.sides[1].lasting_prestige = 5
    # The decks are alike, so that the rounds to come favour neither.
    table.state.sides[2].hand = Pile(["Big", "Small", *["Dud"] * 4])
    for table.state.round in (1, 3):
        chances.append(table.chance())
    assert 0.5 < chances[0] < chances[1]


def test_a_swap_is_not_compared_with_one_that_could_follow_it():
    assert puts_off(swap("Dud", "Big"), swap("Pair", "Small"))
    assert not puts_off(swap("Dud", "Big"), swap("Dud", "Small"))
    assert not puts_off(swap("Dud", "Big"), pb.ConfirmSwaps())
