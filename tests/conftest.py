import gc
import os
from functools import lru_cache

import pytest
from nacl import bindings

# gRPC's fork handlers can crash a child that only goes on to run another program, such as pg_ctl.
os.environ["GRPC_ENABLE_FORK_SUPPORT"] = "0"
# The tests start hundreds of processes, which would each compile the product again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# Imports and tests make many objects and little garbage.
gc.set_threshold(50_000)

pytest.register_assert_rewrite("tests.support", "tests.domain.games", "tests.faults", "tests.service.web.pages.hidden")
pytest_plugins = [
    "tests.support.tiers",
    "tests.support.browser",
    "tests.support.postgres",
    "tests.support.processes",
    "tests.support.threaded_server",
]


def pytest_addoption(parser):
    parser.addoption("--update-golden", action="store_true", help="Write the golden playthroughs anew.")


def pytest_collection_finish():
    """Spares the garbage collector the modules and tests, which last for the whole run."""
    gc.freeze()


def pytest_xdist_auto_num_workers():
    """One more than the cores, since many tests wait for a clock or a server."""
    return (os.cpu_count() or 1) + 1


@pytest.fixture(scope="session", autouse=True)
def each_signature_checked_once():
    """Tests sign and audit the same entries many times. Another key, message or signature is worked out anew."""
    with pytest.MonkeyPatch.context() as patch:
        for name in ("crypto_sign", "crypto_sign_open"):
            patch.setattr(bindings, name, lru_cache(maxsize=8192)(getattr(bindings, name)))
        yield


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Keeps every test away from the user's own store and settings."""
    for name in [name for name in os.environ if name.startswith("MATCHCTL_") and "_TEST_" not in name]:
        monkeypatch.delenv(name)
    for name in ("FORCE_COLOR", "NO_COLOR", "COLUMNS"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("MATCHCTL_HOME", str(tmp_path / "home"))
    return tmp_path / "home"
