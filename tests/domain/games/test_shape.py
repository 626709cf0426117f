"""Every game has the same files and the same two tables, and takes no event but its own."""

from importlib.resources import files
from pathlib import Path

import pytest
from google.protobuf.message_factory import GetMessageClass

from match_api.v1.games_pb2 import SeatLeft
from match_domain.engine.errors import MatchError
from match_domain.engine.events import ForeignEventError
from match_domain.games import GAMES, all_games, find_game, newest_game, scene_class, versions_of
from match_domain.log.replay import replay, sights
from match_domain.log.signed_match import SignedMatch
from match_domain.match.envelopes import put
from match_domain.review.story import Narrator
from matchctl.files.log_file import log_text
from tests.support.forgery import resealed
from tests.support.matches import KEY, START, copied, played, short, snapshot
from tests.support.processes import matchctl
from tests.support.scenario import Scenario
from tests.support.versions import every_version

FILES = (
    *("__init__.py", "game.py", "state.py", "events.py", "turns.py", "objections.py", "view.py", "greedy.py"),
    *("rules.toml", "how_to_play.txt"),
    *("scene/__init__.py", "scene/sentences.py", "scene/offers.py", "scene/table.py", "scene/words.py"),
    "scene/taps.py",
    *("lookahead/__init__.py", "lookahead/hidden.py", "lookahead/features.py", "lookahead/weights.json"),
)


def own_events(spec):
    """The events of its .proto, and a seat's leaving if others can play on without it."""
    fields = spec.view.DESCRIPTOR.file.message_types_by_name["Event"].fields
    events = {GetMessageClass(field.message_type) for field in fields}
    return events | {SeatLeft} if max(newest_game(spec.id).seat_counts) > 2 else events


def foreign_events(game):
    everyones = {kind for spec in all_games() for kind in own_events(spec)}
    return sorted(everyones - own_events(find_game(game)), key=lambda kind: kind.DESCRIPTOR.full_name)


def test_every_folder_is_a_registered_game():
    folders = [folder for folder in files("match_domain.games").iterdir() if (folder / "__init__.py").is_file()]
    assert {folder.name for folder in folders} == set(GAMES.values())
    assert [spec.id for spec in all_games()] == list(GAMES)


@every_version
def test_the_folder_has_the_same_files_as_every_other(game, version):
    folder = files(find_game(game, version).package)
    assert [name for name in FILES if not (folder / name).is_file()] == []


@pytest.mark.parametrize("game", GAMES)
def test_the_versions_count_from_1_and_only_one_place_tells_them_apart(game):
    specs = versions_of(game)
    assert [(spec.id, spec.rules_version) for spec in specs] == [(game, n) for n in range(1, len(specs) + 1)]
    folder = Path(str(files(specs[0].package)))
    naming = {
        path.relative_to(folder).as_posix() for path in folder.rglob("*.py") if "rules_version" in path.read_text()
    }
    assert naming <= {"__init__.py", "versions.py", "game.py"}
    assert (folder / "versions.py").is_file() == (len(specs) > 1)


def test_no_how_to_play_is_longer_than_a_screen():
    for path in Path(str(files("match_domain.games"))).glob("*/how_to_play*.txt"):
        lines = path.read_text(encoding="utf-8").splitlines()
        assert (len(lines) <= 20, max(map(len, lines)) <= 76) == (True, True), path


@every_version
def test_every_event_of_the_proto_has_a_handler_and_no_other_has(game, version):
    assert set(Scenario(game, rules_version=version).game.handlers) == own_events(find_game(game, version))


@every_version
def test_every_phase_has_its_questions_and_every_question_a_prompt(game, version):
    table = Scenario(game, rules_version=version)
    questions = table.game.question_table
    assert set(questions) == set(type(table.state.phase))
    assert {question.word for phase in questions for question in questions[phase]} == set(scene_class(game).prompts)


@every_version
def test_a_seat_that_is_not_asked_has_no_legal_action(game, version):
    table = Scenario(game, rules_version=version).begin()
    assert {seat for seat in (0, *table.game.seats) if table.game.legal_actions(seat)} == set(table.asked)


@every_version
def test_a_foreign_event_raises_and_changes_nothing(game, version):
    table = Scenario(game, rules_version=version).begin()
    before = snapshot(table.match)
    for kind in foreign_events(game):
        with pytest.raises(ForeignEventError, match=kind.DESCRIPTOR.full_name):
            table.game.apply(kind())
    assert (snapshot(table.match), table.game.left) == (before, set())


def forged(game, version):
    """A signed log whose fifth entry from the end also holds an event of another game, and that entry's number."""
    entries = copied(played(game, rules_version=version, **short(game)))
    event = entries[-5].events.add()
    event.audience.everyone = True
    put(event.full, foreign_events(game)[0]())
    return resealed(entries), entries[-5].number


@every_version
def test_a_log_with_a_foreign_event_is_faulty_and_is_neither_replayed_nor_imported(game, version, tmp_path):
    entries, number = forged(game, version)
    path = tmp_path / "forged.jsonl"
    path.write_text(log_text(entries))
    report = matchctl("audit", path, "--json", code=1).record
    assert (report["verdict"], report["first_bad_entry"], report["fault"]["check"]) == ("faulty", number, "events")
    assert f"Entry {number} does not fit" in matchctl("replay", path, code=2).err
    assert f"entry {number}" in matchctl("import", path, code=1).err
    assert matchctl("list", "--json").records == []


@every_version
def test_a_replay_a_story_and_a_fork_all_stop_at_a_foreign_event(game, version):
    entries, number = forged(game, version)
    seen = sights(entries, 1)
    narrator = Narrator(seen[0])
    for fold in (
        lambda: replay(entries),
        lambda: replay(entries, viewer=1),
        lambda: [narrator.tell(sight) for sight in seen],
        lambda: SignedMatch.fork(entries, number, False, "f" * 16, bytes(32), KEY, START),
    ):
        with pytest.raises(MatchError, match=f"Entry {number} does not fit"):
            fold()
