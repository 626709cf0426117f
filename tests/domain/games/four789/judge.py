"""4789 in the shared suite."""

from dataclasses import replace

from match_api.cards.v1.playing_card_pb2 import PlayingCard
from match_api.four789.v1 import four789_pb2 as pb
from match_domain.engine.playing_cards import PACK, card_of
from match_domain.games.four789.state import ROYALS, SEVENS
from tests.support.matches import parts_of

VARIANTS = {
    1: {
        "house": {},
        "any range": {"depth": 4, "sevens_per_turn": 2, "siege": "any_range"},
        "deep and short": {"depth": 5, "max_turns": 6},
    },
    2: {
        "house": {},
        "any range": {"depth": 3, "sevens_per_turn": 1, "siege": "any_range"},
        "deep and short": {"depth": 5, "max_turns": 6},
    },
}


def check_cards(game):
    state = game.state
    royals, sevens = state.sides[ROYALS], state.sides[SEVENS]
    wall = [card for stack in state.wall.values() for card in stack]
    dice = [
        *state.deck.known,
        *state.discards.known,
        *royals.dealt,
        *sevens.dealt,
        *royals.spies,
        *sevens.spies,
    ]
    defenders = [*sevens.supply.known, *sevens.lost.known, *wall, *filter(None, [sevens.commander])]
    attackers = [*royals.supply.known, *royals.lost.known, *state.units.values()]
    assert (*sorted(dice), *sorted(defenders), *sorted(attackers)) == PACK
    assert royals.commander in [None, *royals.lost.known]
    assert len(set(state.mustered.values()) & set(royals.supply.known)) == len(state.mustered)
    assert not state.mustered.keys() & state.units.keys()


def check_knowledge(game, known, viewer):
    truth = game.state
    face_down = truth.mustered if viewer == ROYALS else dict.fromkeys(truth.mustered)
    assert known.state == replace(truth, mustered=face_down)


def check_secrecy(game, events, viewer):
    if viewer == ROYALS:
        return
    named = []
    for event in events:
        cards = [card_of(part) for part in parts_of(event) if isinstance(part, PlayingCard)]
        assert not (cards and isinstance(event, pb.UnitMustered))
        # A 10 that was seen to fall in the last turn may be face down again by the end of the same entry.
        named = [] if isinstance(event, pb.TurnBegan) else named + cards
    assert not set(named) & set(game.state.mustered.values())
