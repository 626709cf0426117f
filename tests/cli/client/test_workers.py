"""How many processes share an audit."""

import os
from concurrent.futures import Future

import pytest

from matchctl.client import workers
from matchctl.files import windows


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """One with 128 cores, of which this process may use 96. Gives a way to write its files about control groups."""
    monkeypatch.setattr(os, "cpu_count", lambda: 128)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(96)), raising=False)
    monkeypatch.setattr(workers, "_OWN_GROUPS", tmp_path / "cgroup")
    monkeypatch.setattr(workers, "_GROUPS", tmp_path / "groups")

    def write(own, files):
        (tmp_path / "cgroup").write_text(own)
        for name, text in files.items():
            (tmp_path / "groups" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "groups" / name).write_text(text + "\n")

    return write


def test_only_the_cores_that_the_process_may_use_count(machine):
    assert workers.usable_cores() == 96


def test_windows_allows_61(machine, monkeypatch):
    monkeypatch.delattr(os, "sched_getaffinity")
    assert workers.usable_cores() == 128
    monkeypatch.setattr(windows, "ON_WINDOWS", True)
    assert workers.usable_cores() == 61


@pytest.mark.parametrize(
    ("own", "files", "cores"),
    [
        ("0::/", {"cpu.max": "250000 100000"}, 3),
        ("0::/", {"cpu.max": "20000 100000"}, 1),
        ("0::/", {"cpu.max": "max 100000"}, 96),
        ("0::/hall/judge", {"hall/cpu.max": "400000 100000", "hall/judge/cpu.max": "max 100000"}, 4),
        ("3:cpu,cpuacct:/docker/a1", {"cpu/cpu.cfs_quota_us": "200000", "cpu/cpu.cfs_period_us": "100000"}, 2),
        ("3:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 96),
    ],
)
def test_a_containers_quota_counts(machine, own, files, cores):
    machine(own, files)
    assert workers.usable_cores() == cores


def test_results_come_in_order_with_only_a_few_begun_ahead():
    begun = []

    class Slow(Future):
        def result(self):
            return begun.index(self), len(begun)

    def begin(_):
        begun.append(Slow())
        return begun[-1]

    assert list(workers.in_order(map(begin, range(5)), 2)) == [(0, 3), (1, 4), (2, 5), (3, 5), (4, 5)]
