"""The tutorial takes a newcomer to a bot that beats `random`."""

import re

import pytest

from tests.docs.reader import blocks

pytestmark = pytest.mark.slow


def test_the_tutorial_ends_with_a_bot_that_beats_random(reader):
    page = blocks("bots.md")
    last = max(place for place, block in enumerate(page) if block.section == "Looking ahead")
    reader.follow(page[: last + 1])
    lowest = re.search(r"Mine wins .*% +([\d.]+)% to", reader.printed)
    assert float(lowest[1]) > 50, reader.printed
    reader.follow(page[last + 1 :])
