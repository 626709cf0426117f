"""The choices of a decision, without a screen."""

import pytest

from match_domain.log.replay import sights
from match_domain.review.story import Narrator
from matchctl.terminal.output import width_of
from matchctl.terminal.screens.menu import Menu, Offer
from tests.support.matches import played
from tests.support.versions import every_version


def within_reach(menu):
    """The offers that the arrow keys and Enter lead to."""
    for _ in list(menu.items):
        if offer := menu.pick():
            yield offer
        else:
            yield from menu.items
            menu.back()
        menu.move(1)


@every_version
@pytest.mark.sweep
def test_every_legal_action_is_within_reach_and_fits(game, version):
    seen = sights(played(game, bots="random", rules_version=version)[:120], None)
    narrator, decisions = Narrator(seen[0]), 0
    for sight in seen:
        narrator.tell(sight)
        for seat in narrator.match.decisions:
            assert narrator.match.decisions[seat].question in narrator.scene.prompts
            legal = narrator.match.legal_actions(seat)
            menu = Menu(Offer(*narrator.scene.offer(seat, action), action) for action in legal)
            assert sorted(map(id, within_reach(menu))) == sorted(map(id, menu.offers))
            assert max(width_of("".join(text for text, _ in row).rstrip()) for row in menu.rows(34)[0]) <= 34
            decisions += 1
    assert decisions > 10


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("9c", ["9♣ b2 → b3", "9♣ b2 → a2"]),
        ("b3 b2", ["K♥ b3 → b2", "9♣ b2 → b3"]),
        ("BID 1", ["1 gold", "10 gold"]),
        ("zz", []),
    ],
)
def test_typing_narrows_the_choices_with_the_best_fit_first(typed, found):
    moves = [Offer("Move", text, None) for text in ("9♣ b2 → b3", "9♣ b2 → a2", "K♥ b3 → b2")]
    menu = Menu([*moves, *(Offer("Bid", text, None) for text in ("10 gold", "1 gold"))])
    menu.type(typed)
    assert [offer.text for offer in menu.items] == found
    assert menu.pick() == (menu.items[0] if found else None)
