import os

import pytest


def missing(why):
    """A part that is not installed skips its tests. In CI it fails them, as a skip would hide that nothing ran."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(why)
