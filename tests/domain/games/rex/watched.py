"""A table that also keeps what each viewer was sent."""

from match_api.rex.v1 import rex_pb2 as pb
from match_domain.analysis.knowledge import Knowledge
from tests.domain.games.rex.table import CONFIRM, Table


class WatchedTable(Table):
    """The cards in its hands were bought in the open."""

    def __init__(self, **plan):
        self._since = []
        super().__init__(**plan)
        self._bought, self._since = [], []
        for number, mat in self.state.mats.items():
            for name in mat.hand.known:
                self.state.auction_deck.cards.take(name)
                self._bought += [pb.LotsDrawn(cards=[name]), pb.LotSold(seat=number, card=name)]
        self._start = self.game.copy()

    def play(self, cause, **dice):
        events = super().play(cause, **dice)
        self._since += self.emitted
        return events

    def known_to(self, viewer):
        game = self._start.copy()
        news = [full if to is None or viewer in to else public for full, to, public in self._since]
        for event in news:
            game.apply(event)
        return Knowledge(self.match.spec, self.match.setup, viewer, game, lambda: self._bought + news)

    def offer(self, number, cards="", gold=0):
        if self.hand(number):
            self.do(number, pb.OfferCards(cards=cards.split()))
        self.do(number, pb.StateTerms(gold=gold))

    def give(self, partner, cards):
        """The seat in turn gives cards for nothing."""
        giver = self.state.active
        self.do(giver, pb.ProposeTrade(partner=partner))
        self.offer(giver, cards)
        self.offer(partner)
        self.do(giver, CONFIRM)
