"""What the command line loads when it starts."""

from tests.support.processes import matchctl, spawn


def imported_by(*words):
    process = spawn(*words, env={"PYTHONPROFILEIMPORTTIME": "1"})
    _, report = process.communicate()
    assert process.returncode == 0
    return {line.rpartition("|")[2].strip() for line in report.splitlines()}


def test_a_plain_replay_loads_no_screen_page_or_grpc():
    imported = imported_by("replay", matchctl("simulate", "friends", "--json").record["id"])
    assert "matchctl.terminal.scenes" in imported
    assert not imported & {"textual", "grpc", "matchctl.files.html"}


def test_play_loads_textual_only_for_a_person():
    imported = imported_by("play", "--help")
    assert "matchctl.client.seat_threads" in imported
    assert "textual" not in imported
