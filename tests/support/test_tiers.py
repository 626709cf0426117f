"""The tiers, tried on a small suite of their own."""

import os
import subprocess
import sys

import pytest

from tests.support.paths import ROOT

SUITE = """
import pytest
from tests.support.missing import missing

@pytest.mark.parametrize("kind", ["sqlite", "postgres"])
def test_store(kind): pass

@pytest.mark.slow
def test_long(): pass

@pytest.mark.sweep
@pytest.mark.parametrize("game", "ab")
@pytest.mark.parametrize("seed", [1, 2])
def test_every_game(game, seed): pass

def test_page(): missing("No Chromium.")
"""
LACKING = "1 for lack of a program (-rs names them; .ci/run installs them and runs every test)."


@pytest.mark.parametrize(
    ("flags", "ci", "counts", "last_line"),
    [
        ([], "", "2 passed, 6 skipped", f"Tests skipped: 5 in the slow tier (add --slow), and {LACKING}"),
        (["--slow"], "", "7 passed, 1 skipped", f"Tests skipped: {LACKING}"),
        (["--slow"], "true", "1 failed, 7 passed", "1 failed, 7 passed"),
    ],
)
def test_a_run_ends_with_what_it_skipped_and_how_to_run_that(tmp_path, flags, ci, counts, last_line):
    (tmp_path / "test_suite.py").write_text(SUITE)
    env = os.environ | {"CI": ci, "PYTHONPATH": str(ROOT), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    command = [sys.executable, "-m", "pytest", "-q", "-p", "tests.support.tiers", *flags]
    printed = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True).stdout
    assert counts in printed
    assert printed.splitlines()[-1].startswith(last_line)
