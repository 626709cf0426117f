"""Friends in the shared suite."""

from collections import Counter

from match_api.friends.v1 import friends_pb2 as pb
from tests.domain.games.friends.table import TEST_CARDS
from tests.support.matches import parts_of

VARIANTS = {
    1: {
        "house": {},
        "three seats": {"seats": 3, "rounds": 4},
        "four seats": {"seats": 4},
        "test cards": {"materials": TEST_CARDS, "seats": 3},
    }
}

PUBLIC = (
    "playing",
    "phase",
    "round",
    "active",
    "passes",
    "effects",
    "ideas_used",
    "figures",
    "counters",
    "abandoned",
    "swappers",
)


def deck_of(side):
    return [*side.stack.known, *side.hand.known, *(card.name for card in side.line)]


def check_cards(game):
    """Deck and sideboard together stay what they were when this game was first checked."""
    if not game.began:
        return
    owned = {seat: sorted(deck_of(side) + side.sideboard.known) for seat, side in game.state.sides.items()}
    assert vars(game).setdefault("first_owned", owned) == owned
    for seat, side in game.state.sides.items():
        assert len(deck_of(side)) == 9
        assert side.stack.unknown == side.hand.unknown == side.sideboard.unknown == 0
        places = [spot.position for spot in game.state.figures if spot.seat == seat]
        assert places == list(range(1, len(side.line) + 1))


def check_knowledge(game, known, viewer):
    truth, belief = game.state, known.state
    for name in PUBLIC:
        assert getattr(belief, name) == getattr(truth, name)
    for seat, side in truth.sides.items():
        seen = belief.sides[seat]
        if seat == viewer:
            assert seen == side
            continue
        for name in ("line", "lasting_prestige", "swaps_left"):
            assert getattr(seen, name) == getattr(side, name)
        for name in ("stack", "hand", "sideboard"):
            assert len(getattr(seen, name)) == len(getattr(side, name))
        assert seen.hand.known == seen.sideboard.known == seen.leaving == seen.entering == []
        # A line that went back into the stack is remembered, until a hidden card leaves that stack.
        assert not Counter(seen.stack.known) - Counter(side.stack.known)


def check_secrecy(game, events, viewer):
    """Of another seat's cards, only a Friend that is being played is ever named. Nor is its deck's name."""
    for event in events:
        if isinstance(event, pb.FriendPlayed) or event.DESCRIPTOR.name == "MatchEnded":
            continue
        words = [
            value
            for part in parts_of(event)
            for field, value in part.ListFields()
            if field.type in (field.TYPE_STRING, field.TYPE_BYTES)
        ]
        assert not words or getattr(event, "seat", None) == viewer, event
