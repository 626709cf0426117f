from random import Random

import pytest

from match_api.four789.v1 import four789_pb2 as pb
from match_domain.engine.playing_cards import PACK, SUITS, card_of
from match_domain.games import find_game
from match_domain.games.four789.state import ROYALS, SEVENS
from tests.domain.games.four789.judge import check_cards
from tests.support.scenario import Scenario, ScriptedChance

# It has no charge, and its largest deal, of 18 cards, leaves some of the dice deck over.
NOT_IN_V2 = {pb.WallCharged.DESCRIPTOR, pb.DealtCardsReturned.DESCRIPTOR}


def events_of(version, seed):
    """Random Royals send many 10s and Kings, and random Sevens try every commander."""
    options = {"depth": 3 + seed % 3, "sevens_per_turn": 1 + seed % 2}
    game, rng = Scenario("4789", rules_version=version, **options).begin().game, Random(seed)
    greedy = find_game("4789", version).greedy
    game.chance = ScriptedChance({"card": []}, rng)
    while game.result is None:
        (seat,) = game.questions()
        legal = game.legal_actions(seat)
        game.play(seat, rng.choice(legal) if seed % 4 else greedy(game, seat, legal, rng))
    check_cards(game)
    return [event.full for event in game.emitted]


@pytest.mark.parametrize(
    ("version", "matches", "absent"),
    [(1, 300, set()), pytest.param(2, 600, NOT_IN_V2, marks=pytest.mark.slow)],
)
@pytest.mark.slow
def test_every_unit_commander_spy_dice_card_and_event_is_seen_in_play(version, matches, absent):
    events = [event for seed in range(matches) for event in events_of(version, seed)]

    def named(kind):
        return {card_of(event.card) for event in events if isinstance(event, kind)}

    def of_rank(*ranks):
        return {card for card in PACK if card.rank in ranks}

    assert named(pb.UnitMustered) == named(pb.UnitMoved) == named(pb.UnitFell) == of_rank(10, 11, 12, 13)
    assert named(pb.BattlementReinforced) == named(pb.BattlementDamaged) == of_rank(7, 8, 9)
    assert named(pb.CommanderAppointed) == of_rank(7, 10, 13)
    assert (named(pb.SpyKept), named(pb.SmokescreenFired)) == (of_rank(6), of_rank(1))
    dealt = [event for event in events if isinstance(event, pb.CardsDealt)]
    for seat in (ROYALS, SEVENS):
        seen = {card_of(card) for event in dealt if event.seat == seat for card in event.cards}
        assert len(seen) == 6 * len(SUITS)
    assert {event.engagement.target for event in events if isinstance(event, pb.EngagementDeclared)} == set(
        pb.Target.values()[1:]
    )
    kinds = {field.message_type for field in pb.Event.DESCRIPTOR.fields}
    assert kinds - {event.DESCRIPTOR for event in events} == absent
