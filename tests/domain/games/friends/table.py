"""A test-only card set, and positions written with its names."""

from match_api.cards.v1.deck_pb2 import Copies, Deck
from match_api.friends.v1 import friends_pb2 as pb
from match_domain.engine.pile import Pile
from match_domain.games.friends.state import Phase, Side, Spot, spot_of
from tests.support.matches import of_kind
from tests.support.scenario import Scenario

PASS, DRAW, CONFIRM = pb.PassTurn(), pb.DrawCard(), pb.ConfirmSwaps()


def friend(name, cost=0, p=1, s=0, r=1, target="highest_prestige", **abilities):
    target = f"TARGET_{target.upper()}"
    return pb.Card(name=name, cost=cost, prestige=p, strike=s, resilience=r, target=target, **abilities)


def does(effect, whom, amount=0, cost=None, **words):
    words |= {"effect": effect, "whom": whom}
    fields = {name: f"{name}_{word}".upper() for name, word in words.items()}
    return {**fields, "amount": amount} | ({} if cost is None else {"cost": cost})


TEST_CARDS = pb.CardSet(
    name="Test cards",
    cards=[
        friend("Extra"),
        friend("Two", cost=2),
        friend("Three", cost=3),
        friend("Eight", cost=8, p=20, s=20, r=20),
        friend("Four", p=4, r=3),
        friend("Seven", p=7, r=9),
        friend("Jab", s=1, r=9),
        friend("Punch", s=2, r=2),
        friend("Slam", s=3, r=3),
        *(
            friend(f"{end}_{stat}", s=1, r=9, target=f"{end}_{stat}")
            for end in ("highest", "lowest")
            for stat in ("prestige", "strike", "resilience")
        ),
        friend("Muse", idea=does("raise", "itself", 1, cost=0, stat="resilience")),
        friend("Sage", idea=does("raise", "itself", 5, cost=3, stat="prestige")),
        friend("Coach", idea=does("raise", "one_own", 2, cost=0, stat="strike")),
        friend("Damper", idea=does("set", "one_opposing", 1, cost=0, stat="strike")),
        friend("Critic", idea=does("lower", "all_opposing", 5, cost=0, stat="prestige")),
        friend("Cynic", idea=does("lower", "all_friends", 1, cost=0, stat="resilience")),
        friend("Mirror", idea=does("flip", "one_opposing", cost=0)),
        friend("Decoy", idea=does("aim", "all_opposing", cost=0, target="lowest_prestige")),
        friend("Saver", idea=does("return", "you", 2, cost=1)),
        friend("Host", on_play=does("raise", "all_own", 1, stat="prestige")),
        friend("Buddy", on_play=does("raise", "neighbours", 1, stat="prestige")),
        friend("Patron", on_play=does("raise", "one_own", 2, stat="prestige")),
        friend("Rival", cost=1, on_play=does("lower", "one_opposing", 1, stat="prestige")),
        friend("Hustler", on_play=does("draw", "opponents", 2)),
        friend("Spender", cost=2, on_play=does("draw", "you", 1)),
        friend("Squanderer", cost=1, on_play=does("draw", "you", 8)),
        friend("Tidier", on_play=does("return", "opponents", 1)),
    ],
)


def deck(cards="", sideboard=""):
    """Filled up to nine with Extras."""
    names = cards.split() + ["Extra"] * (9 - len(cards.split()))
    lines = [[Copies(card=name, count=1) for name in part] for part in (names, sideboard.split())]
    return Deck(cards=lines[0], sideboard=lines[1])


def at(seat, position):
    return pb.Spot(seat=seat, position=position)


def play(card, chosen=None):
    return pb.PlayFriend(card=card, chosen=chosen)


def idea(position, chosen=None):
    return pb.ImplementIdea(position=position, chosen=chosen)


def swap(leaving, entering):
    return pb.Swap(leaving=leaving, entering=entering)


def strikers(events):
    return [spot_of(event.striker) for event in of_kind(events, pb.FriendStruck)]


class Table(Scenario):
    def __init__(self, seats=2, **options):
        super().__init__("friends", seats=seats, materials=TEST_CARDS, **options)

    def stacks(self):
        return [len(side.stack) for side in self.state.sides.values()]

    def hands(self):
        return [len(side.hand) for side in self.state.sides.values()]

    def scores(self):
        return [side.lasting_prestige for side in self.state.sides.values()]

    def line(self, seat, stat):
        return [getattr(one, stat) for spot, one in self.state.figures.items() if spot.seat == seat]

    def counters(self, seat):
        return [count for spot, count in self.state.counters.items() if spot.seat == seat]

    def kinds(self, seat):
        return {type(action) for action in self.legal(seat)}

    def pass_out(self):
        """Have every seat pass until the round is scored, and return the last entry's events."""
        while True:
            events = self.do(self.state.active, PASS)
            if of_kind(events, pb.RoundScored):
                return events

    def arrange(self, *lines, stacks=(), hand="Extra", sideboard="Two Three Four Seven Jab"):
        """Seat 1's turn. Stacks are of Extras, and empty unless given. Every seat holds `hand`."""
        state = self.state
        state.phase, state.active, state.passes = Phase.TURNS, 1, 0
        state.effects, state.figures, state.ideas_used = [], {}, set()
        for seat, line in enumerate(lines, 1):
            cards = [state.cards[name] for name in line.split()]
            stack = Pile(["Extra"] * (stacks[seat - 1] if stacks else 0))
            score = state.sides[seat].lasting_prestige
            state.sides[seat] = Side(stack, Pile(hand.split()), Pile(sideboard.split()), cards, score)
            state.figures |= {Spot(seat, place): card.printed for place, card in enumerate(cards, 1)}
        state.as_printed, state.counters = state.figures.copy(), dict.fromkeys(state.figures, 0)
        return self.rearranged()


def opened(*openers, **dice):
    """A match just after its setup, in which each seat turned up the given card of a deck of Extras."""
    decks = {seat: deck(opener) for seat, opener in enumerate(openers, 1)}
    return Table(len(openers)).begin(decks, opener=list(openers), **dice)


def position(*lines, rounds=3, **layout):
    decks = {seat: deck("Two") for seat in range(1, len(lines) + 1)}
    return Table(len(lines), rounds=rounds).begin(decks, opener=["Two"] * len(lines)).arrange(*lines, **layout)
