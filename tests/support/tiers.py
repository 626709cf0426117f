"""The two tiers. The quick one is the default, and `--slow` adds the long tests, PostgreSQL and the browser."""

import pytest

_SLOW = "In the slow tier: add --slow."


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="Run the slow tier too.")
    parser.addoption("--long-faults", action="store_true", help="Run the tests in tests/faults at full length.")


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: runs only with --slow")


def only_in_slow_tier(config):
    if not (config.getoption("--slow") or config.getoption("--long-faults")):
        pytest.skip(_SLOW)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    parameters = item.callspec.params.values() if hasattr(item, "callspec") else ()
    if item.get_closest_marker("slow") or "tab" in item.fixturenames or any(one == "postgres" for one in parameters):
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
