import pytest

from match_api.rex.v1 import rex_pb2 as pb
from tests.domain.games.rex.table import ATTACK, CONFIRM, DECLINE, MISS, MISSES, A, B, C, D, Table, seat
from tests.support.matches import of_kind


def propose(partner):
    return pb.ProposeTrade(partner=partner)


def cards(*names):
    return pb.OfferCards(cards=names)


def terms(gold):
    return pb.StateTerms(gold=gold)


def agreed(**plan):
    """A offers two cards and 1 gold, B replies with a card and 3 gold. A has yet to confirm."""
    table = Table(hands={A: "Bolt Hex Ward", B: "Salve Smite"}, gold={A: 1, B: 4}, **plan)
    table.do(A, propose(B))
    table.do(A, cards("Bolt", "Hex"))
    table.do(A, terms(1))
    table.do(B, cards("Smite"))
    table.do(B, terms(3), "I will never attack you")
    return table


def test_rx13_nothing_moves_before_the_confirmation_and_then_everything():
    table = agreed()
    assert (table.asked, table.gold(A, B), table.hand(B)) == ({A: "confirm"}, (1, 4), ["Salve", "Smite"])
    table.do(A, CONFIRM)
    assert (table.hand(A), table.hand(B)) == (["Smite", "Ward"], ["Bolt", "Hex", "Salve"])
    assert (table.asked, table.gold(A, B)) == ({A: "turn"}, (3, 2))


def test_rx13_the_proposer_may_decline_the_reply():
    table = agreed()
    table.do(A, DECLINE)
    assert (table.asked, table.gold(A, B), table.hand(B)) == ({A: "turn"}, (1, 4), ["Salve", "Smite"])


@pytest.mark.parametrize("viewer", [0, A, B, C])
def test_rx13_only_the_two_see_the_terms_the_promise_and_which_cards_move(viewer):
    table, party = agreed(), viewer in (A, B)
    reply = pb.TermsStated(seat=B, gold=3, cards=["Smite"], promise="I will never attack you")
    assert table.seen_by(viewer) == [reply if party else pb.TermsStated(seat=B)]
    table.do(A, CONFIRM)
    assert table.seen_by(viewer) == [
        pb.TradeCompleted(
            offer=pb.Transfer(seat=A, gold=1, count=2, cards=["Bolt", "Hex"] * party),
            reply=pb.Transfer(seat=B, gold=3, count=1, cards=["Smite"] * party),
        )
    ]


def test_rx13_the_partner_sees_no_card_before_the_terms_are_stated():
    table = Table(hands={A: "Bolt"})
    table.do(A, propose(B))
    table.do(A, cards("Bolt"))
    assert table.seen_by(B) == [pb.CardsOffered(seat=A)]


def test_rx13_a_promise_binds_nobody():
    table = agreed(pvp=True)
    table.do(A, CONFIRM)
    table.idle(1)
    table.duel(A, ATTACK, MISS)
    table.do(B, DECLINE)
    assert table.hp(A) == (16,)


def test_rx13_each_side_names_only_what_it_has():
    table = Table(hands={A: "Bolt", B: "Smite"}, gold={A: 1, B: 5})
    table.do(A, propose(B))
    table.refused(A, cards("Smite"), "RX13")
    table.refused(A, cards("Bolt", "Bolt"), "RX13")
    table.do(A, cards())
    table.refused(A, terms(2), "RX13")
    table.refused(A, CONFIRM, "RX13")


def test_rx13_two_offers_a_turn():
    table = Table({A: "Ogre Rat", B: "Ogre"})
    for partner in (B, C):
        table.do(A, propose(partner))
        table.do(A, terms(0))
        table.do(partner, DECLINE)
    table.refused(A, propose(D), "RX13")
    table.fight(1, MISS, MISSES)
    assert len(table.legal(B, pb.ProposeTrade)) == 3


def test_rx13_with_no_offer_left_and_one_monster_the_dice_are_rolled_unasked():
    table = Table()
    for _ in range(2):
        table.do(A, propose(B))
        events = table.do(A, DECLINE)
    assert of_kind(events, pb.ExchangeRolled)[0].attacker.fighter == seat(A)


def test_rx13_only_with_another_living_seat_and_before_the_roll():
    table = Table(hands={A: "Bolt"})
    table.resign(C)
    table.refused(A, propose(C), "RX13")
    table.refused(A, propose(A), "RX13")
    table.fight(1, MISS, MISSES)
    table.refused(A, propose(B), "RX13")


@pytest.mark.parametrize("greedy", [False, True])
def test_rx13_g5_the_number_of_steps_says_nothing_about_the_offer(greedy):
    hand = "Again Bolt Bolt Filch Goad Hex Hex Rage"
    table = Table(hands={A: hand})
    table.do(A, propose(B))
    for _ in range(2):
        table.do(A, table.legal(A, pb.OfferCards)[-1] if greedy else cards())
    (stated,) = table.do(A, terms(0))
    assert list(stated.cards) == hand.split() * greedy
