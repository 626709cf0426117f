"""Positions written as text. Seat 1 plays Hearts from the low rows, seat 2 Spades from the high ones."""

from match_api.royal_four_ces.v1 import royal_four_ces_pb2 as pb
from match_domain.engine.pile import Pile
from match_domain.engine.playing_cards import SUITS
from match_domain.games.royal_four_ces.state import ROYALS, Phase, Unit
from tests.support.playing_cards import RANK_OF, card
from tests.support.scenario import Scenario

CLUBS, DIAMONDS, HEARTS, SPADES = SUITS


def cards(text):
    return sorted(map(card, text.split()))


def shown(text):
    return [one.shown for one in cards(text)]


def move(origin, target):
    return pb.Move(origin=origin, target=target)


def add(text, space):
    return pb.Add(card=card(text).shown, space=space)


def strike(striker, payment):
    return pb.StrikeFromHand(striker=RANK_OF[striker], cards=shown(payment))


def counter(text):
    return pb.Counter(card=card(text).shown)


def spread(**points):
    return pb.Spread(shares=[pb.Share(space=space, points=share) for space, share in points.items()])


class Table(Scenario):
    """Seat 1's turn. `own` and `enemy` list cards as "9c:c3", or "Qs:c5:1" with HP. Unlisted Royals have fallen."""

    def __init__(self, own="Kh:a2", enemy="Ks:l6", hand="", enemy_hand="", actions=6, **options):
        super().__init__("royal-four-ces", **options)
        self.begin()
        state = self.state
        state.phase, state.active, state.turn, state.actions_left = Phase.TURN, 1, 1, actions
        for seat, suit, placed, held in ((1, HEARTS, own, hand), (2, SPADES, enemy, enemy_hand)):
            side = state.sides[seat]
            side.suit, side.hand, full = suit, Pile(cards(held)), side.markers
            side.markers = dict.fromkeys(ROYALS, 0)
            for text, space, *hp in (entry.split(":") for entry in placed.split()):
                state.grid[space] = Unit(seat, card(text))
                if card(text).rank in ROYALS:
                    side.markers[card(text).rank] = int(hp[0]) if hp else full[card(text).rank]
        self.rearranged()

    def at(self, space):
        return self.state.grid[space].card if space in self.state.grid else None

    def hp(self, seat, rank):
        return self.state.sides[seat].markers[RANK_OF[rank]]

    def hand(self, seat):
        return self.state.sides[seat].hand.known

    def discards(self, seat):
        return self.state.sides[seat].discards.known

    def land(self, **points):
        """Aim a strike that has gone through, and spread it."""
        events = self.do(1, pb.Aim(space=next(iter(points))))
        return self.do(1, spread(**points)) if self.asked == {1: "spread"} else events

    def lock(self, *spaces):
        self.state.locked.update(spaces)
        return self.rearranged()
