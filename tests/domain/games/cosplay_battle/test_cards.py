from collections import Counter

import pytest

from match_api.cosplay_battle.v1 import cosplay_battle_pb2 as pb
from match_domain.engine.card_checks import word
from match_domain.engine.materials import materials_problems
from match_domain.games.cosplay_battle import GAME
from match_domain.match.envelopes import event_in
from tests.domain.games.cosplay_battle.cards import POWER, TEST_CARDS, deck, event, plain, player
from tests.support.matches import of_kind, played
from tests.support.paths import ROOT
from tests.support.scenario import Scenario

HOUSE = GAME.materials.house()


def problems(*cards, decks=()):
    return materials_problems(GAME, pb.CardSet(cards=cards, decks=decks))


def test_the_house_set_has_the_cards_that_the_book_names_and_two_ready_decks():
    kinds = Counter(card.kind for card in HOUSE.cards)
    assert set(kinds) == set(pb.CardKind.values()[1:])
    assert (kinds[pb.CARD_KIND_PLAYER], kinds[pb.CARD_KIND_EVENT], len(HOUSE.decks)) == (14, 10, 2)
    assert {"Costume Malfunction", "Crowd's Favor", "Photoshoot Opportunity"} < {c.name for c in HOUSE.cards}
    assert not materials_problems(GAME, HOUSE)


def test_every_house_card_attack_ability_and_die_face_is_seen_in_simulations():
    used, attacks, abilities, faces = set(), set(), set(), set()
    for seed in range(30):
        events = [event_in(one.full) for entry in played("cosplay-battle", seed) for one in entry.events]
        used |= {one.card for one in of_kind(events, pb.CardPlayed | pb.CardAttached | pb.ActiveEntered)}
        attacks |= {(one.card, one.special) for one in of_kind(events, pb.AttackMade)}
        faces |= {one.face for one in of_kind(events, pb.DieRolled)}
        actives = {}
        for one in of_kind(events, pb.ActiveEntered | pb.ActiveSwitched | pb.AbilityUsed):
            if isinstance(one, pb.AbilityUsed):
                abilities.add(actives[one.seat])
            else:
                actives[one.seat] = one.card
    players = {card.name for card in HOUSE.cards if card.kind == pb.CARD_KIND_PLAYER}
    assert used == {card.name for card in HOUSE.cards}
    assert attacks == {(name, special) for name in players for special in (False, True)}
    assert (abilities, faces) == (players, {1, 2, 3, 4, 5, 6})


def test_a_cards_text_is_made_from_its_figures_and_its_plain_text_is_left_as_it_is():
    texts = {card.name: GAME.materials.card_text(card) for card in TEST_CARDS.cards}
    assert texts["Knight"] == (
        "HP 100. Basic: Knight's Jab 30 (free). Special: Knight's Finale 60 (2 Power Attack)."
        " Ability: Knight's Trick (free): your Active gains 20 HP. Shiny. @knight@con.example Photo: knight.jpg"
    )
    assert texts["Nerves"] == "Event: the opposing Active attacks for 40 less until your next turn."
    assert texts["Shopping"] == "Event: you draw 2 Action Cards."
    assert {card.event.effect for card in TEST_CARDS.cards} == set(pb.Effect.values())


@pytest.mark.parametrize(
    ("card", "column", "advice"),
    [
        (pb.Card(name="X"), "kind", "player, power_attack"),
        (pb.Card(name="X", kind=77), "kind", "cannot be 77"),
        (player("X", hp=0), "hp", "from 1 to 1000, not 0"),
        (player("X", basic=501), "basic.damage", "from 1 to 500, not 501"),
        (player("X", ability=("draw", 6, "self")), "ability.amount", "from 1 to 5, not 6"),
        (player("X", special_cost={"power_attack": 2**32 - 1}), "special_cost.power_attack", "at most 5"),
        (player("X", basic_cost={"health_gain": 1}), "basic_cost.health_gain", "can never be paid"),
        (player("X", event={"amount": 1}), "event.amount", "Event cards only"),
        (player("X", bio="two\nlines"), "bio", "one line"),
        (event("X", "block_switch", 10, "opponent"), "event.amount", "means nothing"),
        (event("X", "heal", 10, "unspecified"), "event.target", "self, opponent or both"),
        (event("X", "unspecified", 10, "self"), "event.effect", "heal, heal_team"),
        (pb.Card(name="X", kind=pb.CARD_KIND_DICE_ROLL, photo="x.jpg"), "photo", "Player cards only"),
    ],
)
def test_cb1_a_bad_card_is_refused_with_its_row_its_field_and_what_would_be_right(card, column, advice):
    (problem,) = problems(player("Fine"), plain(POWER), card)
    assert (problem.row, problem.column) == (2, column)
    assert advice in problem.message


def test_cb1_every_problem_of_a_card_is_reported():
    assert [problem.column for problem in problems(pb.Card(name="Blank", kind=pb.CARD_KIND_PLAYER))] == [
        *("hp", "basic.name", "basic.damage", "special.name", "special.damage"),
        *("ability.name", "ability.effect", "ability.target"),
    ]


def test_cb1_a_set_needs_a_player_card_and_its_ready_decks_must_be_legal():
    assert "no Player Card" in problems(plain(POWER))[0].message
    assert "not 39" in problems(player("Solo"), decks=[deck({"Solo": 39}, "Short")])[0].message


def test_the_widest_hand_that_a_deck_allows_has_at_most_500_actions():
    swaps = [pb.Card(name=f"Swap {number}", kind=pb.CARD_KIND_ATTACK_SWAP) for number in range(56)]
    brought = deck({"Solo": 4} | {card.name: 1 for card in swaps})
    match = Scenario("cosplay-battle", materials=pb.CardSet(cards=[player("Solo"), *swaps])).begin({1: brought})
    match.do(1, pb.ChooseActive(slot=1))
    match.do(2, pb.ChooseActive(slot=1), coin=1)
    side = match.state.sides[1]
    side.deck.give_all(side.hand)
    assert 56 * 4 < len(match.rearranged().legal(1)) <= 500


def test_the_manual_names_every_column_and_every_word():
    page = (ROOT / "docs/games/cosplay-battle.md").read_text(encoding="utf-8")
    words = [word(enum, number) for enum in (pb.CardKind, pb.Effect, pb.Target) for number in enum.values()[1:]]
    for field in pb.Card.DESCRIPTOR.fields:
        parts = field.message_type.fields if field.message_type else []
        words += [f"{field.name}_{part.name}" for part in parts] or [field.name]
    assert [one for one in words if f"`{one}`" not in page] == []
