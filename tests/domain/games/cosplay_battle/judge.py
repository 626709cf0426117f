"""The cosplay battle in the shared suite."""

from collections import Counter
from dataclasses import replace

from match_api.cosplay_battle.v1 import cosplay_battle_pb2 as pb
from match_domain.engine.pile import Pile
from tests.domain.games.cosplay_battle.cards import TEST_CARDS
from tests.support.matches import parts_of

VARIANTS = {
    1: {
        "house": {},
        "options": {"costs": "consumed", "best_of": 3, "max_turns": 12},
        "test cards": {"materials": TEST_CARDS, "max_turns": 40},
    },
    2: {
        "house": {},
        "options": {"costs": "consumed", "best_of": 3, "max_turns": 12, "plays": "free", "max_copies": 1},
        "test cards": {"materials": TEST_CARDS, "max_turns": 40, "max_copies": 1},
    },
}

# All that others may be told in these events.
PUBLIC_FIELDS = {
    pb.DeckPresented: {"seat", "player_cards", "action_cards"},
    pb.TeamDealt: {"seat"},
    pb.CardsDrawn: {"seat", "count"},
    pb.PlayerCardDrawn: {"seat"},
    pb.ActiveChosen: {"seat"},
}


def check_cards(game):
    state = game.state
    for seat, listed in state.deck_lists.items():
        side, turn = state.sides[seat], state.turn
        players = [*side.player_pile.known, *(slot.card for slot in side.team.values())]
        actions = [*side.deck.known, *side.hand.known, *side.attached.known, *side.discards.known]
        if seat == turn.seat:
            players += [turn.drawn] if turn.drawn else []
            actions += turn.played
        assert sorted(players + actions) == list(listed.cards)
        assert (len(players), len(actions)) == (listed.player_cards, listed.action_cards)
        assert all(state.cards[name].kind == pb.CARD_KIND_PLAYER for name in players)
        assert not any(pile.unknown for pile in (side.player_pile, side.deck, side.hand))
        for number, slot in side.team.items():
            assert slot.defeated == (state.cards[slot.card].hp + slot.hp_change <= 0)
            assert slot.face_up or not (slot.defeated or slot.ability_used or number == side.active)


def check_knowledge(game, known, viewer):
    truth, belief = game.state, known.state
    for name in ("round", "round_winners", "phase", "effects"):
        assert getattr(belief, name) == getattr(truth, name)
    assert belief.turn == (truth.turn if truth.turn.seat == viewer else replace(truth.turn, drawn=None))
    assert belief.deck_lists == {
        seat: listed if seat == viewer else listed._replace(cards=()) for seat, listed in truth.deck_lists.items()
    }
    for seat, side in truth.sides.items():
        seen = belief.sides[seat]
        if seat == viewer:
            assert seen == side
            continue
        # Recycled discards are known to be in the deck until it is drawn from.
        assert len(seen.deck) == len(side.deck)
        assert not Counter(seen.deck.known) - Counter(side.deck.known)
        assert seen == replace(
            side,
            deck=seen.deck,
            hand=Pile(unknown=len(side.hand)),
            player_pile=Pile(unknown=len(side.player_pile)),
            team={n: slot if slot.face_up else replace(slot, card=None) for n, slot in side.team.items()},
            chosen=side.chosen and 0,
        )


def check_secrecy(game, events, viewer):
    state = game.state
    # What lay open before a new round or a restock has been shuffled away by the end of the same entry.
    reset = max((at for at, event in enumerate(events) if isinstance(event, pb.RoundBegan)), default=0)
    restocked = {event.seat for event in events if isinstance(event, pb.DeckRestocked)}
    for at, event in enumerate(events):
        seat = event.lasting.owner if isinstance(event, pb.EffectBegan) else getattr(event, "seat", 0)
        if seat and seat == viewer:
            continue
        if type(event) in PUBLIC_FIELDS:
            assert {field.name for field, _ in event.ListFields()} <= PUBLIC_FIELDS[type(event)]
        named = cards_named(state, event)
        if not named or at < reset:
            continue
        side = state.sides[seat]
        # After a 5 on the die, an attack is printed on the other seat's card.
        teams = state.sides.values() if isinstance(event, pb.AttackMade) else [side]
        in_sight = {slot.card for team in teams for slot in team.team.values() if slot.face_up}
        in_sight |= {*side.attached.known, *side.discards.known, *state.turn.played}
        if seat in restocked:
            in_sight |= {*side.deck.known, *side.hand.known}
        assert named <= in_sight


def cards_named(state, event):
    words = set()
    for part in parts_of(event):
        for field, value in part.ListFields():
            if field.type == field.TYPE_STRING:
                words.update(value if field.is_repeated else [value])
    return words & state.cards.by_name.keys()
