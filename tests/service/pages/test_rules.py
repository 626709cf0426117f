"""The rules as a page is sent them."""

from match_domain.engine.rulebook import how_to_play
from match_domain.match.match import Match
from match_domain.match.opening import draft_opening
from match_service.pages.rules import rules_for
from tests.support.matches import plan_for
from tests.support.versions import every_version


def rules_of(game, version):
    match = Match(draft_opening(plan_for(game, rules_version=version)))
    return match.spec, rules_for(match.spec, match.setup)


@every_version
def test_how_to_play_keeps_every_word_and_breaks_no_sentence(game, version):
    spec, rules = rules_of(game, version)
    paragraphs = [text for passage in rules.how_to_play for text in passage.paragraphs]
    assert " ".join(paragraphs).split() == how_to_play(spec).split()
    assert [text for text in paragraphs if text[-1] not in ".:)" and not text.isupper()] == []
    assert bool(rules.cards) == bool(spec.materials and spec.materials.card_text)


def test_each_item_of_a_list_is_a_paragraph():
    _, rules = rules_of("royal-four-ces", 1)
    starts = [text.split()[0] for text in rules.how_to_play[2].paragraphs]
    assert starts == ["A", "Move", "Attack", "Add", "These", "Strike", "Refresh", "End"]
