"""What the command line loads when it starts."""

import os
import subprocess
import sys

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
    assert not imported & {"match_domain.analysis.search", "match_domain.games.friends.lookahead"}
    assert not imported & {"match_domain.tournament.audit", "match_domain.games.rex.game", "match_service.pages"}
    assert not imported & {"rustworkx", "numpy", "openpyxl", "psycopg", "multiprocessing"}


def test_the_list_of_commands_loads_none_of_them():
    imported = imported_by("--help")
    assert "matchctl.main" in imported
    assert not imported & {"match_api", "match_domain", "match_service", "matchctl.client"}


def test_what_was_loaded_is_frozen_and_the_rest_is_still_collected():
    at_exit = "atexit.register(lambda: print(gc.isenabled(), gc.get_freeze_count() > 10_000))"
    program = f"import atexit, gc; {at_exit}; from matchctl.__main__ import start; start()"
    assert subprocess.check_output([sys.executable, "-c", program, "--version"], text=True).endswith("True True\n")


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
