"""What the command line loads when it starts."""

import os

import pytest

from tests.support.processes import matchctl, spawn


def imported_by(*words, **options):
    process = spawn(*words, env={"PYTHONPROFILEIMPORTTIME": "1"}, **options)
    _, report = process.communicate()
    assert process.returncode == 0
    return {line.rpartition("|")[2].strip() for line in report.splitlines()}


def test_a_plain_replay_loads_no_screen_page_or_grpc():
    imported = imported_by("replay", matchctl("simulate", "friends", "--json").record["id"])
    assert "matchctl.terminal.scenes" in imported
    assert not imported & {"textual", "grpc", "matchctl.files.html", "uvicorn", "connectrpc"}
    assert not imported & {"match_domain.analysis.estimates", "matchctl.client.analysing"}


def test_play_loads_textual_only_for_a_person():
    imported = imported_by("play", "--help")
    assert "matchctl.client.seat_threads" in imported
    assert not imported & {"textual", "uvicorn", "connectrpc"}


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="Needs Linux.")
def test_an_audit_that_is_held_to_one_core_starts_no_other_process():
    match_id = matchctl("simulate", "royal-four-ces", "--option", "max_turns=1", "--json").record["id"]
    one = {min(os.sched_getaffinity(0))}
    imported = imported_by("audit", *[match_id] * 20, preexec_fn=lambda: os.sched_setaffinity(0, one))
    assert "multiprocessing.popen_spawn_posix" not in imported
