from random import Random

import pytest

from match_api.rex.v1 import rex_pb2 as pb
from match_domain.analysis.knowledge import asked_in
from match_domain.analysis.position import Position
from match_domain.games.rex.lookahead import hidden
from match_domain.match.opening import draft_opening
from tests.domain.games.rex.judge import check_cards, check_knowledge
from tests.domain.games.rex.table import CARDS, CONFIRM, DECLINE, MISS, A, B, C, D, cast, seat
from tests.domain.games.rex.watched import WatchedTable
from tests.support.matches import plan_for


def auction_cards(game):
    deck = game.state.auction_deck
    piles = deck.cards, deck.used, *(mat.hand for mat in game.state.mats.values())
    return sorted(card for pile in piles for card in pile.known)


def samples(table, viewer, count=40):
    known = table.known_to(viewer)
    games = [known.guesser()(Random(seed)) for seed in range(count)]
    for game in games:
        assert auction_cards(game) == auction_cards(table.game)
        check_knowledge(game, known.game, viewer)
    return games


def hands(table, viewer, *seats):
    """Every way in which the viewer guesses that these seats' cards lie."""
    return {tuple(" ".join(game.state.mats[one].hand.known) for one in seats) for game in samples(table, viewer)}


def test_a_traded_card_is_one_that_its_giver_held():
    table = WatchedTable(hands={A: "Bolt Ward", C: "Salve Trip"}, pvp=True)
    table.give(B, "Ward")
    table.idle(2)
    table.give(D, "Trip")
    assert hands(table, 0, B, D) == {(one, other) for one in ("Bolt", "Ward") for other in ("Salve", "Trip")}
    assert hands(table, A, B, D) == {("Ward", "Salve"), ("Ward", "Trip")}


def test_a_cast_shows_the_way_that_a_card_took_through_two_trades():
    table = WatchedTable(hands={A: "Bolt Hex", B: "Rot"}, pvp=True)
    table.give(B, "Bolt")
    table.idle(1)
    table.give(C, "Bolt")
    assert len(hands(table, D, A, B, C)) > 2
    table.idle(1)
    table.duel(D, MISS, MISS)
    table.do(C, cast("Bolt", seat(D)))
    assert hands(table, D, A, B, C) == {("Hex", "Rot", "")}


def test_cards_shown_in_a_trade_that_came_to_nothing_are_remembered():
    table = WatchedTable(hands={A: "Hex Rot"}, pvp=True)
    table.give(B, "Rot")
    table.do(A, pb.ProposeTrade(partner=C))
    table.offer(A, "Hex")
    table.do(C, DECLINE)
    assert hands(table, C, A, B) == {("Hex", "Rot")}
    assert hands(table, D, A, B) == {("Hex", "Rot"), ("Rot", "Hex")}


def test_a_resigned_seat_may_have_taken_either_card_with_it():
    table = WatchedTable(hands={A: "Hex Rot"}, pvp=True)
    table.give(B, "Rot")
    table.resign(B)
    assert hands(table, C, A, B) == {("Hex", ""), ("Rot", "")}
    table.resign(C)
    table.resign(D)
    assert hands(table, 0, A) == {("Hex",), ("Rot",)}


def test_an_onlooker_invents_terms_that_the_two_could_keep():
    table = WatchedTable(hands={A: "Bolt Hex", B: "Rot"}, gold={B: 2}, pvp=True)
    table.do(A, pb.ProposeTrade(partner=B))
    table.offer(A, "Hex")
    table.offer(B, gold=2)
    games = samples(table, C)
    assert len({tuple(game.state.trade.offers.values()) for game in games}) > 3
    for game in games:
        game.play(A, CONFIRM)
        assert auction_cards(game) == auction_cards(table.game)
        assert min(mat.gold for mat in game.state.mats.values()) == 0
    assert all(game.state.trade == table.state.trade for game in samples(table, B))


def test_cards_that_a_seat_has_chosen_but_not_shown_are_invented():
    table = WatchedTable(hands={A: "Hex Rot"}, pvp=True)
    table.do(A, pb.ProposeTrade(partner=B))
    table.do(A, pb.OfferCards(cards=["Hex"]))
    assert {" ".join(game.state.trade.chosen) for game in samples(table, B)} == {"", "Hex", "Rot", "Hex Rot"}


@pytest.mark.parametrize("attempts", [20, 0], ids=["by history", "by counts alone"])
def test_samples_stay_whole_among_seats_that_trade_all_the_time(attempts, monkeypatch):
    monkeypatch.setattr(hidden, "_ATTEMPTS", attempts)
    opening = draft_opening(plan_for("rex", rules_version=2, materials=CARDS, max_turns=150))
    position, rng, unsure = Position.dealt(opening, {}, b"trades"), Random(0), 0
    while asked := asked_in(position.game):
        legal = position.game.legal_actions(asked[0])
        position.apply(asked[0], rng.choice([action for action in legal if action != DECLINE] * 4 + list(legal)))
        if rng.random() < 0.05:
            known = position.seen_by(rng.randrange(5))
            game = known.guesser()(rng)
            check_cards(game)
            check_knowledge(game, known.game, known.viewer)
            unsure += any(mat.hand.unknown for mat in known.game.state.mats.values())
    assert unsure > 10
