"""The two tiers. The quick one is the default, and `--slow` adds the long tests, PostgreSQL and the browser."""

import pytest

_SLOW = "In the slow tier: add --slow."
# Tests in tests/released, which is not edited.
_SLOW_AND_FROZEN = ("test_a_store_opens_and_its_live_matches_play_on_with_the_old_tickets_and_keys",)


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="Run the slow tier too.")
    parser.addoption("--long-faults", action="store_true", help="Run the fault tests and the largest Swiss in full.")


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: runs only with --slow")
    config.addinivalue_line("markers", "sweep: all its cases but the first run only with --slow")


def only_in_slow_tier(config):
    if not (config.getoption("--slow") or config.getoption("--long-faults")):
        pytest.skip(_SLOW)


def _is_slow(item):
    if item.get_closest_marker("slow") or "browser" in item.fixturenames or item.originalname in _SLOW_AND_FROZEN:
        return True
    if not hasattr(item, "callspec"):
        return False
    later_case = item.get_closest_marker("sweep") and any(item.callspec.indices.values())
    return later_case or any(one == "postgres" for one in item.callspec.params.values())


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    if _is_slow(item):
        only_in_slow_tier(item.config)


def pytest_unconfigure(config):
    """Here, so that it is the last line."""
    terminal = config.pluginmanager.get_plugin("terminalreporter")
    if terminal is None or hasattr(config, "workerinput"):
        return
    reasons = [report.longrepr[-1] for report in terminal.stats.get("skipped", ())]
    slow = sum(reason.endswith(_SLOW) for reason in reasons)
    parts = [f"{slow} in the slow tier (add --slow)"] if slow else []
    if lacking := len(reasons) - slow:
        parts.append(f"{lacking} for lack of a program (-rs names them; .ci/run installs them and runs every test)")
    if parts:
        terminal.write_line(f"Tests skipped: {', and '.join(parts)}.")
