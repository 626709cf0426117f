"""Runs a test on every rules version of every game."""

import pytest

from match_domain.games import all_versions

VERSIONS = [(spec.id, spec.rules_version) for spec in all_versions()]
every_version = pytest.mark.parametrize(("game", "version"), VERSIONS)


def every_spec(fits=lambda spec: True):
    specs = list(filter(fits, all_versions()))
    return pytest.mark.parametrize("spec", specs, ids=lambda spec: f"{spec.id}-{spec.rules_version}")
