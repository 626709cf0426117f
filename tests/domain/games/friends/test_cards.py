import pytest

from match_api.friends.v1 import friends_pb2 as pb
from match_domain.engine.decks import spelled_out
from match_domain.engine.materials import materials_problems
from match_domain.games.friends import GAME
from match_domain.games.friends.calculation import forecast
from match_domain.games.friends.card_text import card_text
from match_domain.games.friends.cards import house_set
from match_domain.log.replay import replay
from match_domain.match.envelopes import event_in
from tests.domain.games.friends.table import TEST_CARDS, does, friend, position
from tests.support.matches import of_kind, played


def problems_of(*cards):
    return materials_problems(GAME, pb.CardSet(cards=cards))


def test_the_house_set_has_its_sizes_and_uses_the_whole_vocabulary():
    house = house_set()
    assert len(house.cards) >= 36
    assert [(len(spelled_out(one.cards)), len(spelled_out(one.sideboard))) for one in house.decks] == [(9, 9)] * 4
    abilities = [ability for card in house.cards for ability in (card.on_play, card.idea)]
    for field, kind in (("effect", pb.Effect), ("stat", pb.Stat), ("whom", pb.Whom)):
        assert {getattr(ability, field) for ability in abilities} == set(kind.values())
    assert {card.target for card in house.cards} == set(pb.Target.values()) - {0}


@pytest.mark.slow
def test_every_house_card_is_played_and_every_idea_implemented_in_simulations():
    unplayed = {card.name for card in house_set().cards}
    unused = {card.name for card in house_set().cards if card.idea.effect}
    for seed in range(60):
        lines = {}
        for entry in played("friends", seed, ("greedy", "random")[seed % 2], seats=4):
            for event in (event_in(one.full) for one in entry.events):
                if isinstance(event, pb.FriendPlayed):
                    lines[event.seat] = [*([] if event.opener else lines[event.seat]), event.card]
                    unplayed.discard(event.card)
                elif isinstance(event, pb.IdeaImplemented):
                    unused.discard(lines[event.seat][event.position - 1])
        if not unplayed | unused:
            break
    assert (unplayed, unused) == (set(), set())


@pytest.mark.parametrize("seed", range(5))
def test_the_forecast_of_the_bot_agrees_with_the_calculation(seed):
    state = replay(played("friends", seed, seats=3, materials=TEST_CARDS)).game.state
    assert forecast(state.printed(), state.effects) == (state.figures, state.counters)


@pytest.mark.parametrize("cost", [0, 8])
def test_g2_a_set_that_keeps_refilling_the_stacks_still_ends(cost):
    refill = {"on_play": does("return", "opponents", 8), "idea": does("return", "you", 8, cost=0)}
    cards = pb.CardSet(cards=[friend("Loop", cost, **refill)])
    assert replay(played("friends", 0, "random", materials=cards)).result is not None


def test_the_longest_list_of_actions_is_within_the_limit():
    table = position("Damper " * 8, *["Extra " * 9] * 3, stacks=(1, 0, 0, 0), hand="Rival")
    assert len(table.legal(1)) == 9 * 27 + 1
    assert of_kind(table.legal(1), pb.DrawCard)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Slam", "Cost 0. Prestige 1, Strike 3, Resilience 3. Targets the highest Prestige."),
        ("Sage", "Idea (cost 3): +5 Prestige for itself."),
        ("Rival", "On play: -1 Prestige for one opposing Friend."),
        ("Damper", "Idea (cost 0): Strike set to 1 for one opposing Friend."),
        ("Mirror", "Prestige and Strike exchanged for one opposing Friend."),
        ("Decoy", "target changed to the lowest Prestige for all opposing Friends."),
        ("Spender", "On play: draw 1 card."),
        ("Hustler", "On play: each opponent draws 2 cards."),
        ("Saver", "Idea (cost 1): return 2 random cards from hand to stack."),
        ("Tidier", "On play: each opponent returns 1 random card from hand to stack."),
    ],
)
def test_card_text_is_made_from_the_card(name, text):
    assert card_text(next(card for card in TEST_CARDS.cards if card.name == name)).endswith(text)


@pytest.mark.parametrize(
    ("wrong", "column", "advice"),
    [
        ({"cost": 9}, "cost", "from 0 to 8, not 9"),
        ({"p": 21}, "prestige", "from 0 to 20"),
        ({"s": 21}, "strike", "from 0 to 20"),
        ({"r": 0}, "resilience", "from 1 to 20"),
        ({"target": "unspecified"}, "target", "highest_prestige, lowest_prestige"),
        ({"idea": {"cost": 1}}, "idea.effect", "raise, lower, set, flip, aim, draw or return"),
        ({"idea": {"effect": 99}}, "idea.effect", "cannot be 99"),
        ({"idea": does("flip", "itself", cost=9)}, "idea.cost", "from 0 to 8"),
        ({"idea": does("flip", "itself", 2)}, "idea.amount", "means nothing with the effect flip"),
        ({"idea": does("flip", "itself", target="lowest_strike")}, "idea.target", "Leave it empty"),
        ({"idea": does("aim", "itself")}, "idea.target", "is missing"),
        ({"on_play": does("raise", "itself", 1)}, "on_play.stat", "prestige, strike or resilience"),
        ({"on_play": does("raise", "itself", stat="strike")}, "on_play.amount", "from 1 to 20"),
        ({"on_play": does("set", "you", stat="strike")}, "on_play.whom", "itself, neighbours"),
        ({"on_play": does("draw", "itself", 1)}, "on_play.whom", "you or opponents"),
        ({"on_play": does("draw", "you", 9)}, "on_play.amount", "from 1 to 8"),
        ({"on_play": does("draw", "you", 1, stat="strike")}, "on_play.stat", "means nothing"),
    ],
)
def test_a_wrong_card_is_named_with_its_row_its_field_and_what_would_be_right(wrong, column, advice):
    (problem,) = problems_of(friend("Good"), friend("Bad", **wrong))
    assert (problem.row, problem.column) == (1, column)
    assert advice in problem.message


def test_every_problem_is_reported_at_once():
    problems = problems_of(friend("A", cost=9, r=0), friend("B", idea=does("lower", "you")))
    assert [problem[1:] for problem in problems] == [
        (0, "cost"),
        (0, "resilience"),
        (1, "idea.stat"),
        (1, "idea.amount"),
        (1, "idea.whom"),
    ]


def test_a_set_that_could_not_decide_a_match_is_refused():
    assert "no cards" in problems_of()[0].message
    assert "No Friend has any Prestige" in problems_of(friend("Nobody", p=0))[0].message
