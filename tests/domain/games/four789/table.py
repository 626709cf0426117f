"""Positions written as text."""

from copy import deepcopy

from match_api.four789.v1 import four789_pb2 as pb
from match_domain.analysis.knowledge import Knowledge
from match_domain.engine.pile import Pile
from match_domain.engine.playing_cards import card_of
from match_domain.games.four789.declaring import declarations, engagement_of
from match_domain.games.four789.events import HANDLERS
from match_domain.games.four789.lanes import LANES
from match_domain.games.four789.scene import SCENE
from match_domain.games.four789.state import ROYALS, SEVENS, Phase
from tests.support.matches import of_kind
from tests.support.playing_cards import card
from tests.support.scenario import Scenario

LONE_SEVENS = "7c / 7d / 7h"
PAIRS = "7c 8c / 7d 8d / 7h 8h"
OTHER_RANKS = ["10c", "10d", "10h", "10s", "Jc", "Jd", "Jh", "Js", "Qc", "Qd", "Qh", "Qs"]


def cards(text):
    return [card(one) for one in text.split()]


def muster(text, cell):
    return pb.Muster(card=card(text).shown, cell=cell)


def reinforce(text, battlement):
    return pb.Reinforce(card=card(text).shown, battlement=battlement)


def appoint(text):
    return pb.Appoint(card=card(text).shown)


def unit(cell):
    return pb.EngageUnit(battlement=cell[0], cell=cell)


def lane(name):
    return pb.EngageLane(battlement=name, lane=name)


def row(number):
    return pb.EngageRow(row=number)


def redraw(text):
    return pb.Redraw(card=card(text).shown)


def smokescreen(text, battlement):
    return pb.FireSmokescreen(card=card(text).shown, battlement=battlement)


def move(origin, target):
    return pb.Move(origin=origin, target=target)


class Table(Scenario):
    """A match in one phase of a turn, on a field of four rows unless `depth` says otherwise.

    `units` lists cards as "Ks:b2". `wall` lists the battlements from the bottom up as "7c 8c / 7d / x", where x is
    destroyed. `royals` and `sevens` list each side's commander and spies.
    """

    def __init__(
        self,
        units="",
        wall=LONE_SEVENS,
        phase=Phase.DECLARE,
        turn=5,
        lost="",
        royals="",
        sevens="",
        **options,
    ):
        self.events = []
        super().__init__("4789", **{"depth": 4} | options)
        self.begin()
        state = self.state
        state.phase, state.turn = phase, turn
        for text, cell in (entry.split(":") for entry in units.split()):
            state.units[cell] = self._take(card(text))
        for name, stack in zip(LANES, wall.split("/"), strict=True):
            if stack.strip() == "x":
                state.destroyed.add(name)
            else:
                state.wall[name] = [self._take(one) for one in cards(stack)]
        for one in cards(lost):
            state.sides[ROYALS if one.rank >= 10 else SEVENS].lost.add(self._take(one))
        for seat, staff in ((ROYALS, royals), (SEVENS, sevens)):
            side = state.sides[seat]
            for one in map(self._take, cards(staff)):
                if one.rank <= 6:
                    side.spies.append(one)
                    continue
                side.commander = one
                if seat == ROYALS:
                    side.lost.add(one)
        self.rearranged()

    def _take(self, one):
        pile = self.state.deck if one.rank <= 6 else self.supply(ROYALS if one.rank >= 10 else SEVENS)
        pile.take(one)
        return one

    def play(self, cause, **dice):
        events = super().play(cause, **dice)
        self.events += events
        return events

    def told(self, kind):
        return of_kind(self.events, kind)

    def supply(self, seat):
        return self.state.sides[seat].supply

    def offered(self, seat, kind):
        """The cards that the seat's legal actions of one kind name."""
        return sorted({card_of(action.card) for action in self.legal(seat, kind)})

    def targets(self, origin):
        return " ".join(sorted(one.target for one in self.legal(ROYALS, pb.Move) if one.origin == origin))

    def stack(self, name):
        return self.state.wall[name]

    def leave_in_deck(self, text):
        rest = [one for one in self.state.deck.known if one not in cards(text)]
        self.state.deck, self.state.discards = Pile(cards(text)), Pile(rest)

    def declare(self, *engagements):
        """Declare these and no more. Returns the cards due to the Sevens and the Royals in the first."""
        before = len(self.told(pb.EngagementBegan))
        for engagement in engagements:
            self.do(SEVENS, engagement)
        if self.asked == {SEVENS: "engage"}:
            self.do(SEVENS, pb.Fight())
        began = self.told(pb.EngagementBegan)[before]
        return began.sevens_due, began.royals_due

    def deal(self, sevens, royals):
        """Finish the present deal with these cards, in calls as large as they can be.

        A last single card is dealt without a call, so each entry is scripted with all that it will draw.
        """
        due = {SEVENS: cards(sevens), ROYALS: cards(royals)}
        assert {seat: len(due[seat]) for seat in due} == {seat: self.state.sides[seat].still_due for seat in due}
        while any(due.values()):
            (seat,) = self.asked
            count = min(3, len(due[seat]))
            script, due[seat], caller = due[seat][:count], due[seat][count:], seat
            while any(due.values()):
                caller = 3 - caller if due[3 - caller] else caller
                if len(due[caller]) > 1:
                    break
                script += due[caller]
                due[caller] = []
            self.do(seat, pb.Call(count=count), card=script)
        return self

    def fight(self, *engagements, sevens, royals):
        """Declare, and deal the first engagement. The Sevens must have two or more cards due in it."""
        self.declare(*engagements)
        return self.deal(sevens, royals)

    def duel(self, *engagements, sevens, royals):
        """As `fight`, where the Sevens have one card due, which comes with the last declaration, and the Royals two."""
        for action in [*engagements, pb.Fight()]:
            self.do(SEVENS, action, card=cards(sevens) * self._begins_deal(action))
            if self.state.phase is Phase.DEAL:
                return self.deal("", royals)
        raise AssertionError("no deal began")

    def _begins_deal(self, action):
        trial = deepcopy(self.state)
        if not isinstance(action, pb.Fight):
            HANDLERS[pb.EngagementDeclared](trial, pb.EngagementDeclared(engagement=engagement_of(trial, action).shown))
        return isinstance(action, pb.Fight) or not declarations(trial, SEVENS)

    @property
    def scene(self):
        return SCENE(self.state, ["Amber", "Indigo"])


def v2(units="", wall=PAIRS, phase=Phase.DECLARE, **position):
    return Table(units, wall, phase, rules_version=2, **position)


def mustering(others, units="", **position):
    """Version 2, where the Royals' supply has these units besides its Kings."""
    lost = " ".join(one for one in OTHER_RANKS if one not in f"{others} {units}")
    return v2(units, phase=Phase.MUSTER, lost=lost, **position)


def known_to(table, viewer):
    """All is public but the face-down units, so a viewer's knowledge needs no events."""
    game = table.game.copy()
    if viewer != ROYALS:
        game.state.mustered = dict.fromkeys(game.state.mustered)
    return Knowledge(table.match.spec, table.match.setup, viewer, game, tuple)
