from match_api.rex.v1 import rex_pb2 as pb
from match_api.v1.log_pb2 import Sight
from match_domain.games.rex.scene import RexScene
from match_domain.review.story import Told, short_story
from matchctl.terminal.output import width_of
from matchctl.terminal.scenes import table_lines
from tests.domain.games.rex.table import DECLINE, SEATS, A, B, C, Table


def story(moves):
    """The moves of one table, told by the scene of a second that follows it event by event."""
    table, follower = Table({A: "Rat Ogre"}), Table({A: "Rat Ogre"})
    scene, lines = RexScene(follower.state, follower.match.players), []
    for move in moves:
        for event in table.do(*move):
            lines.append(scene.tell(event))
            follower.game.apply(event)
    return [passage.line.text for passage in short_story([Told(Sight(), lines, [])])]


def test_rx13_each_offer_of_a_turn_is_told_apart_with_its_promise_on_one_line():
    moves = [
        (A, pb.ProposeTrade(partner=B)),
        (A, pb.StateTerms(), "Peace\n until  round 9"),
        (B, DECLINE),
        (A, pb.ProposeTrade(partner=C)),
        (A, DECLINE),
    ]
    assert story(moves) == [
        "Amber asks Indigo to trade. Amber promises “Peace until round 9”. Indigo declines.",
        "Amber asks Olive to trade. Amber backs out.",
    ]


def test_a_table_where_every_seat_has_monsters_and_cards_fits_a_screen():
    table = Table(dict.fromkeys(SEATS, "Rat Ogre"), hands=dict.fromkeys(SEATS, "Bolt Hex Ward"))
    lines = list(table_lines(RexScene(table.state, table.match.players).table(), table.match.players))
    assert len(lines) <= 21
    assert max(map(width_of, lines)) <= 80


def test_cards_for_a_trade_are_tapped_copy_by_copy_and_stay_in_view_while_the_terms_are_stated():
    table = Table({A: "Rat Ogre"}, hands={A: "Bolt Bolt Ward"})
    scene, offer = RexScene(table.state, table.match.players), pb.OfferCards(cards=["Bolt", "Bolt"])
    assert scene.taps(A, pb.ProposeTrade(partner=B)) == (f"seat:{B}",)
    table.do(A, pb.ProposeTrade(partner=B))
    assert scene.taps(A, offer) == (f"hand:{A}:Bolt",) * 2
    table.do(A, offer)
    trade = next(part for part in scene.table() if part.title == "Trade")
    assert trade.values[-1] == ("Amber", "has picked Bolt and Bolt")
