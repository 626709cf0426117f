"""The limit on copies, wherever a deck is checked."""

from collections import Counter

import pytest

from match_api.cards.v1.deck_pb2 import Copies
from match_api.cosplay_battle.v1 import cosplay_battle_pb2 as pb
from match_domain.engine.errors import MatchError
from match_domain.games import find_game
from tests.domain.games.cosplay_battle.cards import DICE, POWER, TEST_CARDS, deck, event, plain, player
from tests.support.processes import matchctl
from tests.support.scenario import Scenario

FIRST_HOUSE_SET = find_game("cosplay-battle").materials.house()
CHECK = ("cards", "check", "--game", "cosplay-battle")


def begun(own=None, materials=TEST_CARDS, **options):
    return Scenario("cosplay-battle", materials=materials, rules_version=2, **options).begin({1: own})


def copies(match, seat=1):
    return Counter(match.state.deck_lists[seat].cards)


@pytest.fixture
def deck_file(tmp_path):
    path = tmp_path / "deck.txt"
    path.write_text("35 Power Attack\n2 Neon Moth\n3 Gaffer Golem\n")
    return path


@pytest.mark.parametrize("cards", [{"Knight": 60}, {"Knight": 4, "Trip": 56}])
def test_cb1_copies_have_no_limit_by_default(cards):
    assert copies(begun(deck(cards))) == cards


def test_cb1_max_copies_leaves_plain_cards_and_dice_rolls_alone():
    cards = {"Knight": 2, "Witch": 2, "Trip": 2, DICE: 17, POWER: 17}
    assert copies(begun(deck(cards), max_copies=2)) == cards


@pytest.mark.parametrize("card", ["Robot", "Trip"])
def test_cb1_a_join_with_one_copy_too_many_is_refused_even_over_two_lines(card):
    brought = deck({"Knight": 2, "Witch": 2, card: 2, POWER: 36})
    brought.cards.append(Copies(card=card, count=1))
    with pytest.raises(MatchError, match=f"3 copies of '{card}', and the option max_copies allows 2") as refusal:
        begun(brought, max_copies=2)
    assert refusal.value.rule == "CB1"


def test_cb1_a_server_refuses_such_a_deck_and_leaves_the_seat_open(threaded_server):
    organiser = threaded_server().organiser
    ticket = organiser.create_match("cosplay-battle", rules_version=2, options={"max_copies": 2}).tickets[0]
    with pytest.raises(MatchError, match="4 copies of 'Neon Moth'"):
        organiser.join(ticket, deck=deck({"Neon Moth": 4, POWER: 36}))
    with organiser.join(ticket, deck=deck({"Neon Moth": 2, "Seam Reaper": 2, POWER: 36})) as seat:
        assert seat.number == 1


def test_cb1_the_house_decks_are_legal_under_any_limit():
    match = begun(materials=None, max_copies=1)
    assert [copies(match, seat).total() for seat in (1, 2)] == [50, 50]


def test_cb1_no_match_opens_with_a_ready_deck_past_the_limit():
    with pytest.raises(MatchError, match=r"In the deck 'Foam and Fury': .*2 copies of .Crowd's Favor"):
        Scenario("cosplay-battle", materials=FIRST_HOUSE_SET, rules_version=2, max_copies=1)
    assert copies(begun(materials=FIRST_HOUSE_SET, max_copies=2))["Crowd's Favor"] == 2


@pytest.mark.parametrize("limit", [1, 2, 3])
def test_cb1_the_deck_of_a_set_with_no_ready_one_keeps_to_the_limit(limit):
    few = pb.CardSet(cards=[*map(player, "ABCD"), event("Trip", "hurt", 20, "opponent"), plain(POWER)])
    cards = copies(begun(materials=few, max_copies=limit))
    assert (cards.total(), cards["A"], cards["Trip"]) == (40, min(2, limit), limit)


@pytest.mark.parametrize("cards", [[*map(player, "ABC"), plain(POWER)], [*map(player, "ABCDEFGH")]])
def test_cb1_no_match_opens_with_a_set_that_has_no_deck_within_the_limit(cards):
    with pytest.raises(MatchError, match="too few cards for a deck under max_copies=1"):
        Scenario("cosplay-battle", materials=pb.CardSet(cards=cards), rules_version=2, max_copies=1)


def test_cb1_cards_check_takes_the_limit_and_names_the_line(deck_file):
    assert "is a legal deck" in matchctl(*CHECK, "--deck", deck_file).out
    assert "is a legal deck" in matchctl(*CHECK, "--deck", deck_file, "--option", "max_copies=3").out
    said = " ".join(matchctl(*CHECK, "--deck", deck_file, "--option", "max_copies=2", code=2).err.split())
    assert "ine 3: The deck has 3 copies of 'Gaffer Golem'" in said


def test_cb1_cards_check_holds_ready_decks_to_the_limit(tmp_path):
    path = tmp_path / "first.toml"
    matchctl("cards", "export", "cosplay-battle", "--rules-version", 1, "-o", path)
    matchctl(*CHECK, path)
    assert "Foam and Fury" in matchctl(*CHECK, path, "--option", "max_copies=1", code=2).err


def test_cb1_play_refuses_such_a_deck_before_it_makes_a_match(deck_file):
    said = matchctl("play", "cosplay-battle", "--deck", deck_file, "--option", "max_copies=2", code=2).err
    assert "Gaffer Golem" in said
    assert matchctl("list", "--json").records == []


@pytest.mark.parametrize("option", ["max_copies=2", "plays=free"])
def test_version_1_has_neither_new_option(option):
    assert "There is no option" in matchctl(*CHECK, "--rules-version", 1, "--option", option, code=2).err


def test_cb11_each_version_prints_its_own_health_loss():
    texts = [matchctl(*CHECK, "--rules-version", n, "--json").record["texts"]["Health Loss"] for n in (1, 2)]
    assert ["With no attack" in texts[0], "If you cannot attack" in texts[1]] == [True, True]
