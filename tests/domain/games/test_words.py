"""What every version of every game must say: its story, its offers, and the rules behind its events."""

import re
from pathlib import Path

import pytest

from match_api.v1.games_pb2 import Table
from match_domain.engine.rulebook import rules_of
from match_domain.games import GAMES, find_game, versions_of
from match_domain.log.replay import sights
from match_domain.match.envelopes import wrap
from match_domain.review.story import Narrator
from match_domain.scenes.parts import Weight
from matchctl.files.log_file import log_text
from matchctl.terminal.scenes import table_lines
from tests.domain.games.cases import comments_in, every_case, log_of, message_types
from tests.support.matches import (
    played,
)
from tests.support.processes import matchctl
from tests.support.versions import every_version

SLIPS = r"None|_UNSPECIFIED|  | \.$|\n"


@every_case
def test_the_scene_shows_every_entry_to_every_viewer(game, version, variant, bot):
    entries = log_of(game, version, variant, bot)
    for viewer in (None, 0, 1 + len(entries) % len(entries[0].cause.opening.players)):
        seen = sights(entries, viewer)
        narrator = Narrator(seen[0])
        match, scene = narrator.match, narrator.scene
        for sight in seen:
            for line in narrator.tell(sight).lines:
                assert line.weight is Weight.HEADING or line.text.endswith("."), line
                assert not line.reason or line.reason.endswith("."), line
                assert not re.search(SLIPS, line.with_reason), line
            if viewer is None or sight.number % 5 == 1:
                assert list(table_lines(scene.table(), match.players))
                assert isinstance(wrap(Table, match.game.view()), Table)
                assert scene.standing(1).keys() == scene.standing(2).keys() != set()
            if viewer:
                offers = [scene.offer(viewer, action) for action in match.legal_actions(viewer)]
                assert len(set(offers)) == len(offers), offers
                remarks = [scene.situation(viewer)] if offers else []
                remarks += [scene.why_no_choice(viewer)] if match.game.can_only_decline(viewer) else []
                for remark in filter(None, remarks):
                    assert (remark[-1], len(remark) <= 150, re.search(SLIPS, remark)) == (".", True, None), remark
        assert match.result.condition in scene.conditions


@every_version
def test_every_rule_has_a_test_and_one_that_a_version_changes_has_a_test_of_that(game, version):
    """A test names its rules. One of version 2 has v2 in its own name or in its file's."""
    rules = rules_of(find_game(game, version))
    before = rules_of(find_game(game, version - 1)) if version > 1 else {}
    tests = [
        set(f"{path.stem}_{name}".upper().split("_"))
        for path in (Path(__file__).parent / GAMES[game]).glob("test_*.py")
        for name in re.findall(r"def test_(\w+)", path.read_text())
    ]
    tested = {word for words in tests if version == 1 or f"V{version}" in words for word in words}
    assert {rule.id for rule in rules.values() if rule != before.get(rule.id)} <= tested


@pytest.mark.parametrize("game", GAMES)
def test_every_event_has_a_rule_in_some_version_and_its_comment_names_them(game):
    spec = find_game(game)
    rules = [rule for one in versions_of(game) for rule in rules_of(one).values()]
    events = {kind.DESCRIPTOR.name for kind in message_types(spec, "Event")}
    assert {event for rule in rules for event in rule.events} - {"MatchEnded", "SeatLeft"} == events
    for event in events:
        named = re.findall(r"[A-Z]+\d+", comments_in(spec, "Event")[event])
        assert named == list(dict.fromkeys(rule.id for rule in rules if event in rule.events)), event


@every_version
def test_the_golden_playthrough(game, version, tmp_path, request):
    (tmp_path / "log.jsonl").write_text(log_text(played(game, seed=1, rules_version=version)))
    # Version 1's files are those of the first release, whose story gave no reasons.
    told = matchctl("replay", tmp_path / "log.jsonl", *["--no-reasons"] * (version == 1)).out
    golden = Path(__file__).parent / GAMES[game] / ("golden.txt" if version == 1 else f"golden.v{version}.txt")
    if request.config.getoption("--update-golden"):
        golden.write_text(told, encoding="utf-8")
    assert told == golden.read_text(encoding="utf-8")
