import pytest

from tests.cli.terminal.screens.keyboard import SMALLEST, take_over
from tests.support.processes import matchctl


@pytest.fixture
def at_screen(monkeypatch):
    """Runs a real command, with a script for each screen that it must open."""

    def run(words, *scripts, size=SMALLEST, **options):
        left = list(scripts)
        take_over(monkeypatch, left, size)
        ran = matchctl(*words, **options)
        assert not left, ran
        return ran

    return run
